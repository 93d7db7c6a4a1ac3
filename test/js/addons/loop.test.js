'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { test } = require('node:test');
const { NULL, STATUS, covers, linesOf, napi, refuses, runWithAddon } = require('./fixture.js');

covers('loop');

const [RELEASE, ABORT, NONBLOCKING] = [0, 1, 0];

test('work completes in the context that queued it, with a checkpoint after', async () => {
  const storage = new AsyncLocalStorage();
  const seen = [];
  await new Promise((resolve) => {
    napi.LetWorkEnd(storage.run('queued', napi.QueueWork, (status) => {
      setImmediate(resolve);
      queueMicrotask(() => seen.push('microtask'));
      process.nextTick(() => seen.push('tick'));
      seen.push(status, storage.getStore());
    }));
  });
  assert.deepEqual(seen, [STATUS.ok, 'queued', 'tick', 'microtask']);
});

test('work can be cancelled until it starts', () => {
  assert.deepEqual(linesOf(({ napi, refuses }) => {
    const running = napi.QueueWork((status) => console.log('first', status));
    napi.AwaitWorkStart(running);
    refuses('generic_failure', () => napi.CancelWork(running));
    napi.CancelWork(napi.QueueWork((status) => {
      console.log('second', status);
      napi.LetWorkEnd(running);
    }));
  }, { env: { UV_THREADPOOL_SIZE: '1' } }), [`second ${STATUS.cancelled}`, `first ${STATUS.ok}`]);
});

test('an exception from a completion is an uncaught one', () => {
  const { status, stderr } = runWithAddon(({ napi }) => {
    napi.LetWorkEnd(napi.QueueWork(() => { throw new Error('in done'); }));
  });
  assert.equal(status, 1);
  assert.match(stderr, /Error: in done/);
});

test("threads' calls all arrive, each thread's in order, through a short queue", async () => {
  const seen = [];
  await new Promise((resolve) => {
    const note = (number) => seen.push(number) === 200 && resolve();
    const calls = napi.CreateThreadsafe(note, 2, 1, NULL, 7n);
    assert.equal(napi.get_threadsafe_function_context(calls), 7n);
    napi.acquire_threadsafe_function(calls);
    napi.CallFromThread(calls, 0, 100);
    napi.CallFromThread(calls, 100, 100);
  });
  const byThread = seen.toSorted((a, b) => (a >= 100) - (b >= 100));
  assert.deepEqual(byThread, [...seen.keys()]);
});

test('each call has its own checkpoint, and the finalizer comes last', () => {
  assert.deepEqual(linesOf(({ napi, refuses }) => {
    const calls = napi.CreateThreadsafe((number) => {
      console.log('call', number);
      queueMicrotask(() => console.log('microtask'));
    }, 2, 1, true, 7);
    napi.call_threadsafe_function(calls, 1, 0);
    napi.call_threadsafe_function(calls, 2, 0);
    refuses('queue_full', () => napi.call_threadsafe_function(calls, 3, 0));
    napi.release_threadsafe_function(calls, 0);
  }), ['call 1', 'microtask', 'call 2', 'microtask', 'finalized 7']);
});

test('an aborted function refuses further use', () => {
  const calls = napi.CreateThreadsafe(assert.fail, 0, 2, NULL, NULL);
  napi.release_threadsafe_function(calls, ABORT);
  refuses('closing', () => napi.acquire_threadsafe_function(calls));
  refuses('closing', () => napi.call_threadsafe_function(calls, 1, NONBLOCKING));
  refuses('invalid_arg', () => napi.release_threadsafe_function(NULL, RELEASE));
});

test('aborting hands back what was queued', () => {
  assert.deepEqual(linesOf(({ napi, NULL }) => {
    const calls = napi.CreateThreadsafe(console.log, 0, 1, NULL, NULL);
    napi.call_threadsafe_function(calls, 4, 0);
    napi.release_threadsafe_function(calls, 1);
  }), ['dropped 4']);
});

test('a thread-safe function keeps the process alive unless it is unreferenced', () => {
  assert.deepEqual(linesOf(({ napi }) => {
    const calls = napi.CreateThreadsafe(() => {}, 0, 1, true, 7);
    napi.unref_threadsafe_function(calls);
    napi.ref_threadsafe_function(calls);
    setTimeout(() => {
      console.log('still alive');
      napi.unref_threadsafe_function(calls);
    }, 5).unref();
  }), ['still alive', 'finalized 7']);
});

test("before version 10, a call's exception is only a warning", () => {
  function program({ napi, NULL }) {
    const calls = napi.CreateThreadsafe(() => { throw new Error('in a call'); }, 0, 1, NULL, NULL);
    napi.CallFromThread(calls, 0, 1);
  }
  assert.match(runWithAddon(program).stderr, /Error: in a call/);
  const env = { ADDON_VERSION: '8' };
  const old = runWithAddon(program, { env });
  assert.equal(old.status, 0);
  assert.match(old.stderr, /DEP0168/);
  const flags = ['--force-node-api-uncaught-exceptions-policy'];
  assert.equal(runWithAddon(program, { env, flags }).status, 1);
});

test('a worker can be terminated while threads call it and work is queued', () => {
  const lines = linesOf(`async () => {
    const code = '(' + (${({ napi, NULL }) => {
      const tell = () => require('node:worker_threads').parentPort.postMessage(0);
      napi.CallFromThread(napi.CreateThreadsafe(tell, 1, 1, NULL, NULL), 0, 1e9);
      (function again() { napi.QueueBriefWork(again); })();
    }}) + ')(require(${JSON.stringify(require.resolve('./fixture.js'))}))';
    for (let i = 0; i < 5; i++) {
      const worker = new worker_threads.Worker(code, { eval: true });
      await events.once(worker, 'message');
      console.log('status', await worker.terminate());
    }
  }`);
  assert.deepEqual(lines.filter((line) => !line.startsWith('dropped')), Array(5).fill('status 1'));
});

test('napi_make_callback restores the context, and has no checkpoint inside a script', () => {
  const storage = new AsyncLocalStorage();
  const context = storage.run('made', napi.async_init, {}, 'Test');
  let ticked = false;
  assert.equal(napi.make_callback(context, {}, (suffix) => {
    process.nextTick(() => { ticked = true; });
    return storage.getStore() + suffix;
  }, 1, ['!']), 'made!');
  assert.deepEqual([ticked, storage.getStore()], [false, undefined]);
  napi.async_destroy(context);
});

test("a call from the addon's own libuv handle has a checkpoint when its scope closes", () => {
  const program = (opensScope) => `({ napi }) => {
    const storage = new async_hooks.AsyncLocalStorage();
    const context = storage.run('made', napi.async_init, globalThis, 'Test');
    napi.CallFromLibuv(() => {
      process.nextTick(console.log, 'tick');
      console.log(storage.getStore());
      setImmediate(napi.async_destroy, context);
    }, context, ${opensScope});
  }`;
  assert.deepEqual(linesOf(program(0)), ['made', 'tick', 'back in the addon']);
  assert.deepEqual(linesOf(program(1)), ['made', 'closing the scope', 'tick', 'back in the addon']);
});
