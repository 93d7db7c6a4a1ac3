'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const fs = require('node:fs');
const { test } = require('node:test');
const { runAlone } = require('../run.js');
const { evaluate, eventsOf, start } = require('./fixture.js');

test('a worker orders its callbacks as the main thread does', async () => {
  const order = await evaluate(() => new Promise((resolve) => {
    const seen = [];
    require('node:fs').stat('/', () => {
      setTimeout(() => resolve([...seen, 'timer']));
      setImmediate(() => seen.push('immediate'));
      queueMicrotask(() => seen.push('microtask'));
      process.nextTick(() => seen.push('tick'));
    });
  }));
  assert.deepEqual(order, ['tick', 'microtask', 'immediate', 'timer']);
});

test('its messages come before its error, and that before its exit', async () => {
  const [message, [, error], exit] = await eventsOf(start(({ parentPort }) => {
    parentPort.postMessage('last words');
    throw Object.assign(new RangeError('thrown', { cause: 1 }), { code: 'MINE' });
  }));
  assert.deepEqual([message, exit], [['message', 'last words'], ['exit', 1]]);
  assert.ok(error instanceof RangeError);
  assert.deepEqual([error.message, error.code, error.cause], ['thrown', 'MINE', 1]);
});

test('process.exit() ends only the worker', async () => {
  assert.deepEqual(await eventsOf(start(() => process.exit(7))), [['exit', 7]]);
});

const ENDLESS = {
  script: (spin) => spin(),
  tick: (spin) => process.nextTick(spin),
  microtask: (spin) => Promise.resolve().then(spin),
  timer: (spin) => setTimeout(spin),
  immediate: (spin) => setImmediate(spin),
  'file callback': (spin) => require('node:fs').stat('/', spin),
  'exit listener': (spin) => process.on('exit', spin),
  'vm script': (spin) => require('node:vm').runInNewContext('spin()', { spin }, { timeout: 1e6 }),
  'Atomics.wait': (spin) => (
    spin(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0))),
};

for (const [place, schedule] of Object.entries(ENDLESS)) {
  test(`terminate() stops it in a ${place}`, async () => {
    const worker = start(`({ parentPort }) => (${schedule})((step) => {
      parentPort.postMessage('stuck');
      for (;;) if (typeof step === 'function') step();
    })`);
    await once(worker, 'message');
    assert.equal(await worker.terminate(), 1);
    assert.equal(worker.threadId, -1);
  });
}

test('terminating a worker ends its own workers, and closes what they opened', async () => {
  const worker = start(({ Worker, parentPort }) => {
    new Worker(`
      require('worker_threads').parentPort.postMessage(require('fs').openSync('/dev/null'));
      for (;;);`, { eval: true }).on('message', (fd) => parentPort.postMessage(fd));
  });
  const [fd] = await once(worker, 'message');
  assert.equal(fs.readlinkSync(`/proc/self/fd/${fd}`), '/dev/null');
  await worker.terminate();
  assert.throws(() => fs.fstatSync(fd), { code: 'EBADF' });
});

test('one that fills its heap fails alone', async () => {
  const resourceLimits = { maxOldGenerationSizeMb: 8, maxYoungGenerationSizeMb: 2 };
  const [[, error], exit] = await eventsOf(start(() => {
    for (const kept = []; ;) kept.push(new Array(10_000).fill(0));
  }, { resourceLimits }));
  assert.deepEqual([error.code, exit], ['ERR_WORKER_OUT_OF_MEMORY', ['exit', 1]]);
});

test("an unref'd worker lets the process end", () => {
  const { lines, status } = runAlone(() => {
    const { Worker } = require('node:worker_threads');
    const worker = new Worker('for (;;);', { eval: true }).on('exit', () => console.log('exit'));
    worker.on('online', () => worker.unref());
  });
  assert.deepEqual([lines, status], [[], 0]);
});

test('workers that have ended leave no descriptor or thread behind', async () => {
  const count = () => ['fd', 'task'].map((name) => fs.readdirSync(`/proc/self/${name}`).length);
  const cycle = () => eventsOf(start(() => require('node:fs').watch('.').unref()));
  await cycle();
  const before = count();
  for (let i = 0; i < 10; i++) await cycle();
  assert.deepEqual(count(), before);
});

test('one may end with its profiles still running', async () => {
  const events = await eventsOf(start(() => {
    const { GCProfiler, startCpuProfile, startHeapProfile } = require('node:v8');
    startCpuProfile();
    startHeapProfile();
    new GCProfiler().start();
  }));
  assert.deepEqual(events, [['exit', 0]]);
});

test('a worker is measured and profiled even while it never yields', async (t) => {
  // V8 cannot name a loop that it optimized before the profile began, but can name its caller.
  const worker = start(function stuck({ parentPort }) {
    (() => {
      parentPort.postMessage('stuck');
      for (;;);
    })();
  });
  t.after(() => worker.terminate());
  await once(worker, 'message');
  assert.ok((await worker.getHeapStatistics()).used_heap_size > 0);
  // If their answers nested, these would push the worker's own frames out of the profile.
  for (let i = 0; i < 500; i++) await worker.cpuUsage();
  const profile = await worker.startCpuProfile();
  const { nodes } = JSON.parse(await profile.stop());
  assert.ok(nodes.some(({ callFrame }) => callFrame.functionName === 'stuck'));
});
