// FIXED: whichever comes first settles the lookup, once.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');

function lookUp(file, callback) {
  let settled = false;
  const once = (text) => settled || (settled = true, callback(text));
  const deadline = setTimeout(() => once('fallback'), 40);
  fs.readFile(file, 'utf8', (error, text) => {
    clearTimeout(deadline);
    once(text);
  });
}

let calls = 0;
lookUp(__filename, () => assert.strictEqual(++calls, 1));
