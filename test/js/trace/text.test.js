'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { program } = require('./fixture.js');

test('the account names phases and callbacks, and folds empty phases away', () => {
  const { stdout, stderr } = program([
    'function done() { console.log("done"); }',
    "require('fs').stat('.', () => setImmediate(done));",
  ]).run('--trace-loop');
  assert.equal(stdout, 'done\n');
  const account = stderr.replace(/-- asleep.*\n/, '').replace(/[\d.]+ ms/g, 'T')
    .replace(/iteration \d+/g, 'iteration N');
  assert.deepEqual(account.split('\n'), [
    '-- start',
    '   #1 script    main.js        [ran T]',
    '-- iteration N: poll',
    '   #2 I/O       (anonymous)    <- fs.stat . at main.js:2 in #1 [waited T, ran T]',
    '-- iteration N: check',
    '   #3 immediate done main.js:1 <- setImmediate at main.js:2 in #2 [waited T, ran T]',
    '-- exit code 0 after 3 callbacks and T',
    '',
  ]);
});

test('a name cannot break a line or command the terminal', () => {
  const { stderr } = program([
    "setImmediate({ 'a\\n\\x1b[2J'() {} }['a\\n\\x1b[2J']);",
  ]).run('--trace-loop');
  assert.ok(stderr.includes('a\\x0a\\x1b[2J'), stderr);
});

test('error stacks and printed timers are the same when observed', () => {
  const sample = program([
    'const show = () => console.log(new Error().stack);',
    'for (const queue of [process.nextTick, queueMicrotask, setImmediate]) queue(show);',
    'Promise.resolve().then(show);',
    'console.log(Reflect.ownKeys(setTimeout(() => {})), Reflect.ownKeys(Promise.resolve()));',
  ]);
  const plain = sample.run().stdout;
  assert.match(plain, /at show/);
  assert.equal(sample.run('--trace-loop', '--why-alive', '--warn-blocked').stdout, plain);
});
