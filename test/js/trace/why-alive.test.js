'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { program } = require('./fixture.js');

/** The report on a program that signals itself, less what differs between runs. */
function reportOn(...lines) {
  const stop = "function stop() { process.kill(process.pid, 'SIGINT'); }";
  const { stderr, signal } = program([...lines, stop]).run('--why-alive');
  assert.equal(signal, 'SIGINT', stderr);
  return stderr.replace(/ \((the first )?made .* ago\)/g, '').replace(/(process|port) \d+/g, '$1 N')
    .split('\n').slice(0, -2);
}

test('timers, handles and requests are listed, each with where it was made', () => {
  assert.deepEqual(reportOn(
    'function start() { setInterval(function beat() {}, 5000); }',
    'start();',
    "require('net').createServer().listen(0, '127.0.0.1', () => {",
    "  require('fs').stat('main.js', () => {});",
    '  setImmediate(() => {});',
    '  stop();',
    '});',
  ), [
    'gyre: process N is kept alive by 4 things:',
    '  setInterval 5000 ms, for beat',
    '    at start (main.js:1)',
    '    at main.js:2',
    '  server on 127.0.0.1 port N',
    '    made by gyre for main.js:3',
    '  fs.stat main.js',
    '    at main.js:4',
    '  setImmediate',
    '    at main.js:5',
  ]);
});

test("what is unref'd, cleared or closed is not listed", () => {
  assert.deepEqual(reportOn(
    'setTimeout(() => {}, 5000).unref().refresh();',
    'clearTimeout(setTimeout(() => {}, 5000));',
    'setImmediate(() => {}).unref();',
    "require('fs').watch('.').unref();",
    "require('fs').watch('.').close();",
    'stop();',
  ), ['gyre: process N is kept alive by no timer, handle or request']);
});

test('things made alike are counted', () => {
  assert.deepEqual(reportOn('for (let i = 0; i < 3; i++) setTimeout(() => {}, 5000);', 'stop();'), [
    'gyre: process N is kept alive by 3 things:', '  3 x setTimeout 5000 ms', '    at main.js:1',
  ]);
});

test('SIGUSR2 lists and lets the program go on, even while it is stuck', async () => {
  const running = program([
    "require('fs').watch('.');",
    'setImmediate(function spin() { console.log(1); for (;;); });',
  ]).start('--why-alive');
  await running.until('stdout', /1/);
  running.child.kill('SIGUSR2');
  await running.until('stderr', /fs.watch.*\n {4}at main.js:1\n.*immediate spin main.js:2/);
  assert.equal(await running.kill('SIGTERM'), 'SIGTERM');
});

test("the program's own listener still runs", () => {
  const { status, stdout, stderr } = program([
    'const timer = setTimeout(() => {}, 50000);',
    "process.on('SIGINT', () => { console.log('caught'); clearTimeout(timer); });",
    "process.kill(process.pid, 'SIGINT');",
  ]).run('--why-alive');
  assert.deepEqual([status, stdout], [0, 'caught\n']);
  assert.match(stderr, /1 thing:\n {2}setTimeout 50000 ms/);
});
