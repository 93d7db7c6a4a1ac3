'use strict';

const assert = require('node:assert/strict');
const { AsyncLocalStorage } = require('node:async_hooks');
const diagnostics = require('node:diagnostics_channel');
const { test } = require('node:test');
const { runAlone } = require('../run.js');

function traced(name) {
  const channel = diagnostics.tracingChannel(name);
  const seen = [];
  const events = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
  channel.subscribe(Object.fromEntries(events.map((event) => [event, () => seen.push(event)])));
  return { channel, seen };
}

test('a message reaches subscribers until they leave', () => {
  const channel = diagnostics.channel('plain');
  const seen = [];
  const subscriber = (...args) => seen.push(args);
  diagnostics.subscribe('plain', subscriber);
  assert.equal(channel.hasSubscribers, true);
  channel.publish(1);
  assert.deepEqual([channel.unsubscribe(subscriber), channel.unsubscribe(subscriber)],
    [true, false]);
  channel.publish(2);
  assert.deepEqual(seen, [[1, 'plain']]);
  assert.equal(diagnostics.hasSubscribers('plain'), false);
});

test('a subscriber that throws spares the publisher and the others', () => {
  const { lines } = runAlone(() => {
    process.on('uncaughtException', (error) => console.log(error.message));
    const channel = require('node:diagnostics_channel').channel('x');
    channel.subscribe(() => {
      throw new Error('thrown');
    });
    channel.subscribe(() => console.log('second'));
    channel.publish();
    console.log('published');
  });
  assert.deepEqual(lines, ['second', 'published', 'thrown']);
});

test('a subscription outlives a collection', () => {
  const { lines } = runAlone(() => {
    const { channel, subscribe } = require('node:diagnostics_channel');
    subscribe('x', (message) => console.log(message));
    setImmediate(() => {
      globalThis.gc();
      channel('x').publish('heard');
    });
  }, ['--expose-gc']);
  assert.deepEqual(lines, ['heard']);
});

test('bound stores hold the transformed message', () => {
  const channel = diagnostics.channel('stores');
  const storage = new AsyncLocalStorage();
  channel.bindStore(storage, (n) => n * 2);
  assert.deepEqual([channel.runStores(21, () => storage.getStore()), storage.getStore()],
    [42, undefined]);
  assert.equal(channel.unbindStore(storage), true);
});

test('traceSync reports a result or an error', () => {
  const { channel, seen } = traced('sync');
  const context = {};
  assert.equal(channel.traceSync((n) => n + 1, context, null, 1), 2);
  assert.throws(() => channel.traceSync(assert.fail));
  assert.deepEqual([context, seen], [{ result: 2 }, ['start', 'end', 'start', 'error', 'end']]);
});

test('tracePromise reports the settling', async () => {
  const { channel, seen } = traced('promise');
  await assert.rejects(channel.tracePromise(() => Promise.reject(new Error('no'))), /no/);
  assert.deepEqual(seen, ['start', 'end', 'error', 'asyncStart', 'asyncEnd']);
});

test('traceCallback brackets the callback', async () => {
  const { channel, seen } = traced('callback');
  await new Promise((resolve) => {
    channel.traceCallback(setImmediate, 0, {}, null, () => resolve(seen.push('callback')));
  });
  assert.deepEqual(seen, ['start', 'end', 'asyncStart', 'callback', 'asyncEnd']);
});

test('a bounded scope publishes its start and its end', () => {
  const channel = diagnostics.boundedChannel('bounded');
  const seen = [];
  channel.subscribe({ start: () => seen.push('start'), end: ({ result }) => seen.push(result) });
  const context = {};
  {
    using scope = channel.withScope(context);
    context.result = scope.constructor.name;
  }
  assert.deepEqual(seen, ['start', 'BoundedChannelScope']);
});
