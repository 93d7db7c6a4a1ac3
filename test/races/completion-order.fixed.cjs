// FIXED: parts are joined in the order in which they were asked for.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const fsp = require('node:fs/promises');
const dir = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/race-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

const names = ['head', 'body', 'foot'];
for (const name of names) fs.writeFileSync(`${dir}/${name}`, `<${name}>`);

async function bundle() {
  const parts = await Promise.all(names.map((name) => fsp.readFile(`${dir}/${name}`, 'utf8')));
  return parts.join('');
}

bundle().then((page) => assert.strictEqual(page, '<head><body><foot>'));
