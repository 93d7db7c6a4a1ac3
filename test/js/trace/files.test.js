'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { callbacksIn, program } = require('./fixture.js');

const names = (events) => callbacksIn(events).map(({ name }) => name);

test('the JSON file carries its format and version', () => {
  const traced = program(['']);
  traced.run('--trace-loop=t.json');
  assert.partialDeepStrictEqual(JSON.parse(traced.read('t.json')),
    { format: 'gyre-trace', version: 1 });
});

test('a flow leads from the cause, through the pool thread, to the effect', () => {
  const traced = program(["require('fs').stat('.', function statted() {});"]);
  traced.run('--trace-loop=t.json');
  const events = traced.events();
  const tracks = new Map(events.filter(({ name }) => name === 'thread_name')
    .map(({ tid, args }) => [tid, args.name]));
  const touched = events.filter(({ cat }) => cat === 'cause').map((flow) => {
    const slice = events.find(({ ph, cat, tid, ts, dur }) => ph === 'X' && tid === flow.tid &&
      cat !== 'phase' && cat !== 'sleep' && ts <= flow.ts && flow.ts <= ts + dur);
    return [flow.ph, flow.id, tracks.get(flow.tid), slice.name];
  });
  assert.deepEqual(touched, [
    ['s', 1, 'event loop', 'main.js'],
    ['t', 1, 'pool thread 1', 'fs.stat .'],
    ['f', 1, 'event loop', 'statted'],
  ]);
});

for (const [way, statement, ending] of [
  ['process.exit', 'process.exit(3)', { status: 3, name: 'exit code 3' }],
  ['an uncaught error', 'throw new Error()', { status: 1, name: 'exit code 1' }],
  ['a signal to itself', 'process.kill(process.pid)', { signal: 'SIGTERM', name: 'SIGTERM' }],
]) {
  test(`the trace is whole after ${way}`, () => {
    const traced = program([`setImmediate(function last() { ${statement}; console.log(1); });`]);
    const result = traced.run('--trace-loop=t.json');
    assert.partialDeepStrictEqual({ ...result, name: traced.events().at(-1).name }, ending);
    assert.equal(result.stdout, '');
    assert.ok(names(traced.events()).includes('last'));
  });
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  for (const [state, statement] of [
    ['asleep', 'setInterval(() => {}, 1e6)'],
    ['stuck', 'for (;;);'],
    ['busy', '(function again() { process.nextTick(again); })()'],
  ]) {
    test(`the trace is whole after ${signal} while the program is ${state}`, async () => {
      const traced = program([`setImmediate(function last() { console.log(1); ${statement} });`]);
      const running = traced.start('--trace-loop=t.json');
      await running.until('stdout', /1/);
      assert.equal(await running.kill(signal), signal);
      assert.equal(traced.events().at(-1).name, signal);
      assert.ok(names(traced.events()).includes('last'));
    });
  }
}

test('a listener still gets its signal, and the trace is whole if it raises it again', () => {
  const traced = program([
    'const alive = setInterval(() => {}, 1e6);',
    "process.once('SIGINT', function caught() { process.kill(process.pid, 'SIGINT'); });",
    "process.kill(process.pid, 'SIGINT');",
  ]);
  assert.equal(traced.run('--trace-loop=t.json').signal, 'SIGINT');
  assert.ok(names(traced.events()).includes("caught on 'SIGINT'"));
});

test('the trace streams, and what SIGKILL leaves is valid', () => {
  const traced = program([
    'for (let i = 0; i < 2000; i++) process.nextTick(function tick() {});',
    "setImmediate(() => process.kill(process.pid, 'SIGKILL'));",
  ]);
  assert.equal(traced.run('--trace-loop=t.json').signal, 'SIGKILL');
  assert.ok(names(traced.events()).length > 1000);
});

test('a full disk ends the trace, which stays valid, and not the program', () => {
  const traced = program([
    'for (let i = 0; i < 2000; i++) process.nextTick(() => {});',
    "setImmediate(() => console.log('done'));",
  ]);
  const { stdout, stderr } = spawnSync('sh',
    ['-c', 'ulimit -f 300; exec "$0" --trace-loop=t.json main.js', process.execPath],
    { cwd: traced.cwd, encoding: 'utf8' });
  assert.equal(stdout, 'done\n');
  assert.equal(stderr, 'gyre: cannot write t.json: File too large; the trace ends here\n');
  assert.ok(names(traced.events()).length > 100);
});

test('a process that finds the file in use, and is not of that tree, writes one of its own', () => {
  const traced = program([
    'if (process.send) setImmediate(function inChild() {});',
    "else console.log(require('child_process').fork(__filename, { env: {} }).pid);",
  ]);
  const pid = traced.run('--trace-loop=t.json').stdout.trim();
  assert.ok(names(traced.events(`t.${pid}.json`)).includes('inChild'));
  assert.ok(!names(traced.events()).includes('inChild'));
});

test('quotes and backslashes in names survive', () => {
  const name = '"\\\n</script>\u00e9';
  const traced = program([`setImmediate(Object.values({ ${JSON.stringify(name)}() {} })[0]);`]);
  traced.run('--trace-loop=t.json');
  assert.equal(names(traced.events())[1], name);
});

for (const [flag, message] of [
  ['--trace-loop=absent/t.json', /cannot write absent\/t.json: No such file or directory/],
  ['--trace-loop=folder.html', /cannot write folder.html: Is a directory/],
  ['--trace-loop=main.js', /ends in .json or .html, not main.js/],
  ['--trace-internals', /--trace-internals needs --trace-loop/],
  ['--trace-on-signal', /--trace-on-signal needs --trace-loop/],
  ['--warn-blocked=soon', /whole number of milliseconds above 0, not soon/],
  ['--warn-blocked=0', /whole number of milliseconds above 0, not 0/],
]) {
  test(`${flag} is refused before the program starts`, () => {
    const refused = program(['console.log(1)']);
    fs.mkdirSync(path.join(refused.cwd, 'folder.html'));
    const { status, stdout, stderr } = refused.run(flag);
    assert.deepEqual([status, stdout], [9, '']);
    assert.match(stderr, message);
    assert.equal(refused.read('main.js'), 'console.log(1)');
  });
}
