'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const threads = require('node:worker_threads');
const { project } = require('../project.js');
const { evaluate, eventsOf, start } = require('./fixture.js');

test('a worker gets its data, arguments, flags and a copy of the environment', async () => {
  threads.setEnvironmentData('key', 'value');
  const seen = await evaluate(({ getEnvironmentData, workerData, isMainThread, threadName }) => {
    process.env.FROM_WORKER = '1';
    const { argv, env, noDeprecation } = process;
    return [workerData, getEnvironmentData('key'), isMainThread, threadName, argv[2], env.A,
      noDeprecation];
  }, {
    workerData: new Map([[1, 2n]]), name: 'mine', argv: [5], env: { A: 'a' },
    execArgv: ['--no-deprecation'],
  });
  assert.deepEqual(seen, [new Map([[1, 2n]]), 'value', false, 'mine', '5', 'a', true]);
  assert.equal(process.env.FROM_WORKER, undefined);
});

test('SHARE_ENV shares the environment', async () => {
  await evaluate(() => (process.env.SHARED = 'yes'), { env: threads.SHARE_ENV });
  assert.equal(process.env.SHARED, 'yes');
});

test('a file or a data: URL may be an ES module', async () => {
  const source = 'import { parentPort } from "worker_threads"; parentPort.postMessage(await 1)';
  const file = project({ 'a b.mjs': source }).file('a b.mjs');
  for (const entry of [file, new URL(`data:text/javascript,${source}`)]) {
    assert.deepEqual(await eventsOf(new threads.Worker(entry)), [['message', 1], ['exit', 0]]);
  }
});

test('bad arguments are refused by name', () => {
  assert.throws(() => new threads.Worker('bare.js'), { code: 'ERR_WORKER_PATH' });
  assert.throws(() => start(() => {}, { execArgv: ['--nonsense'] }),
    { code: 'ERR_WORKER_INVALID_EXEC_ARGV', message: /--nonsense/ });
  assert.throws(() => start(() => {}, { workerData: () => {} }), { name: 'DataCloneError' });
});

test('its standard streams can be captured, and lose nothing at its exit', async () => {
  const worker = start(() => process.stdin.on('data', (chunk) => {
    for (let i = 0; i < 3; i++) console.log(`${chunk}${i}`);
    process.exit();
  }), { stdin: true, stdout: true });
  worker.stdin.write('line');
  assert.equal(await text(worker.stdout), 'line0\nline1\nline2\n');
});

test('buffers, ports, file handles and streams are transferred', async () => {
  const buffer = Uint8Array.of(7).buffer;
  const { port1, port2: port } = new MessageChannel();
  const file = await fs.promises.open(project({ a: 'in a file' }).file('a'));
  const stream = new Blob(['in a stream']).stream();
  port1.postMessage('in a port');
  const workerData = { buffer, port, file, stream };
  const seen = await evaluate(async ({ receiveMessageOnPort, workerData: given }) => {
    const inFile = await given.file.readFile('utf8');
    await given.file.close();
    return [
      new Uint8Array(given.buffer)[0], receiveMessageOnPort(given.port).message, inFile,
      await require('node:stream/consumers').text(given.stream),
    ];
  }, { workerData, transferList: Object.values(workerData) });
  assert.deepEqual(seen, [7, 'in a port', 'in a file', 'in a stream']);
  assert.deepEqual([buffer.detached, file.fd], [true, -1]);
});

test('shared memory wakes a thread that waits on it', async () => {
  const cells = new Int32Array(new SharedArrayBuffer(8));
  const answer = evaluate(({ workerData }) => {
    Atomics.store(workerData, 0, 1);
    Atomics.notify(workerData, 0);
    Atomics.wait(workerData, 1, 0);
    return workerData[1];
  }, { workerData: cells });
  await Atomics.waitAsync(cells, 0, 0).value;
  Atomics.store(cells, 1, 42);
  Atomics.notify(cells, 1);
  assert.equal(await answer, 42);
});

test('a broadcast and a direct message reach another thread', async () => {
  const channel = new BroadcastChannel('news');
  const letter = once(process, 'workerMessage');
  const worker = start(({ postMessageToThread }) => {
    const own = new BroadcastChannel('news');
    own.postMessage('to all');
    own.close();
    postMessageToThread(0, 'to one');
  });
  const { threadId } = worker;
  assert.equal((await once(channel, 'message'))[0].data, 'to all');
  assert.deepEqual(await letter, ['to one', threadId]);
  channel.close();
});

test("a lock is held across threads, and freed by its holder's end", async () => {
  const worker = start(({ locks, parentPort }) => locks.request('lock', () => {
    parentPort.on('message', () => {}).postMessage('held');
    return new Promise(() => {});
  }));
  await once(worker, 'message');
  assert.equal(await navigator.locks.request('lock', { ifAvailable: true }, (lock) => lock), null);
  const granted = navigator.locks.request('lock', (lock) => lock.name);
  await worker.terminate();
  assert.equal(await granted, 'lock');
});

test("its performance clock is the process's", async () => {
  const before = performance.now();
  const [origin, now] = await evaluate(() => [performance.timeOrigin, performance.now()]);
  assert.equal(origin, performance.timeOrigin);
  assert.ok(before < now && now < performance.now());
});
