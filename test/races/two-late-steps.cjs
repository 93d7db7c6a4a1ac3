// BUG: a lock is broken after two missed heartbeats, which takes two slow writes.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const dir = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/race-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

let beats = 0;
let missed = 0;

function beat(round) {
  let written = false;
  fs.writeFile(`${dir}/beat-${round}`, '', () => { written = true; });
  setTimeout(() => {
    missed = written ? 0 : missed + 1;
    assert.ok(missed < 2, 'the lock was broken');
    if (++beats < 3) beat(beats);
  }, 10);
}

beat(0);
