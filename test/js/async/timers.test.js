'use strict';

const assert = require('node:assert/strict');
const { getEventListeners } = require('node:events');
const { test } = require('node:test');
const timers = require('node:timers/promises');
const { promisify } = require('node:util');
const { runAlone } = require('../run.js');

test('timers resolve with their value', async () => {
  assert.equal(await timers.setTimeout(1, 'a'), 'a');
  assert.equal(await timers.setImmediate('b'), 'b');
  assert.equal(await timers.scheduler.wait(1), undefined);
  assert.equal(promisify(setTimeout), timers.setTimeout);
});

test('bad arguments reject rather than throw', async () => {
  for (const args of [['1'], [1, 0, null], [1, 0, { ref: 1 }], [1, 0, { signal: {} }]]) {
    await assert.rejects(timers.setTimeout(...args), { code: 'ERR_INVALID_ARG_TYPE' });
  }
});

test('an abort rejects with its reason as the cause', async () => {
  const controller = new AbortController();
  const waiting = timers.setTimeout(1e6, 0, { signal: controller.signal });
  controller.abort('why');
  await assert.rejects(waiting, { name: 'AbortError', cause: 'why' });
  await assert.rejects(timers.setImmediate(0, { signal: controller.signal }), { cause: 'why' });
});

test('a finished timer stops listening to its signal', async () => {
  const { signal } = new AbortController();
  await timers.setTimeout(1, 0, { signal });
  assert.deepEqual(getEventListeners(signal, 'abort'), []);
});

test('a signal delays the result by a fixed number of microtasks', async () => {
  const controller = new AbortController();
  const waiting = timers.setTimeout(1e6, 0, { signal: controller.signal });
  let settled = false;
  waiting.catch(() => (settled = true));
  controller.abort();
  let turns = 0;
  for (; !settled; turns++) await null;
  assert.equal(turns, 6);
});

test('an interval yields until it is aborted', async () => {
  const controller = new AbortController();
  const seen = [];
  await assert.rejects(async () => {
    for await (const value of timers.setInterval(1, 'x', { signal: controller.signal })) {
      if (seen.push(value) === 3) controller.abort();
    }
  }, { name: 'AbortError' });
  assert.deepEqual(seen, ['x', 'x', 'x']);
});

test('neither an unreferenced timer nor a left interval holds the process', () => {
  const { lines, status } = runAlone(async () => {
    const { setInterval, setTimeout } = require('node:timers/promises');
    setTimeout(1e6, 0, { ref: false }).then(() => console.log('fired'));
    const interval = setInterval(1);
    await interval.next();
    await interval.return();
    console.log('left');
  });
  assert.deepEqual([lines, status], [['left'], 0]);
});
