'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { setTimeout: sleep } = require('node:timers/promises');
const { runProgram } = require('../run.js');

test('every scheduling function refuses a callback that is not a function', () => {
  const schedulers = [setTimeout, setInterval, setImmediate, queueMicrotask, process.nextTick];
  for (const schedule of schedulers) {
    assert.throws(() => schedule('code'), { code: 'ERR_INVALID_ARG_TYPE' });
  }
});

test('arguments are passed on, however many', async () => {
  const schedulers = [
    process.nextTick, setImmediate, (callback, ...args) => setTimeout(callback, 1, ...args),
  ];
  for (const schedule of schedulers) {
    for (const args of [[], [undefined], [[1]], [1, 2], [1, 2, 3, 4, 5, 6, 7]]) {
      const got = await new Promise((resolve) => schedule((...all) => resolve(all), ...args));
      assert.deepEqual(got, args);
    }
  }
});

test('an id taken after the timer has fired still clears it for good', async () => {
  let fired = 0;
  const timer = setTimeout(() => fired++, 1);
  await new Promise((resolve) => setTimeout(resolve, 2));
  clearTimeout(Number(timer));
  timer.refresh();
  await new Promise((resolve) => setTimeout(resolve, 5));
  assert.strictEqual(fired, 1);
});

test('a revived timer has a new id, and neither id clears it', async () => {
  let fired = 0;
  const timer = setTimeout(() => fired++, 1);
  const id = Number(timer);
  await sleep(1);
  assert.notEqual(Number(timer.refresh()), id);
  clearTimeout(id);
  clearTimeout(Number(timer));
  await sleep(1);
  assert.equal(fired, 2);
});

test('a timer can be cleared by its id, as a number or a string', async () => {
  let fired = 0;
  clearTimeout(+setTimeout(() => fired++, 1));
  clearInterval(`${+setTimeout(() => fired++, 1)}`);
  setTimeout(() => fired += 10, 1);
  await sleep(1);
  assert.equal(fired, 10);
});

test('a long queue of ticks keeps its order', async () => {
  const ran = [];
  for (let i = 0; i < 10_000; i++) process.nextTick((n) => ran.push(n), i);
  await new Promise(setImmediate);
  assert.deepEqual(ran, Array.from({ length: 10_000 }, (_, i) => i));
});

test('timers of many durations fire in order of deadline', () => {
  const { stdout } = runProgram(() => {
    const fired = [];
    const timers = Array.from({ length: 200 }, (_, i) => {
      const delay = 100 * (1 + ((i * 37) % 200));
      return setTimeout(() => fired.push(delay), delay);
    });
    timers.filter((_, i) => i % 4 === 0).forEach(clearTimeout);
    process.on('exit', () => console.log(JSON.stringify(fired)));
  }, ['--virtual-time']);
  const fired = JSON.parse(stdout);
  assert.equal(fired.length, 150);
  assert.deepEqual(fired, fired.toSorted((a, b) => a - b));
});

test('odd delays warn as on Node', () => {
  const { stdout } = runProgram(() => {
    process.on('warning', ({ name }) => console.log(name));
    for (const delay of [2 ** 31, 2 ** 31, -1, -1, NaN, NaN, 0, null]) setTimeout(() => {}, delay);
  });
  assert.deepEqual(stdout.trim().split('\n'), [
    'TimeoutOverflowWarning', 'TimeoutOverflowWarning', 'TimeoutNegativeWarning',
    'TimeoutNaNWarning',
  ]);
});

test('patched built-ins do not break the loop', () => {
  const { stdout, stderr } = runProgram(() => {
    const fs = require('node:fs');
    let said = '';
    const say = (text) => { said += text; };
    const broken = () => { throw new Error('patched'); };
    const prototypes = [Array, Map, Set, WeakMap, Promise, Function].map((type) => type.prototype);
    const patches = [];
    for (const target of [...prototypes, Reflect, Math, Object.getPrototypeOf([].values())]) {
      for (const key of Reflect.ownKeys(target)) {
        const { value, writable } = Object.getOwnPropertyDescriptor(target, key);
        if (writable && typeof value === 'function' && key !== 'constructor') {
          patches.push({ target, key, value });
        }
      }
    }
    for (let i = 0; i < patches.length; i++) patches[i].target[patches[i].key] = broken;
    process.nextTick(say, 'tick ');
    queueMicrotask(() => say('microtask '));
    clearTimeout(setTimeout(say, 5, 'cleared '));
    setTimeout(() => setImmediate(() => fs.readFile('/proc/self/stat', (error) => {
      for (let i = 0; i < patches.length; i++) patches[i].target[patches[i].key] = patches[i].value;
      console.log(`${said}read ${error}`);
    })), 1);
  });
  assert.equal(stderr, '');
  assert.equal(stdout, 'tick microtask read null\n');
});
