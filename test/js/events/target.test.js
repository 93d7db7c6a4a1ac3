'use strict';

const assert = require('node:assert/strict');
const { addAbortListener, getEventListeners, once } = require('node:events');
const { test } = require('node:test');
const { runAlone } = require('../run.js');

test('a listener is added once, and may be an object', () => {
  const target = new EventTarget();
  const listener = { seen: [], handleEvent(event) { this.seen.push(event.detail); } };
  target.addEventListener('x', listener);
  target.addEventListener('x', listener);
  target.dispatchEvent(new CustomEvent('x', { detail: 7 }));
  assert.deepEqual(listener.seen, [7]);
});

test('only a cancelable event can be cancelled', () => {
  const target = new EventTarget();
  target.addEventListener('x', (event) => event.preventDefault());
  assert.equal(target.dispatchEvent(new Event('x')), true);
  assert.equal(target.dispatchEvent(new Event('x', { cancelable: true })), false);
});

test('a signal removes a listener', () => {
  const target = new EventTarget();
  const controller = new AbortController();
  target.addEventListener('x', () => {}, { signal: controller.signal });
  assert.equal(getEventListeners(target, 'x').length, 1);
  controller.abort();
  assert.equal(getEventListeners(target, 'x').length, 0);
});

test('a listener that throws is reported after the others have run', () => {
  const { lines } = runAlone(() => {
    process.on('uncaughtException', (error) => console.log(error.message));
    const target = new EventTarget();
    target.addEventListener('x', () => {
      throw new Error('thrown');
    });
    target.addEventListener('x', () => console.log('second'));
    target.dispatchEvent(new Event('x'));
    console.log('returned');
  });
  assert.deepEqual(lines, ['second', 'returned', 'thrown']);
});

test('addAbortListener cannot be suppressed', () => {
  const controller = new AbortController();
  const seen = [];
  controller.signal.addEventListener('abort', (event) => event.stopImmediatePropagation());
  controller.signal.addEventListener('abort', () => seen.push('plain'));
  addAbortListener(controller.signal, () => seen.push('sure'));
  controller.abort();
  assert.deepEqual(seen, ['sure']);
});

test('AbortSignal.any takes the first reason', () => {
  const [first, second] = [new AbortController(), new AbortController()];
  const any = AbortSignal.any([first.signal, AbortSignal.any([second.signal])]);
  second.abort('second');
  first.abort('first');
  assert.throws(() => any.throwIfAborted(), (reason) => reason === 'second');
});

test('AbortSignal.timeout aborts with a TimeoutError', async () => {
  const keepAlive = setInterval(() => {}, 1000);
  const signal = AbortSignal.timeout(1);
  await once(signal, 'abort');
  clearInterval(keepAlive);
  assert.ok(signal.reason instanceof DOMException);
  assert.deepEqual([signal.reason.name, signal.reason.code], ['TimeoutError', 23]);
});

test('navigator describes the machine', () => {
  assert.equal(navigator.hardwareConcurrency, require('node:os').availableParallelism());
  assert.equal(navigator.userAgent, 'Node.js/26');
  assert.deepEqual(navigator.languages, [navigator.language]);
});

test('among many listeners, each is added once and may be removed during a dispatch', () => {
  const target = new AbortController().signal;
  const called = [];
  const listeners = Array.from({ length: 30 }, (_, index) => () => {
    called.push(index);
    for (const gone of listeners.slice(index, index + 2)) target.removeEventListener('x', gone);
    target.addEventListener('x', () => called.push('late'));
  });
  for (const listener of [...listeners, ...listeners]) target.addEventListener('x', listener);
  target.dispatchEvent(new Event('x'));
  assert.deepStrictEqual(called, Array.from({ length: 15 }, (_, index) => index * 2));
});
