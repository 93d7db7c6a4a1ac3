'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { test } = require('node:test');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { runProgram } = require('../run.js');

test('callbacks and promise jobs share one first-in first-out order', async () => {
  let state = 1;
  const random = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const ran = [];
  let queued = 0;
  function add() {
    const id = queued++;
    const task = () => {
      ran.push(id);
      // Wide and narrow stretches make V8 grow and shrink its queue.
      const children = random(Math.floor(id / 5000) % 2 === 0 ? 5 : 3);
      for (let i = 0; i < children && queued < 50_000; i++) add();
    };
    if (random(3) === 0) Promise.resolve().then(task);
    else queueMicrotask(task);
  }
  while (queued < 50_000) {
    add();
    add();
    await nextTurn();
  }
  assert.deepEqual(ran, Array.from({ length: queued }, (_, id) => id));
});

test('a callback queued by an earlier job stays behind what that job queued first', async () => {
  const order = [];
  await new Promise((resolve) => setImmediate(() => {
    Promise.resolve().then(() => {
      Promise.resolve().then(() => order.push('job'));
      queueMicrotask(() => resolve(order.push('second')));
    });
    queueMicrotask(() => order.push('first'));
  }));
  assert.deepEqual(order, ['first', 'job', 'second']);
});

test('each callback has the async context of its caller', async () => {
  const storage = new AsyncLocalStorage();
  const seen = [];
  const note = () => {
    seen.push(storage.getStore());
    storage.enterWith('leaked');
  };
  storage.run('a', queueMicrotask, note);
  queueMicrotask(note);
  storage.run('b', queueMicrotask, note);
  await nextTurn();
  assert.deepEqual(seen, ['a', undefined, 'b']);
});

test('neighbours that share a context do not see what the one before entered', async () => {
  const storage = new AsyncLocalStorage();
  const seen = [];
  const note = (again) => {
    seen.push(storage.getStore());
    if (again) queueMicrotask(note);
    storage.enterWith('leaked');
  };
  for (const store of ['a', 'b']) {
    storage.run(store, () => [true, false].forEach((again) => queueMicrotask(() => note(again))));
  }
  await nextTurn();
  assert.deepEqual(seen, ['a', 'a', 'b', 'b', 'a', 'b']);
});

test('a handled throw does not stop the callbacks behind it', () => {
  const { stdout } = runProgram(() => {
    process.on('uncaughtException', console.log);
    queueMicrotask(() => { throw 'thrown'; });
    queueMicrotask(() => console.log('next'));
  });
  assert.equal(stdout, 'thrown uncaughtException\nnext\n');
});

test("a WeakRef's target is released by the next phase", () => {
  const { stdout } = runProgram(() => {
    setImmediate(() => {
      const reference = new WeakRef({});
      setImmediate(() => {
        globalThis.gc();
        console.log(reference.deref());
      });
    });
  }, ['--expose-gc']);
  assert.equal(stdout, 'undefined\n');
});
