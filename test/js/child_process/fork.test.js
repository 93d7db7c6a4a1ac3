'use strict';

const assert = require('node:assert/strict');
const { fork } = require('node:child_process');
const { on, once } = require('node:events');
const net = require('node:net');
const path = require('node:path');
const { test } = require('node:test');
const { folder } = require('../folder.js');
const { failure, listen, readAll } = require('../loopback.js');

const ECHO = 'process.on("message", (message) => process.send(message))';
const RUNTIMES = {
  gyre: process.execPath,
  Node: path.join(__dirname, '../../../.prefix/toolchain/bin/node'),
};

function start(t, source, options) {
  const child = fork(folder(t, { 'child.js': source })('child.js'), { execArgv: [], ...options });
  t.after(() => child.kill());
  return child;
}

for (const [name, execPath] of Object.entries(RUNTIMES)) {
  test(`messages to ${name} come back whole and in order`, async (t) => {
    const child = start(t, ECHO, { execPath });
    const messages = ['line\nbreak', { big: 'é'.repeat(300_000) }, 0, null, [true]];
    for (const message of messages) child.send(message);
    for await (const [message] of on(child, 'message')) {
      assert.deepEqual(message, messages.shift());
      if (messages.length === 0) break;
    }
  });

  test(`advanced serialization keeps types, with ${name}`, async (t) => {
    const child = start(t, ECHO, { execPath, serialization: 'advanced' });
    const message = { map: new Map([[1n, Buffer.from('x')]]), floats: Float64Array.of(0.5) };
    child.send(message);
    assert.deepEqual((await once(child, 'message'))[0], message);
  });

  test(`a socket can be handed to ${name}`, async (t) => {
    const source = 'process.on("message", (text, socket) => socket.end(text))';
    const child = start(t, source, { execPath });
    const server = net.createServer((socket) => child.send('from the child', socket));
    assert.equal(await readAll(net.connect(await listen(t, server))), 'from the child');
  });
}

test('a server can be handed to a child', async (t) => {
  const child = start(t, `process.on('message', (text, server) => {
    server.on('connection', (socket) => socket.end(text));
    process.send('ready');
  })`);
  const server = net.createServer();
  const place = await listen(t, server);
  child.send('from the child', server);
  await once(child, 'message');
  server.close();
  assert.equal(await readAll(net.connect(place)), 'from the child');
});

test('disconnect lets the child end, and later sends are errors', async (t) => {
  const child = start(t, ECHO);
  child.disconnect();
  assert.deepEqual(await once(child, 'exit'), [0, null]);
  assert.equal(child.send('late'), false);
  assert.equal((await failure(child)).code, 'ERR_IPC_CHANNEL_CLOSED');
});

test('a child that does not listen ends by itself, after sending', async (t) => {
  const child = start(t, 'process.send("only")');
  const [[message], exit] = await Promise.all([once(child, 'message'), once(child, 'close')]);
  assert.deepEqual([message, exit], ['only', [0, null]]);
});

test('counted references to the channel offset its listeners', async (t) => {
  const child = start(t, `${ECHO}; process.channel.refCounted();
    process.channel.unrefCounted(); process.channel.unrefCounted()`);
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

test("a child that is gone before its parent looks has its events in Node's order", async (t) => {
  const child = start(t, 'process.send("last words"); process.exit(3)', { stdio: 'ignore' });
  const seen = [];
  for (const event of ['message', 'exit', 'close']) child.on(event, () => seen.push(event));
  // Its other threads go first, and its channel last.
  const { readFileSync } = require('node:fs');
  const isGone = () => /State:\tZ[^]*Threads:\t1\n/.test(readFileSync(`/proc/${child.pid}/status`));
  while (!isGone()) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  await once(child, 'disconnect');
  assert.deepEqual(seen, ['message', 'exit', 'close']);
});
