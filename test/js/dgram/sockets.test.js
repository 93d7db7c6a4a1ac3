'use strict';

const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const dgram = require('node:dgram');
const { once } = require('node:events');
const { BlockList } = require('node:net');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { folder } = require('../folder.js');
const { failure, host } = require('../loopback.js');

function open(t, options) {
  const socket = dgram.createSocket({ type: 'udp4', ...options });
  t.after(() => socket[Symbol.asyncDispose]());
  return Object.assign(socket.bindSync({ address: host }), { socket });
}

const send = (socket, ...args) => promisify(socket.send).apply(socket, args);

test('a message arrives whole, with its sender', async (t) => {
  const [server, client] = [open(t), open(t)];
  const cases = [
    [['text'], 'text'],
    [[['a', Buffer.from('b'), new DataView(new Uint8Array([99]).buffer)]], 'abc'],
    [[Buffer.from('abcdef'), 2, 3], 'cde'],
    [[''], ''],
  ];
  for (const [args, text] of cases) {
    const [[message, sender], size] = await Promise.all([
      once(server.socket, 'message'), send(client.socket, ...args, server.port, host),
    ]);
    assert.equal(`${message}`, text);
    assert.deepEqual(sender, { address: host, family: 'IPv4', port: client.port, size });
  }
});

test('sends wait for the binding that they cause, and a close waits for them', async (t) => {
  const { socket, port } = open(t);
  const heard = [];
  socket.on('message', (message) => heard.push(`${message}`) === 2 && socket.close());
  const client = dgram.createSocket('udp4');
  client.send('first', port, host);
  client.send('second', port, host, () => client.close());
  await once(socket, 'close');
  assert.deepEqual(heard, ['first', 'second']);
});

test('a connected socket hears that its peer has gone', async (t) => {
  const [gone, { socket }] = [open(t), open(t)];
  socket.connectSync(gone.port, host);
  assert.equal(socket.remoteAddress().port, gone.port);
  assert.throws(() => socket.send('a', 1, host), { code: 'ERR_SOCKET_DGRAM_IS_CONNECTED' });
  gone.socket.close();
  socket.send('a');
  assert.equal((await failure(socket)).code, 'ECONNREFUSED');
  socket.disconnect();
  assert.throws(() => socket.remoteAddress(), { code: 'ERR_SOCKET_DGRAM_NOT_CONNECTED' });
});

test('a busy port is an error, after which the socket can bind again', async (t) => {
  const { port } = open(t);
  const socket = dgram.createSocket('udp4').bind(port, host, assert.fail);
  assert.equal((await failure(socket)).message, `bind EADDRINUSE ${host}:${port}`);
  await once(socket.bind(0, host), 'listening');
  socket.close();
  assert.throws(() => socket.address(), { code: 'ERR_SOCKET_DGRAM_NOT_RUNNING' });
});

test('block lists hold in both directions', async (t) => {
  const blocked = new BlockList();
  blocked.addAddress('127.0.0.2');
  const { socket, port } = open(t, { receiveBlockList: blocked, sendBlockList: blocked });
  await assert.rejects(send(socket, 'a', port, '127.0.0.2'), { code: 'ERR_IP_BLOCKED' });
  const stranger = dgram.createSocket('udp4').bind(0, '127.0.0.2');
  await send(stranger, 'blocked', port, host);
  stranger.close();
  socket.send('allowed', port, host);
  assert.equal(`${(await once(socket, 'message'))[0]}`, 'allowed');
});

test('a socket can be sent to a child', async (t) => {
  const at = folder(t, {
    'child.js': `process.once('message', (port, socket) =>
      socket.send('from the child', port, '${host}', () => socket.close()));`,
  });
  const [shared, { socket, port }] = [open(t), open(t)];
  const child = fork(at('child.js'));
  child.send(port, shared.socket);
  const [[message, sender]] = await Promise.all([once(socket, 'message'), once(child, 'exit')]);
  assert.deepEqual([`${message}`, sender.port], ['from the child', shared.port]);
});
