// BUG: a reader can find the file empty, between the writer's truncation and its write.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const fsp = require('node:fs/promises');
const { setTimeout: sleep } = require('node:timers/promises');
const dir = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/race-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

const file = `${dir}/config.json`;
fs.writeFileSync(file, '{"port":80}');

async function save(config) {
  await fsp.writeFile(file, JSON.stringify(config));
}

async function reloadSoon() {
  await sleep(10);
  assert.ok(JSON.parse(await fsp.readFile(file, 'utf8')).port > 0);
}

Promise.all([save({ port: 8080 }), reloadSoon()]);
