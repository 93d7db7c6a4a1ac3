'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const events = require('node:events');
const { test } = require('node:test');
const { runAlone } = require('../run.js');

const { EventEmitter, EventEmitterAsyncResource, errorMonitor, on, once } = events;

test('listeners run in order, prepended ones first, and once only once', () => {
  const emitter = new EventEmitter();
  const seen = [];
  emitter.on('x', (n) => seen.push(`on ${n}`));
  emitter.once('x', (n) => seen.push(`once ${n}`));
  emitter.prependListener('x', (n) => seen.push(`first ${n}`));
  assert.deepEqual([emitter.emit('x', 1), emitter.emit('x', 2), emitter.emit('y')],
    [true, true, false]);
  assert.deepEqual(seen, ['first 1', 'on 1', 'once 1', 'first 2', 'on 2']);
});

test('an emit reaches the listeners that it started with', () => {
  const emitter = new EventEmitter();
  const seen = [];
  const second = () => seen.push('second');
  emitter.on('x', () => emitter.off('x', second).on('x', () => seen.push('added')));
  emitter.on('x', second);
  emitter.emit('x');
  assert.deepEqual(seen, ['second']);
});

test('additions and removals are announced with the original listener', () => {
  const emitter = new EventEmitter();
  const seen = [];
  const listener = () => {};
  emitter.on('removeListener', (...args) => seen.push(['removed', ...args]));
  emitter.on('newListener', (...args) => seen.push(['added', ...args]));
  emitter.once('x', listener).emit('x');
  assert.deepEqual(seen, [['added', 'x', listener], ['removed', 'x', listener]]);
});

test('an error with no listener is monitored, then thrown', () => {
  const emitter = new EventEmitter();
  const seen = [];
  emitter.on(errorMonitor, (error) => seen.push(error));
  assert.throws(() => emitter.emit('error', 'text'),
    { code: 'ERR_UNHANDLED_ERROR', message: "Unhandled error. ('text')" });
  assert.deepEqual(seen, ['text']);
});

test('a fatal error event says where it was emitted', () => {
  const { stderr, status } = runAlone(() => {
    class Pump extends require('node:events') {}
    (function fail() {
      new Pump().emit('error', new Error('dry'));
    })();
  });
  assert.match(stderr, /Error: dry\n[^]*Emitted 'error' event on Pump instance at:\n {4}at fail /);
  assert.equal(status, 1);
});

test('too many listeners cause one warning', async () => {
  const emitter = new EventEmitter().setMaxListeners(1);
  const warned = once(process, 'warning');
  for (let i = 0; i < 3; i++) emitter.on('x', () => {});
  const [{ name, count, type }] = await warned;
  assert.deepEqual([name, count, type], ['MaxListenersExceededWarning', 2, 'x']);
});

test('captureRejections turns a rejection into an error event', async () => {
  const emitter = new EventEmitter({ captureRejections: true });
  emitter.on('x', () => Promise.reject(new Error('late'))).emit('x');
  const [error] = await once(emitter, 'error');
  assert.equal(error.message, 'late');
});

test('once rejects on an error or an abort, and leaves no listener', async () => {
  const emitter = new EventEmitter();
  const failed = once(emitter, 'x');
  emitter.emit('error', new Error('broken'));
  await assert.rejects(failed, /broken/);
  const controller = new AbortController();
  const aborted = once(emitter, 'x', { signal: controller.signal });
  controller.abort('why');
  await assert.rejects(aborted, { name: 'AbortError', cause: 'why' });
  assert.deepEqual(emitter.eventNames(), []);
});

test('on buffers events, pauses its source when full, and ends on a close event', async () => {
  const emitter = new EventEmitter();
  const calls = [];
  Object.assign(emitter, { pause: () => calls.push('pause'), resume: () => calls.push('resume') });
  const iterator = on(emitter, 'x', { close: ['done'], highWaterMark: 2 });
  for (const n of [1, 2, 3]) emitter.emit('x', n);
  assert.deepEqual(calls, ['pause']);
  emitter.emit('done');
  assert.deepEqual(await Array.fromAsync(iterator), [[1], [2], [3]]);
});

test('an EventEmitterAsyncResource emits in the context of its making', () => {
  const storage = new AsyncLocalStorage();
  const emitter = storage.run('made', () => new EventEmitterAsyncResource({ name: 'Q' }));
  let seen;
  emitter.on('x', () => (seen = storage.getStore()));
  storage.run('emitted', () => emitter.emit('x'));
  assert.equal(seen, 'made');
});
