// BUG: when a short deadline passes, the late result still reaches the callback.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');

function lookUp(file, callback) {
  const deadline = setTimeout(() => callback('fallback'), 40);
  fs.readFile(file, 'utf8', (error, text) => {
    clearTimeout(deadline);
    callback(text);
  });
}

let calls = 0;
lookUp(__filename, () => assert.strictEqual(++calls, 1));
