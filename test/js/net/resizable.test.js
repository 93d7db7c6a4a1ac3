'use strict';

// A program can give a buffer's memory back while a socket still means to use it.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { runAlone } = require('../run.js');

for (const [world, flags] of [['real', []], ['simulated', ['--seed=1']]]) {
  test(`a queued write outlasts the shrinking of its buffer, in the ${world} world`, () => {
    const { lines, status } = runAlone(() => {
      const net = require('node:net');
      const memory = new ArrayBuffer(2 ** 24, { maxByteLength: 2 ** 24 });
      const server = net.createServer((peer) => {
        peer.resume().on('end', () => console.log(peer.bytesRead === 2 ** 24));
        server.close();
      }).listen(0, '127.0.0.1', () => {
        const socket = net.connect(server.address().port, '127.0.0.1', () => {
          socket.end(new Uint8Array(memory));
          memory.resize(0);
        });
      });
    }, flags);
    assert.deepEqual([lines, status], [['true'], 0]);
  });

  test(`a read into a buffer that has shrunk fails, in the ${world} world`, () => {
    const { lines, status } = runAlone(() => {
      const net = require('node:net');
      const memory = new ArrayBuffer(2 ** 16, { maxByteLength: 2 ** 16 });
      const server = net.createServer((peer) => {
        peer.on('error', () => {}).end('hello');
        server.close();
      }).listen(0, '127.0.0.1', () => {
        const onread = { buffer: new Uint8Array(memory), callback() {} };
        net.connect({ port: server.address().port, host: '127.0.0.1', onread })
          .on('error', ({ code }) => console.log(code));
        memory.resize(0);
      });
    }, flags);
    assert.deepEqual([lines, status], [['EFAULT'], 0]);
  });
}
