'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { program } = require('./fixture.js');

/** The worker runs its line, which is line 3. */
const withWorker = (line) => program([
  "const { Worker, isMainThread } = require('worker_threads');",
  'if (isMainThread) new Worker(__filename);',
  `else ${line}`,
]);

const TIMER = 'setTimeout(function inWorker() {});';

test("a worker's callbacks are on stderr, marked as its own", () => {
  const { stderr } = withWorker(TIMER).run('--trace-loop');
  assert.match(stderr, /^\[worker 1\] +#\d+ timer +inWorker +<- setTimeout 1 ms at main.js:3/m);
  assert.match(stderr, /^\[worker 1\] -- exit code 0 .*\n[^]*^-- exit code 0/m);
});

test("in a JSON trace it has a track of its own, on the main loop's clock", () => {
  const traced = withWorker(TIMER);
  traced.run('--trace-loop=t.json');
  const events = traced.events();
  const { tid, ts } = events.find(({ name }) => name === 'inWorker');
  const track = events.find((event) => event.name === 'thread_name' && event.tid === tid);
  assert.deepEqual([tid, track.args.name], [10_001, 'worker 1: event loop']);
  assert.ok(ts > events.find(({ cat }) => cat === 'script').ts);
});

test('it has a page of its own, which is whole even if the process ends first', () => {
  const traced = program([
    "const { Worker, isMainThread, parentPort } = require('worker_threads');",
    "if (isMainThread) new Worker(__filename).on('message', () => process.exit());",
    'else setTimeout(function stuck() { parentPort.postMessage(1); for (;;); });',
  ]);
  assert.equal(traced.run('--trace-loop=t.html').status, 0);
  assert.match(traced.read('t.worker-1.html'), /"stuck"[^]*ended with the process/);
});

test('--why-alive lists the worker, and then what holds it, even while it is stuck', async () => {
  const running = withWorker(
    "{ setInterval(function beat() {}, 5000); require('fs').writeSync(1, 'up'); for (;;); }",
  ).start('--why-alive');
  await running.until('stdout', /up/);
  assert.equal(await running.kill('SIGINT'), 'SIGINT');
  const { stderr } = running.text;
  assert.match(stderr, /process \d+ is kept alive by 1 thing:\n {2}Worker .*\n {4}at main.js:2\n/);
  assert.match(stderr, /worker 1 is kept alive by 1 thing:\n {2}setInterval 5000 ms, for beat/);
});
