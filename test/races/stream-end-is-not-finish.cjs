// BUG: a copy is taken as done when the source ends, though the target is still being written.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const dir = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/race-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

fs.writeFileSync(`${dir}/upload`, 'photo');

function store(from, to, done) {
  fs.createReadStream(from).on('close', done).pipe(fs.createWriteStream(to));
}

store(`${dir}/upload`, `${dir}/stored`, () => {
  fs.readFile(`${dir}/stored`, 'utf8', (error, text) => assert.strictEqual(text, 'photo'));
});
