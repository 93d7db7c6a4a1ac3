'use strict';

// Each program stays in its fault until it has been reported, so no test depends on speed.

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { program } = require('./fixture.js');

async function expectReport(lines, pattern) {
  const running = program(lines).start('--warn-blocked=50');
  await running.until('stderr', pattern);
  assert.equal(await running.kill('SIGKILL'), 'SIGKILL');
}

test('a callback is reported, with its stack, while it still blocks', () => expectReport([
  'function spin() { for (;;); }',
  'setTimeout(function slow() {',
  '  spin();',
  '});',
], /a timer has blocked the loop for .*\n {4}at spin \(main.js:1\)\n {4}at slow \(main.js:3\)\n/));

test('one long continuation blocks the loop, and does not starve it', () => expectReport([
  '(async function slow() { await 0; for (;;); })();',
], /a microtask has blocked the loop for .*\n {4}at slow \(main.js:1\)/));

test('a native call is reported at once, and its stack and length afterwards', async () => {
  const running = program([
    "const { readSync } = require('fs');",
    'setImmediate(function ask() { readSync(0, Buffer.alloc(1)); });',
  ]).start('--warn-blocked=50');
  await running.until('stderr', /an immediate has blocked the loop for .*, in native code/);
  running.child.stdin.end('x');
  await running.until('stderr', /at ask \(main.js:2\)\ngyre: the loop was blocked for .* in all/);
});

for (const [chain, line, counts] of [
  ['ticks', 'function again() { process.nextTick(again); }', '[1-9]\\d* ticks and 0'],
  ['microtasks', 'function again() { queueMicrotask(again); }', '0 ticks and [1-9]\\d*'],
  ['awaits', 'async function again() { for (;;) await 0; }', '0 ticks and [1-9]\\d*'],
]) {
  test(`an endless chain of ${chain} is reported`, () => expectReport([line, 'again();'],
    new RegExp(`${counts} microtasks in a row have starved .*\n {4}at again \\(main.js:1\\)`)));
}

test('a phase that short callbacks keep from ending is reported', () => expectReport([
  'function render() { for (const end = Date.now() + 2; Date.now() < end;); }',
  'for (let i = 0; i < 20_000; i++) setImmediate(render);',
], /in a row have kept the check phase from ending for .*\n {4}most: \d+ x render \(main.js:1\)/));

test('a job that waits for a pool thread is reported with those that hold them', () => (
  expectReport([
    "process.env.UV_THREADPOOL_SIZE = '1';",
    "require('fs').read(0, () => {});",
    "require('fs').stat('.', () => {});",
  ], /waiting: 1 x fs.stat at main.js:3\n {4}running: 1 x fs.read at main.js:2/)));

test('a loop that sleeps is not reported', () => {
  const { stderr, status } = program(['setTimeout(() => {}, 2500);']).run('--warn-blocked=2000');
  assert.deepEqual([status, stderr], [0, '']);
});
