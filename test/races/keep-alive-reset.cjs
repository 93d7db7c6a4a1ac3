// BUG: a client reuses its connection just as the server drops it for being idle.
'use strict';
const assert = require('node:assert');
const { once } = require('node:events');
const fsp = require('node:fs/promises');
const net = require('node:net');

const server = net.createServer((peer) => {
  peer.on('error', () => {}).once('data', () => peer.setTimeout(50, () => peer.destroy()));
  peer.on('data', () => peer.write('pong'));
});
const connect = () => net.connect(server.address().port, '127.0.0.1').on('error', () => {});

function ping(socket) {
  if (socket.destroyed) return Promise.resolve('closed');
  socket.write('ping');
  return new Promise((resolve) => socket.once('data', (data) => resolve(`${data}`)).once('close', () => resolve('closed')));
}

once(server.listen(0, '127.0.0.1'), 'listening').then(async () => {
  const socket = connect();
  await ping(socket);
  await fsp.stat(__filename);
  const answer = await ping(socket);
  socket.destroy();
  server.close();
  assert.strictEqual(answer, 'pong');
});
