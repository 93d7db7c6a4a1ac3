// BUG: two requests each read a counter, add one and write it back.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const fsp = require('node:fs/promises');
const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');
const dir = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/race-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

const file = `${dir}/visits`;
fs.writeFileSync(file, '0');
const increment = async () => fsp.writeFile(file, `${Number(await fsp.readFile(file, 'utf8')) + 1}`);
const server = http.createServer((req, res) => increment().then(() => res.end()));

const visit = () => new Promise((resolve) => {
  http.get({ host: '127.0.0.1', port: server.address().port, agent: false }, (res) => res.resume().on('end', resolve));
});

server.listen(0, '127.0.0.1', async () => {
  await Promise.all([visit(), sleep(25).then(visit)]);
  server.close();
  assert.strictEqual(fs.readFileSync(file, 'utf8'), '2');
});
