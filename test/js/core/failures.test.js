'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { run, runProgram } = require('../run.js');

test('an uncaught error shows its line, a caret and its stack', () => {
  const { status, stderr } = run(['-e', 'let a;\n  throw new TypeError("boom")']);
  assert.equal(status, 1);
  assert.match(stderr, /^\[eval\]:2\n {2}throw new TypeError\("boom"\)\n {2}\^\n/);
  assert.match(stderr, /\nTypeError: boom\n {4}at \[eval\]:2:9\n/);
});

test('--trace-uncaught shows where a primitive was thrown', () => {
  const program = 'function fail() { throw 1; }\nfail()';
  assert.match(run(['-e', program]).stderr, /\n1\n\(Use `gyre --trace-uncaught /);
  assert.match(run(['--trace-uncaught', '-e', program]).stderr,
    /\n1\nThrown at:\n {4}at fail \(\[eval\]:1:19\)\n {4}at \[eval\]:2:1\n/);
});

test('a thrown value that resists printing is still reported', () => {
  const { status, stderr } = runProgram(() => {
    throw Object.defineProperty(new Error('x'), 'stack', { get() { throw new Error('y'); } });
  });
  assert.equal(status, 1);
  assert.match(stderr, /Error/);
});

test('an error is reported even when built-ins are broken', () => {
  const { status, stderr } = runProgram(() => {
    const error = new Error('boom');
    delete Array.prototype.find;
    throw error;
  });
  assert.equal(status, 1);
  assert.match(stderr, /Error: boom/);
});

test('an exception listener that throws ends the process with 7', () => {
  const { status, stderr } = runProgram(() => {
    process.on('uncaughtException', () => { throw new Error('second'); });
    throw new Error('first');
  });
  assert.equal(status, 7);
  assert.match(stderr, /Error: second/);
});

test('stack overflow is a RangeError, from any kind of callback', () => {
  const { stdout } = runProgram(() => {
    const dive = () => dive() + 1;
    process.on('uncaughtException', (error) => console.log(error.name));
    for (const schedule of [process.nextTick, queueMicrotask, setImmediate, setTimeout]) {
      schedule(dive);
    }
  });
  assert.equal(stdout, 'RangeError\n'.repeat(4));
});

test('the heap limit ends the process with a message that names the flag', () => {
  const { signal, stderr } = runProgram(() => {
    for (const kept = []; ;) kept.push({ list: new Array(1000) });
  }, ['--max-old-space-size=20']);
  assert.equal(signal, 'SIGABRT');
  assert.match(stderr, /heap out of memory.*--max-old-space-size/);
});

for (const [mode, status, pattern] of [
  ['throw', 1, /Error: lost/],
  ['strict', 1, /Error: lost/],
  ['warn', 0, /UnhandledPromiseRejectionWarning: Error: lost/],
  ['warn-with-error-code', 1, /UnhandledPromiseRejectionWarning: Error: lost/],
  ['none', 0, /^$/],
]) {
  test(`--unhandled-rejections=${mode}`, () => {
    const result = run([`--unhandled-rejections=${mode}`, '-e', 'Promise.reject(Error("lost"))']);
    assert.equal(result.status, status);
    assert.match(result.stderr, pattern);
  });
}
