'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage, AsyncResource, executionAsyncId } = require('node:async_hooks');
const fs = require('node:fs');
const { test } = require('node:test');
const { runAlone } = require('../run.js');

const SCHEDULERS = {
  tick: process.nextTick,
  microtask: queueMicrotask,
  immediate: setImmediate,
  timer: (callback) => setTimeout(callback, 1),
  promise: (callback) => Promise.resolve().then(callback),
  io: (callback) => fs.readFile(__filename, callback),
};

for (const [name, schedule] of Object.entries(SCHEDULERS)) {
  test(`each store follows its own ${name}`, async () => {
    const storage = new AsyncLocalStorage();
    const later = () => new Promise((resolve) => schedule(() => resolve(storage.getStore())));
    const stores = await Promise.all([storage.run(1, later), later(), storage.run(2, later)]);
    assert.deepEqual(stores, [1, undefined, 2]);
  });
}

test('run restores the outer store, also after a throw', () => {
  const storage = new AsyncLocalStorage({ defaultValue: 'default' });
  storage.run('outer', () => {
    assert.throws(() => storage.run('inner', assert.fail));
    assert.equal(storage.exit(() => storage.getStore()), undefined);
    assert.equal(storage.getStore(), 'outer');
  });
  assert.equal(storage.getStore(), 'default');
});

test('storages do not disturb each other', () => {
  const [a, b] = [new AsyncLocalStorage(), new AsyncLocalStorage()];
  const both = () => [a.getStore(), b.getStore()];
  assert.deepEqual(a.run(1, () => b.run(2, () => a.run(3, both))), [3, 2]);
  a.run(1, () => b.enterWith('kept'));
  assert.deepEqual(both(), [undefined, 'kept']);
  b.disable();
  assert.deepEqual(both(), [undefined, undefined]);
});

test('a scope holds its store until it is disposed of', () => {
  const storage = new AsyncLocalStorage();
  const scope = storage.withScope('inside');
  assert.equal(storage.getStore(), 'inside');
  scope[Symbol.dispose]();
  assert.equal(storage.getStore(), undefined);
});

test('bind and snapshot bring a context back', () => {
  const storage = new AsyncLocalStorage();
  const read = () => storage.getStore();
  const [bound, inSnapshot] =
    storage.run('then', () => [AsyncLocalStorage.bind(read), AsyncLocalStorage.snapshot()]);
  assert.deepEqual(storage.run('now', () => [bound(), inSnapshot(read), read()]),
    ['then', 'then', 'now']);
});

test('a resource passes on its receiver and arguments, under its own id', () => {
  const resource = new AsyncResource('Query');
  const bound = resource.bind(function (argument) {
    return [this, argument, executionAsyncId()];
  });
  assert.deepEqual(bound.call('receiver', 1), ['receiver', 1, resource.asyncId()]);
  assert.throws(() => new AsyncResource('Query', -2), { code: 'ERR_INVALID_ASYNC_ID' });
});

test('a replaced store can be collected while its successors go on', () => {
  const { lines } = runAlone(() => {
    const storage = new (require('node:async_hooks').AsyncLocalStorage)();
    const first = new WeakRef({});
    storage.run(first.deref(), () => setImmediate(() => storage.run({}, () => setTimeout(() => {
      globalThis.gc();
      console.log(first.deref());
    }, 1))));
  }, ['--expose-gc']);
  assert.deepEqual(lines, ['undefined']);
});

test('hooks hear of the whole life of each kind of callback', () => {
  const { lines } = runAlone(() => {
    const { AsyncResource, createHook } = require('node:async_hooks');
    const lives = new Map();
    const note = (event) => (id) => lives.get(id)?.push(event);
    const hook = createHook({
      init: (id, type) => lives.set(id, [type]),
      before: note('before'),
      after: note('after'),
      destroy: note('destroy'),
      trackPromises: false,
    }).enable();
    process.nextTick(() => {});
    queueMicrotask(() => {});
    require('node:fs').stat('.', () => {});
    setImmediate(() => {});
    setTimeout(() => {}, 1);
    clearTimeout(setTimeout(() => {}, 1));
    const resource = new AsyncResource('Mine');
    resource.runInAsyncScope(() => {});
    resource.emitDestroy();
    const started = [...lives.values()];
    process.on('exit', () => {
      hook.disable();
      for (const life of started) console.log(life.join(' '));
    });
  });
  assert.deepEqual(lines, [
    'TickObject before after destroy', 'Microtask before after destroy',
    'FSREQCALLBACK before after destroy', 'Immediate before after destroy',
    'Timeout before after destroy', 'Timeout destroy', 'Mine before after destroy',
  ]);
});

test('hooks link a continuation to what triggered it', () => {
  const { lines } = runAlone(() => {
    const { createHook, executionAsyncResource } = require('node:async_hooks');
    createHook({
      init(id, type, trigger, resource) {
        resource.tag = executionAsyncResource().tag;
      },
    }).enable();
    setImmediate(async () => {
      executionAsyncResource().tag = 'request';
      await null;
      setTimeout(() => console.log(executionAsyncResource().tag), 1);
    });
  });
  assert.deepEqual(lines, ['request']);
});

test("a resource's method on another object fails, and leaves the current execution alone", () => {
  const id = executionAsyncId();
  for (const method of ['runInAsyncScope', 'emitDestroy', 'asyncId', 'triggerAsyncId']) {
    const call = () => AsyncResource.prototype[method].call({}, () => {});
    assert.throws(call, { code: 'ERR_INVALID_THIS' });
  }
  assert.equal(executionAsyncId(), id);
});

test('a context kept by hooks follows pool work, children and each request on a socket', () => {
  const { lines } = runAlone(() => {
    const { AsyncResource, createHook, executionAsyncResource } = require('node:async_hooks');
    const http = require('node:http');
    createHook({
      init(id, type, trigger, resource) {
        resource.tag = executionAsyncResource().tag;
      },
    }).enable();
    const tagged = (tag, start) => new Promise((resolve) => {
      Object.assign(new AsyncResource('Test'), { tag })
        .runInAsyncScope(() => start(() => resolve(console.log(executionAsyncResource().tag))));
    });
    const server = http.createServer((request, response) => response.end());
    server.listen(0, '127.0.0.1', async () => {
      const target = { host: '127.0.0.1', port: server.address().port };
      const get = (done) => http.get(target, (response) => response.resume().on('end', done));
      await tagged('zlib', (done) => require('node:zlib').gzip('a', done));
      await tagged('crypto', (done) => require('node:crypto').pbkdf2('a', 'b', 1, 1, 'sha1', done));
      await tagged('child', (done) => require('node:child_process').spawn('true').on('exit', done));
      await tagged('first', get);
      await tagged('second', get);
      server.close();
    });
  });
  assert.deepEqual(lines, ['zlib', 'crypto', 'child', 'first', 'second']);
});

test('a collected resource is destroyed within a turn, even behind other reports', () => {
  const { lines } = runAlone(() => {
    require('node:v8').setFlagsFromString('--expose-gc');
    const collect = require('node:vm').runInNewContext('gc');
    const { AsyncResource, createHook } = require('node:async_hooks');
    const destroyed = new Set();
    createHook({ destroy: (id) => destroyed.add(id) }).enable();
    const id = new AsyncResource('Dropped').asyncId();
    setImmediate(() => {
      new AsyncResource('Closed').emitDestroy();
      collect();
      setImmediate(() => console.log(destroyed.has(id)));
    });
  });
  assert.deepEqual(lines, ['true']);
});
