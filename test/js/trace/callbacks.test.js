'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { callbacksOf } = require('./fixture.js');

/** Each callback after the script as "kind name, phase, line, cause". */
function summary(lines, name) {
  return callbacksOf(lines, name).slice(1).map((each) => (
    `${each.kind} ${each.name}, ${each.phase}, ${each.scheduledAt}, #${each.cause}`));
}

test('each queue gives its callback a kind, a phase, a line and a cause', () => {
  assert.deepEqual(summary([
    "require('fs').stat('.', function statted() {",
    '  setTimeout(function timer() {',
    '    process.nextTick(function late() {});',
    '  });',
    '  setImmediate(function immediate() {});',
    '  queueMicrotask(function microtask() {});',
    '  Promise.resolve().then(function job() {});',
    '  process.nextTick(function tick() {});',
    '});',
  ]), [
    'I/O statted, poll, main.js:1, #1',
    'tick tick, poll, main.js:8, #2',
    'microtask microtask, poll, main.js:6, #2',
    'promise job, poll, main.js:7, #2',
    'immediate immediate, check, main.js:5, #2',
    'timer timer, timers, main.js:2, #2',
    'tick late, timers, main.js:3, #7',
  ]);
});

test('an await is scheduled by its function, and caused by what settles the promise', () => {
  const [, timer, resumed, again] = callbacksOf([
    'const { promise, resolve } = Promise.withResolvers();',
    '(async function waiter() {',
    '  await promise;',
    '  await 1;',
    '})();',
    'setTimeout(function settler() { resolve(); });',
  ]);
  assert.partialDeepStrictEqual(resumed, {
    kind: 'await', name: 'waiter', phase: 'timers', scheduledAt: 'main.js:3', scheduledBy: 1,
    cause: timer.id,
  });
  assert.partialDeepStrictEqual(again, { kind: 'await', scheduledAt: 'main.js:4', cause: 3 });
});

test('the jobs that link and pass on promises are shown', () => {
  assert.deepEqual(summary([
    'Promise.resolve()',
    '  .then(function first() { return Promise.resolve(); })',
    '  .catch(function never() {})',
    '  .then(function last() {});',
  ]), [
    'promise first, start, main.js:2, #1',
    'promise (follows another promise), start, main.js:2, #2',
    'promise (passes the result on), start, main.js:2, #3',
    'promise (passes the result on), start, main.js:3, #4',
    'promise last, start, main.js:4, #5',
  ]);
});

test('a handler keeps its name once V8 has optimized it', () => {
  const callbacks = callbacksOf([
    'function handler() {}',
    'for (let i = 0; i < 20000; i++) Promise.resolve().then(handler);',
  ]);
  assert.equal(callbacks.filter(({ name }) => name === 'handler').length, 20000);
});

test('a failed connection has a pending callback, and then a close callback', () => {
  const callbacks = callbacksOf([
    'setImmediate(function connect() {',
    "  require('net').connect('no-such-socket').on('error', function failed() {})",
    "    .on('close', function closed() {});",
    '});',
  ]);
  const pending = callbacks.find(({ kind }) => kind === 'pending');
  assert.partialDeepStrictEqual(pending,
    { phase: 'pending', request: 'connect', scheduledAt: 'main.js:2', cause: 2 });
  assert.partialDeepStrictEqual(callbacks.find(({ kind }) => kind === 'close'), {
    name: "closed on 'close'", phase: 'close', definedAt: 'main.js:3', scheduledAt: 'main.js:2',
    cause: pending.id,
  });
});

test('a result known during poll is pending before the check phase of that iteration', () => {
  const callbacks = callbacksOf([
    "require('fs').stat('.', () => {",
    '  setImmediate(() => {});',
    "  require('net').connect('no-such-socket').on('error', () => {});",
    '});',
  ]).slice(1).filter(({ kind }) => kind !== 'tick');
  assert.deepEqual(callbacks.map(({ kind, phase }) => `${kind} in ${phase}`),
    ['I/O in poll', 'pending in pending', 'immediate in check', 'close in close']);
  assert.equal(new Set(callbacks.map(({ iteration }) => iteration)).size, 1);
});

test("a cause is followed through the runtime's hidden callbacks", () => {
  assert.deepEqual(summary([
    '(async function reader() {',
    "  await require('fs/promises').stat('main.js');",
    '})();',
  ]), ['I/O fs.stat main.js, poll, main.js:2, #1', 'await reader, poll, main.js:2, #2']);
});

test("the runtime's own callbacks appear only with --trace-internals", () => {
  const lines = ["process.stdout.write('a', undefined);", "require('fs/promises').stat('.');"];
  assert.deepEqual(callbacksOf(lines).map(({ kind }) => kind), ['script', 'I/O']);
  const all = callbacksOf(lines, 'main.js', '--trace-internals');
  assert.ok(all.some(({ definedAt }) => definedAt?.startsWith('node:internal/fs/')));
});

test("one of the runtime's ticks is shown if it calls a listener", () => {
  assert.deepEqual(summary([
    "const stream = new (require('stream').PassThrough)();",
    "stream.once('close', function closed() {});",
    'stream.destroy();',
  ]).map((line) => line.split(', ').slice(0, 3).join(', ')),
  ["tick closed on 'close', start, main.js:3"]);
});

test('an interval is listed for each time it runs, and a cleared timer never', () => {
  assert.deepEqual(summary([
    'clearTimeout(setTimeout(function cleared() {}));',
    'let runs = 0;',
    'setInterval(function beat() { if (++runs === 2) clearInterval(this); });',
  ]), ['timer beat, timers, main.js:3, #1', 'timer beat, timers, main.js:3, #1']);
});

test('an ES module is a promise job, whose path is shown as it was typed', () => {
  const [, body, resumed] = callbacksOf(['', 'await 0;'], 'a b%.mjs');
  assert.partialDeepStrictEqual(body, { kind: 'promise', name: '(module body)' });
  assert.partialDeepStrictEqual(resumed, { kind: 'await', scheduledAt: 'a b%.mjs:2', cause: 2 });
});

test('listeners for the end have phases of their own', () => {
  const callbacks = callbacksOf([
    "process.once('beforeExit', function drained() {});",
    "process.on('exit', function leaving() {});",
  ]);
  assert.deepEqual(callbacks.slice(1).map(({ name, phase }) => [name, phase]),
    [["drained on 'beforeExit'", 'beforeExit'], ["leaving on 'exit'", 'exit']]);
});

test('what a listener does about an exception belongs to the callback that threw', () => {
  assert.deepEqual(summary([
    "process.on('uncaughtException', () => setImmediate(function after() {}));",
    'process.nextTick(function thrower() { throw new Error(); });',
  ]), ['tick thrower, start, main.js:2, #1', 'immediate after, check, main.js:1, #2']);
});
