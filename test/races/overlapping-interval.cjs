// BUG: an interval starts a flush while the last one is still under way, and lines are doubled.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const fsp = require('node:fs/promises');
const dir = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/race-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

let lines = ['started\n'];
const flushes = [];

async function flush() {
  if (lines.length === 0) return;
  await fsp.appendFile(`${dir}/log`, lines.join(''));
  lines = [];
}

const interval = setInterval(async () => {
  if (flushes.push(flush()) < 3) return;
  clearInterval(interval);
  await Promise.all(flushes);
  assert.strictEqual(fs.readFileSync(`${dir}/log`, 'utf8'), 'started\n');
}, 20);
