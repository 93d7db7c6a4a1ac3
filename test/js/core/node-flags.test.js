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
