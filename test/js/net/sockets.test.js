'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { folder } = require('../folder.js');
const { failure, host, listen, readAll } = require('../loopback.js');

const echo = (socket) => socket.pipe(socket);
const closing = (socket) => new Promise((resolve) => socket.on('close', resolve));

/** Both ends of a new connection. */
async function connection(t, serverOptions, clientOptions) {
  const server = net.createServer(serverOptions);
  const client = net.connect({ ...await listen(t, server), ...clientOptions });
  t.after(() => client.destroy());
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  return [client, accepted];
}

test('writes of every kind arrive in order, even those made before connecting', async (t) => {
  const socket = net.connect(await listen(t, net.createServer(echo)));
  const long = 'é'.repeat(100_000);
  socket.write('a');
  socket.write('62', 'hex');
  socket.write(new Uint8Array([99]));
  socket.write('Ã©', 'latin1');
  socket.end(long);
  assert.equal(await readAll(socket), `abcé${long}`);
  assert.deepEqual([socket.bytesWritten, socket.bytesRead], [200_005, 200_005]);
});

test('a chunk is not changed by later reads', async (t) => {
  const [client, accepted] = await connection(t);
  const chunks = [];
  for (let index = 0; index < 300; index++) {
    accepted.write(Buffer.alloc(1 + index * 37, index));
    for (let left = 1 + index * 37; left > 0; left -= chunks.at(-1)[1].length) {
      chunks.push([index & 0xff, ...await once(client, 'data')]);
    }
  }
  assert.ok(chunks.every(([fill, chunk]) => chunk.equals(Buffer.alloc(chunk.length, fill))));
});

test('a client emits its events in order', async (t) => {
  const { port } = await listen(t, net.createServer((socket) => socket.end('x')));
  const socket = net.connect({ port, host: 'localhost', family: 4 });
  const names =
    ['lookup', 'connectionAttempt', 'connect', 'ready', 'data', 'end', 'finish', 'close'];
  const events = [];
  for (const name of names) socket.on(name, () => events.push(name));
  await closing(socket);
  assert.deepEqual(events, names);
});

test('each end knows both addresses', async (t) => {
  const [client, accepted] = await connection(t);
  assert.deepEqual(client.address(), { address: host, family: 'IPv4', port: accepted.remotePort });
  assert.deepEqual([client.remoteAddress, client.remotePort], [host, accepted.localPort]);
});

test('a reader that does not read holds the writer back', async (t) => {
  const [client, accepted] = await connection(t);
  const body = Buffer.alloc(32 << 20, 'abcdefg');
  let isWritten = false;
  assert.equal(client.write(body, () => (isWritten = true)), false);
  await once(accepted, 'readable');
  await new Promise(setImmediate);
  assert.equal(isWritten, false);
  client.end();
  assert.ok(Buffer.concat(await accepted.toArray()).equals(body));
});

test('a half-open socket can write after the other end has ended', async (t) => {
  const [client, accepted] = await connection(t, { allowHalfOpen: true });
  client.end('ping');
  accepted.end(`${await readAll(accepted)} ${accepted.readyState}`);
  assert.equal(await readAll(client), 'ping writeOnly');
});

test('a reset is an error on that socket alone', async (t) => {
  const server = net.createServer(echo);
  const place = await listen(t, server);
  const bystander = net.connect(place);
  await once(server, 'connection');
  const client = net.connect(place);
  const [[accepted]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  client.resetAndDestroy();
  const { code, syscall } = await failure(accepted);
  assert.deepEqual([code, syscall], ['ECONNRESET', 'read']);
  assert.equal(await readAll(bystander.end('fine')), 'fine');
});

test('writing to a peer that has gone is EPIPE', async (t) => {
  const path = folder(t)('socket');
  const server = net.createServer((socket) => socket.destroy()).listen(path);
  t.after(() => server.close());
  const client = net.connect({ path, allowHalfOpen: true }).resume();
  await once(client, 'end');
  client.write('x');
  const { code, syscall } = await failure(client);
  assert.deepEqual([code, syscall], ['EPIPE', 'write']);
});

test('a failure to connect names the place', async (t) => {
  const path = folder(t)('absent');
  const error = await failure(net.connect(path));
  assert.deepEqual([error.message, error.address], [`connect ENOENT ${path}`, path]);
});

test('the next address is tried when one refuses', async (t) => {
  const { port } = await listen(t, net.createServer(echo));
  const addresses = (...all) => (name, options, done) =>
    done(null, all.map((address) => ({ address, family: 4 })));
  const socket = net.connect({ port, host: 'both.test', lookup: addresses('127.0.0.2', host) });
  assert.equal(await readAll(socket.end('x')), 'x');
  assert.deepEqual(socket.autoSelectFamilyAttemptedAddresses,
    [`127.0.0.2:${port}`, `${host}:${port}`]);
  const lookup = addresses('127.0.0.2', '127.0.0.3');
  const { errors } = await failure(net.connect({ port, host: 'none.test', lookup }));
  assert.deepEqual(errors.map(({ code }) => code), ['ECONNREFUSED', 'ECONNREFUSED']);
});

test('an idle socket is told, and stays open', async (t) => {
  const [client, accepted] = await connection(t);
  await once(client.setTimeout(1), 'timeout');
  accepted.end('still here');
  assert.equal(await readAll(client), 'still here');
});

test('onread fills the memory that it is given', async (t) => {
  let text = '';
  const buffer = Buffer.alloc(2);
  const callback = (count) => void (text += `${buffer.subarray(0, count)},`);
  const [client, accepted] = await connection(t, {}, { onread: { buffer, callback } });
  accepted.end('abcde');
  await closing(client);
  assert.equal(text, 'ab,cd,e,');
});

test('an abort destroys the socket', async (t) => {
  const controller = new AbortController();
  const [client] = await connection(t, {}, { signal: controller.signal });
  controller.abort();
  assert.equal((await failure(client)).name, 'AbortError');
});

test('a write taken whole reports as a tick, and close comes after immediates', async (t) => {
  const [client] = await connection(t);
  const order = [];
  setImmediate(() => order.push('immediate'));
  client.write('x', () => order.push('written'));
  client.destroy().on('close', () => order.push('close'));
  order.push('returned');
  await closing(client);
  assert.deepEqual(order, ['returned', 'written', 'immediate', 'close']);
});

test('wrong arguments get coded errors', () => {
  assert.throws(() => net.connect(65_536), { code: 'ERR_SOCKET_BAD_PORT' });
  assert.throws(() => net.connect({}), { code: 'ERR_MISSING_ARGS' });
  assert.throws(() => new net.Socket().setTimeout(-1), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => new net.Socket().write(1), { code: 'ERR_INVALID_ARG_TYPE' });
});
