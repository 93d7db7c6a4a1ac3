'use strict';

// Tracing a process with its workers and children.

const assert = require('node:assert/strict');
const fs = require('node:fs');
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
  assert.ok(ts > events.find(({ cat, tid: its }) => cat === 'script' && its === 1).ts);
});

test('its part of the page is whole even if the process ends first', () => {
  const traced = program([
    "const { Worker, isMainThread, parentPort } = require('worker_threads');",
    "if (isMainThread) new Worker(__filename).on('message', () => process.exit());",
    'else setTimeout(function stuck() { parentPort.postMessage(1); for (;;); });',
  ]);
  assert.equal(traced.run('--trace-loop=t.html').status, 0);
  assert.match(traced.read('t.html'), /"stuck"[^]*ended with the process/);
});

test("children share their parent's file, and a flow follows a message between them", () => {
  const traced = program([
    'if (process.send) setImmediate(function speak() { process.send(1); });',
    "else require('child_process').fork(__filename, { cwd: '/' })",
    "  .on('message', function heard() {});",
  ]);
  traced.run('--trace-loop=t.json');
  assert.deepEqual(fs.readdirSync(traced.cwd), ['main.js', 't.json']);
  const events = traced.events();
  const sliceAt = ({ pid, ts }) => events.find((slice) => slice.args?.id && slice.pid === pid &&
    slice.ts <= ts && ts < slice.ts + slice.dur);
  const end = events.find(({ cat, ph }) => cat === 'message' && ph === 'f');
  const start = events.find(({ id, ph }) => id === end.id && ph === 's');
  assert.equal(sliceAt(start).name, 'speak');
  assert.equal(sliceAt(end).args.request, 'pipe read');
  assert.notEqual(start.pid, end.pid);
  assert.ok(start.ts < end.ts);
});

test('--exec traces each gyre that its command starts, and not itself', () => {
  const traced = program(['setImmediate(function inChild() {});']);
  const command = ['--exec', 'sh', '-c', 'node "$0" & node "$0"; wait'];
  traced.run('--trace-loop=t.json', ...command);
  const slices = traced.events().filter(({ args }) => args?.id);
  assert.deepEqual(slices.map(({ name }) => name).sort(),
    ['inChild', 'inChild', 'main.js', 'main.js']);
  assert.equal(new Set(slices.map(({ pid }) => pid)).size, 2);
  const { stderr } = traced.run('--trace-loop', ...command);
  assert.equal(stderr.match(/^\[process \d+\] +#2 immediate inChild/gm).length, 2);
});

test("a child's stderr gets no trace unless it has the flag", () => {
  const { stdout } = program([
    "const { stderr } = require('child_process').spawnSync(process.execPath, ['-e', '0']);",
    'console.log(stderr.length);',
  ]).run('--trace-loop');
  assert.equal(stdout, '0\n');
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

test('--why-alive looks inside the children of --test', async () => {
  const running = program([
    "require('node:test')('leaks', () => { setInterval(function beat() {}, 5000); });",
    "process.on('SIGWINCH', () => process.exit());",
    'console.log(`pid ${process.pid}.`);',
  ]).start('--why-alive', '--test', '--test-reporter=tap');
  await running.until('stdout', /pid \d+\.[^]*ok 1/);
  running.child.kill('SIGUSR2');
  await running.until('stderr',
    /process \d+ \(main.js\) is kept alive by 1 thing:\n {2}setInterval 5000 ms, for beat/);
  process.kill(Number(/pid (\d+)/.exec(running.text.stdout)[1]), 'SIGWINCH');
});
