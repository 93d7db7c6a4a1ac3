// FIXED: the copy is done when the pipeline is.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const { pipeline } = require('node:stream');
const dir = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/race-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

fs.writeFileSync(`${dir}/upload`, 'photo');

function store(from, to, done) {
  pipeline(fs.createReadStream(from), fs.createWriteStream(to), done);
}

store(`${dir}/upload`, `${dir}/stored`, () => {
  fs.readFile(`${dir}/stored`, 'utf8', (error, text) => assert.strictEqual(text, 'photo'));
});
