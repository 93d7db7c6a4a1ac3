'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const { spawn } = require('node:child_process');
const { EventEmitter, once } = require('node:events');
const http = require('node:http');
const { test } = require('node:test');
const zlib = require('node:zlib');
const { runAlone } = require('../run.js');

const storage = new AsyncLocalStorage();

/** Each makes something, names its event, and causes that. */
const HANDLES = {
  "zlib's data": [zlib.createGzip, 'data', (gzip) => gzip.end('x')],
  "zlib's error": [zlib.createGunzip, 'error', (gunzip) => gunzip.end('not gzip data')],
  "a pipe's close": [() => spawn('cat').stdin, 'close', (pipe) => pipe.destroy()],
  "a port's close": [() => new MessageChannel().port1, 'close', (port) => port.close()],
};

for (const [name, [make, event, cause]] of Object.entries(HANDLES)) {
  test(`${name} sees the store in which its source was made`, async () => {
    const source = storage.run('made', make);
    const seen = new Promise((resolve) => source.once(event, () => resolve(storage.getStore())));
    storage.run('caused', cause, source);
    assert.equal(await seen, 'made');
  });
}

const SOURCES = {
  'a timer': (callback) => setTimeout(callback),
  'an immediate': (callback) => setImmediate(callback),
  'a tick': (callback) => setImmediate(process.nextTick, callback),
  'a file callback': (callback) => require('node:fs').stat('/', callback),
};

for (const [name, schedule] of Object.entries(SOURCES)) {
  test(`a microtask after ${name} has only the program's frames under it`, () => {
    const { lines } = runAlone(`() => {
      async function inner() { await null; throw new Error(); }
      async function outer() { await inner(); }
      (${schedule})(() => {
        outer().catch(({ stack }) => console.log(stack.replace(/ \\(.*/g, '')));
      });
    }`);
    assert.deepEqual(lines, ['Error', '    at inner', '    at async outer']);
  });
}

test('callbacks get ids once one has been asked for, with no hook', () => {
  const { lines } = runAlone(() => {
    const { executionAsyncId, triggerAsyncId } = require('node:async_hooks');
    const top = executionAsyncId();
    setImmediate(() => console.log(executionAsyncId() > top, triggerAsyncId() === top));
  });
  assert.deepEqual(lines, ['true true']);
});

test('hooks hear of watchers and signals, by the names of asyncWrapProviders', () => {
  const { lines } = runAlone(() => {
    const { asyncWrapProviders, createHook } = require('node:async_hooks');
    const types = [];
    const hook = createHook({ init: (id, type) => types.push(type) }).enable();
    require('node:fs').watch('.').close();
    process.on('SIGHUP', () => {});
    hook.disable();
    console.log(types.filter((type) => type in asyncWrapProviders).join());
  });
  assert.deepEqual(lines, ['FSEVENTWRAP,SIGNALWRAP']);
});

test('events.once() takes a source that cannot remove a listener', async () => {
  const emitter = new EventEmitter();
  const result = once({ on: emitter.on.bind(emitter), once: emitter.once.bind(emitter) }, 'exit');
  emitter.emit('exit', 0);
  assert.deepEqual(await result, [0]);
});

test("a request sees its server's store, and its socket's own events see none", async (t) => {
  const seen = {};
  const server = http.createServer((request, response) => {
    seen.request = storage.getStore();
    response.end();
  });
  t.after(() => server.close());
  await once(storage.run('server', () => server.listen(0, '127.0.0.1')), 'listening');
  const closed = new Promise((resolve) => server.on('connection', (socket) => {
    seen.connection = storage.getStore();
    socket.on('close', () => resolve(storage.getStore()));
  }));
  const { port } = server.address();
  http.get({ host: '127.0.0.1', port, agent: false }, (body) => body.resume());
  seen.close = await closed;
  assert.deepEqual(seen, { connection: 'server', request: 'server', close: undefined });
});
