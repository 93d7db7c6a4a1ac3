// The rows of docs/limits.md on the network and children. The other party never finishes what it
// sends, so each refusal must come without waiting for the end.
'use strict';

const assert = require('node:assert/strict');
const { execFile, execFileSync, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { folder } = require('../folder.js');


const HEAD = 'POST / HTTP/1.1\r\nHost: x\r\n';
const TOO_MUCH = 'a'.repeat(16 * 1024 + 1);

async function listen(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return server.address().port;
}

/** The status with which a server answers `request`. */
async function statusOf(t, request, options = {}) {
  const server = http.createServer(options, (incoming, response) => {
    incoming.resume().on('end', () => response.end());
  });
  const socket = net.connect(await listen(t, server), '127.0.0.1');
  socket.write(request);
  const [reply] = await once(socket, 'data');
  socket.destroy();
  return Number(`${reply}`.split(' ')[1]);
}

test('a request whose head is too large', async (t) => {
  assert.equal(await statusOf(t, `${HEAD}A: ${TOO_MUCH}`), 431);
  assert.equal(await statusOf(t, `${HEAD}A: ${TOO_MUCH}\r\n\r\n`, { maxHeaderSize: 20_000 }), 200);
});

test('a response whose head is too large', async (t) => {
  const server = net.createServer((socket) => {
    socket.on('error', () => {}).resume().write(`HTTP/1.1 200 OK\r\nA: ${TOO_MUCH}`);
  });
  const request = http.get({ host: '127.0.0.1', port: await listen(t, server), agent: false });
  await assert.rejects(once(request, 'response'), { code: 'HPE_HEADER_OVERFLOW' });
});

test('a request with too many header fields', async (t) => {
  assert.equal(await statusOf(t, `${HEAD}${'A: b\r\n'.repeat(999)}\r\n`), 200);
  assert.equal(await statusOf(t, `${HEAD}${'A: b\r\n'.repeat(1000)}\r\n`), 431);
});

test('a chunk whose extensions are too large', async (t) => {
  const start = `${HEAD}Transfer-Encoding: chunked\r\n\r\n1;`;
  assert.equal(await statusOf(t, `${start}${TOO_MUCH}${TOO_MUCH}`), 413);
});

test('a port that is too high', () => {
  assert.throws(() => net.createServer().listen(65_536), { code: 'ERR_SOCKET_BAD_PORT' });
});

test('a local socket whose path is too long', async (t) => {
  const server = net.createServer().listen(folder(t)('a').padEnd(109, 'a'));
  await assert.rejects(once(server, 'listening'), { code: 'EINVAL' });
});

test('an argument that is too long', () => {
  assert.equal(spawnSync('true', ['a'.repeat(128 * 1024)]).error.code, 'E2BIG');
});

test('a child that prints without end', async () => {
  assert.throws(() => execFileSync('yes', { stdio: 'pipe' }), { code: 'ENOBUFS' });
  await assert.rejects(promisify(execFile)('yes'), { code: 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER' });
});

test('a UDP message that is too large', async (t) => {
  const socket = require('node:dgram').createSocket('udp4');
  t.after(() => socket.close());
  const { address, port } = socket.bindSync({ address: '127.0.0.1' });
  const send = (size) => promisify(socket.send).call(socket, Buffer.alloc(size), port, address);
  await assert.rejects(send(65_508), { code: 'EMSGSIZE' });
  const [[message]] = await Promise.all([once(socket, 'message'), send(65_507)]);
  assert.equal(message.length, 65_507);
});

test('a name that is too long for DNS', async (t) => {
  const resolver = new (require('node:dns').promises.Resolver)();
  resolver.setServers([await require('../dns/name-server.js').startNameServer(t, {})]);
  const labels = (count) => Array(count).fill('a'.repeat(63)).join('.');
  await assert.rejects(resolver.resolve4(labels(3)), { code: 'ENOTFOUND' });
  await assert.rejects(resolver.resolve4(labels(5)), { code: 'EBADNAME' });
  await assert.rejects(resolver.resolve4('a'.repeat(64)), { code: 'EBADNAME' });
});
