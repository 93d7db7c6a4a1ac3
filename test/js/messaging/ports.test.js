'use strict';

const assert = require('node:assert/strict');
const { on, once } = require('node:events');
const { test } = require('node:test');
const { receiveMessageOnPort } = require('node:worker_threads');
const { runAlone } = require('../run.js');

test('messages wait for a listener, and arrive before the close', async () => {
  const { port1, port2 } = new MessageChannel();
  const message = { n: 1 };
  port1.postMessage(message);
  message.n = 2;
  port1.postMessage(message);
  port1.close();
  await once(port1, 'close');
  const seen = await Array.fromAsync(on(port2, 'message', { close: ['close'] }));
  assert.deepEqual(seen, [[{ n: 1 }], [{ n: 2 }]]);
});

test('a transferred port takes its waiting messages along', async () => {
  const [outer, inner] = [new MessageChannel(), new MessageChannel()];
  inner.port1.postMessage('waiting');
  outer.port1.postMessage(inner.port2, [inner.port2]);
  const { data, ports } = await new Promise((resolve) => (outer.port2.onmessage = resolve));
  assert.deepEqual([ports.length, ports[0] === data], [1, true]);
  assert.deepEqual(await once(data, 'message'), ['waiting']);
  outer.port1.close();
  inner.port1.close();
});

test('a port cannot carry itself, or be cloned', () => {
  const { port1, port2 } = new MessageChannel();
  assert.throws(() => port1.postMessage(0, [port1]), { name: 'DataCloneError' });
  assert.throws(() => structuredClone(port2), { name: 'DataCloneError' });
});

test('receiveMessageOnPort takes one message at once', () => {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(undefined);
  assert.deepEqual([receiveMessageOnPort(port2), receiveMessageOnPort(port2)],
    [{ message: undefined }, undefined]);
});

test('a message listener holds the loop until it is removed', () => {
  const { port1 } = new MessageChannel();
  const listener = () => {};
  const refs = [port1.hasRef(), port1.on('message', listener).hasRef()];
  assert.deepEqual([...refs, port1.off('message', listener).hasRef()], [false, true, false]);
});

test('a once listener leaves the later messages waiting', async () => {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(1);
  port1.postMessage(2);
  assert.deepEqual(await once(port2, 'message'), [1]);
  await new Promise(setImmediate);
  assert.deepEqual(receiveMessageOnPort(port2), { message: 2 });
});

test('closing does not cut a batch short, and reaches the peer an iteration later', () => {
  const { lines } = runAlone(() => {
    const { port1, port2 } = new MessageChannel();
    port2.on('message', (n) => console.log(n, port2.close()));
    port2.on('close', () => console.log('own close'));
    port1.on('close', () => console.log('peer close'));
    port1.postMessage(1);
    port1.postMessage(2);
    setImmediate(() => setImmediate(() => console.log('next check')));
  });
  assert.deepEqual(lines, ['1 undefined', '2 undefined', 'own close', 'next check', 'peer close']);
});

test('a broadcast reaches the other channels of its name', async () => {
  const [sender, first, second, other] = ['a', 'a', 'a', 'b'].map((n) => new BroadcastChannel(n));
  sender.postMessage('hello');
  const events = await Promise.all([once(first, 'message'), once(second, 'message')]);
  assert.deepEqual(events.map(([event]) => event.data), ['hello', 'hello']);
  assert.deepEqual([sender, other].map(receiveMessageOnPort), [undefined, undefined]);
  for (const channel of [sender, first, second, other]) channel.close();
  assert.throws(() => sender.postMessage(0), { name: 'InvalidStateError' });
});

test('a text that looks like a serialized value arrives as text', () => {
  const { port1, port2 } = new MessageChannel();
  const serialized = require('node:v8').serialize({ n: 1 }).toString('latin1');
  for (const text of ['', '\xff', serialized, `\xff${'\u20ac'.repeat(20_000)}`]) {
    port1.postMessage(text);
    assert.equal(receiveMessageOnPort(port2).message, text);
  }
  port1.close();
});
