'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const timerPromises = require('node:timers/promises');
const { runTap } = require('./runs.js');

test('a mock function records its calls and can change for one', (t) => {
  const double = t.mock.fn((n) => n * 2);
  double.mock.mockImplementationOnce(() => 0, 1);
  assert.deepEqual([double(1), double(2), double(3)], [2, 0, 6]);
  assert.deepEqual(double.mock.calls.map((call) => [...call.arguments, call.result]),
    [[1, 2], [2, 0], [3, 6]]);
});

test('methods, getters and properties are restored when their test ends', async (t) => {
  const object = { method: () => 1, get getter() { return 2; }, property: 3 };
  const read = () => [object.method(), object.getter, object.property];
  await t.test('mocked', ({ mock }) => {
    mock.method(object, 'method', () => 4);
    mock.getter(object, 'getter', () => 5);
    mock.property(object, 'property', 6);
    assert.deepEqual(read(), [4, 5, 6]);
  });
  assert.deepEqual(read(), [1, 2, 3]);
});

test('mock timers fire in order as the clock is moved, and Date follows', (t) => {
  t.mock.timers.enable({ now: 100 });
  const fired = [];
  const interval = setInterval(() => fired.push('interval'), 20);
  setTimeout(() => fired.push('timeout'), 30);
  t.mock.timers.tick(45);
  clearInterval(interval);
  t.mock.timers.tick(45);
  assert.deepEqual([fired, Date.now()], [['interval', 'timeout', 'interval'], 190]);
});

test('mock timers serve timers/promises', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const slept = timerPromises.setTimeout(1e6, 'awake');
  t.mock.timers.runAll();
  assert.equal(await slept, 'awake');
});

test('a mocked module stands in for require() and import until it is restored', () => {
  const { results, stdout } = runTap({
    'real.mjs': 'export const a = "real"',
    'a.js': `test('a', async (t) => {
      const mocks = ['./real.mjs', 'os'].map((id) => t.mock.module(id, { exports: { a: 'mock' } }));
      const read = async () => [(await import('./real.mjs')).a, require('node:os').a];
      assert.deepStrictEqual(await read(), ['mock', 'mock']);
      assert.throws(() => t.mock.module('node:os'), { code: 'ERR_INVALID_STATE' });
      for (const mock of mocks) mock.restore();
      assert.deepStrictEqual(await read(), ['real', undefined]);
    })`,
  }, ['--experimental-test-module-mocks', '--test', 'a.js']);
  assert.deepEqual(results, ['ok a'], stdout);
});

test('many mock timers fire by their time and then their age, without those cleared', (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const fired = [];
  const plans = Array.from({ length: 500 }, (_, id) => ({ id, delay: id * 37 % 101 }));
  const timers = plans.map((plan) => setTimeout(() => fired.push(plan), plan.delay));
  timers.filter((_, id) => id % 3 === 0).forEach(clearTimeout);
  t.mock.timers.runAll();
  assert.deepStrictEqual(
    fired,
    plans.filter(({ id }) => id % 3 > 0).sort((a, b) => a.delay - b.delay),
  );
});
