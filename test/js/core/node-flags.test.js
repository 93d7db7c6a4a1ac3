'use strict';

// Node's rarer flags: each does its work, asks for what gyre does anyway, or is refused.

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const { test } = require('node:test');
const { project } = require('../project.js');
const { run } = require('../run.js');

const print = (flags, code) => run([...flags, '-p', code]).stdout.trim();

test('a flag that gyre cannot honour is refused by name, with a reason', () => {
  for (const [args, env] of [[['--permission']], [[], { NODE_OPTIONS: '--allow_fs_read=*' }]]) {
    const { status, stdout, stderr } = run([...args, '-p', '1'], { env });
    assert.deepEqual([status, stdout], [9, '']);
    assert.match(stderr, /--(permission|allow-fs-read) is not supported by gyre: it has no perm/);
  }
});

test('flags for what gyre does anyway are accepted, and the last of two opposites counts', () => {
  assert.equal(print([
    '--no-node-snapshot', '--experimental-websocket', '--experimental-test-snapshots',
    '--experimental-repl-await', '--http-parser=llhttp', '--v8-pool-size=2', '--no-permission',
    '--use-largepages=off', '--no-deprecation', '--deprecation', '--warnings', '--no-warnings',
  ], '`${process.noDeprecation} ${process.noProcessWarnings}`'), 'undefined true');
  assert.match(run(['--no-title']).stderr, /invalid negation/);
});

test('flags add and remove globals and modules', () => {
  assert.equal(print([
    '--experimental-eventsource', '--no-experimental-websocket', '--no-experimental-sqlite',
    '--no-experimental-global-navigator',
  ], `[EventSource.name, typeof WebSocket, typeof navigator,
    require('module').isBuiltin('node:sqlite')].join()`), 'EventSource,undefined,undefined,false');
});

test('--disable-proto reaches every context', () => {
  const code = '[typeof {}.__proto__, vm.runInNewContext("typeof {}.__proto__")].join()';
  assert.equal(print(['--disable-proto=delete'], code), 'undefined,undefined');
  assert.match(run(['--disable-proto=throw', '-e', '({}).__proto__']).stderr, /ERR_PROTO_ACCESS/);
});

test('--max-old-space-size-percentage sets the heap limit', () => {
  const limit = (percent) =>
    print([`--max-old-space-size-percentage=${percent}`], 'v8.getHeapStatistics().heap_size_limit');
  const memory = Math.min(os.totalmem(), process.constrainedMemory() || Infinity);
  assert.ok(Math.abs(limit(30) - limit(20) - memory / 10) < 2 ** 21);
});

test('NODE_OPTIONS in an env file counts, for gyre and for V8', () => {
  const app = project({ '.env': 'NODE_OPTIONS="--no-deprecation --expose-gc"' });
  assert.equal(app.run(['--env-file=.env', '-p', '`${process.noDeprecation} ${typeof gc}`']).stdout,
    'true function\n');
});

test('reports and heap snapshots are written on a signal and on an exception', () => {
  const app = project({
    'main.js': `setInterval(() => {}, 1000);
      process.on('SIGUSR2', () => { throw new Error('after the signal'); });
      process.kill(process.pid, 'SIGUSR2');`,
  });
  app.run([
    '--report-on-signal', '--report-uncaught-exception', '--heapsnapshot-signal=SIGUSR2', 'main.js',
  ]);
  const [snapshot, , ...reports] = fs.readdirSync(app.dir).sort();
  assert.match(snapshot, /\.heapsnapshot$/);
  assert.deepEqual(reports.map((name) => app.require(`./${name}`).header.trigger),
    ['Signal', 'Exception']);
});

test('--trace-sync-io names synchronous work after the entry script, and only that', () => {
  const { stderr } = run(['--trace-sync-io', '-e',
    'fs.statSync("."); setTimeout(function later() { fs.statSync("."); fs.stat(".", () => {}) })']);
  assert.equal(stderr.match(/WARNING: Detected use of sync API/g).length, 1);
  assert.match(stderr, /at later \(\[eval\]:1/);
});

test("Node's tracing flags write the loop's trace, and name a category that it lacks", () => {
  const { dir } = project();
  const { stderr, pid } = run(['--trace-event-categories=node,v8',
    `--trace-event-file-pattern=\${pid}-\${rotation}`, '-e', 'setTimeout(function tick() {})',
  ], { cwd: dir });
  const { traceEvents } = JSON.parse(fs.readFileSync(`${dir}/${pid}-1`, 'utf8'));
  assert.ok(traceEvents.some(({ name }) => name === 'tick'));
  assert.match(stderr, /^gyre: .* nothing of v8\n$/);
});

test('--track-heap-objects puts the places of allocations in a heap snapshot', () => {
  const code = '(function make() { globalThis.kept = [{}]; })();' +
    'JSON.parse(fs.readFileSync(v8.writeHeapSnapshot())).trace_function_infos.length > 0';
  assert.equal(run(['--track-heap-objects', '-p', code], { cwd: project().dir }).stdout, 'true\n');
});

test("a worker's NODE_OPTIONS may hold the flags of V8's that a process's may", () => {
  const start = (flag) => run(['-e',
    `new worker_threads.Worker('', { eval: true, env: { NODE_OPTIONS: '${flag}' } })`]);
  assert.equal(start('--max_old_space_size=4096 --expose-gc').status, 0);
  assert.match(start('--trace-gc').stderr, /ERR_WORKER_INVALID_EXEC_ARGV/);
});
