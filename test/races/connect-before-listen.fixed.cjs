// FIXED: the client waits for the service.
'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const net = require('node:net');
const dir = fs.mkdtempSync(`${process.env.TMPDIR || '/tmp'}/race-`);
process.on('exit', () => fs.rmSync(dir, { recursive: true, force: true }));

const service = net.createServer((peer) => peer.end('ready'));
fs.mkdir(`${dir}/run`, () => service.listen(`${dir}/run/socket`));

function ask() {
  net.connect(`${dir}/run/socket`).setEncoding('utf8').on('data', (text) => {
    service.close();
    assert.strictEqual(text, 'ready');
  });
}

service.on('listening', ask);
