// FIXED: a flush takes its lines before it waits.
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
  const text = lines.join('');
  lines = [];
  await fsp.appendFile(`${dir}/log`, text);
}

const interval = setInterval(async () => {
  if (flushes.push(flush()) < 3) return;
  clearInterval(interval);
  await Promise.all(flushes);
  assert.strictEqual(fs.readFileSync(`${dir}/log`, 'utf8'), 'started\n');
}, 20);
