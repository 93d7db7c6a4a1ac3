'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { program } = require('./fixture.js');

/** The report on a program that signals itself, less what differs between runs. */
function reportOn(...lines) {
  const stop = "function stop() { process.kill(process.pid, 'SIGINT'); }";
  const { stderr, signal } = program([...lines, stop]).run('--why-alive');
  assert.equal(signal, 'SIGINT', stderr);
  return stderr.replace(/ \((the first )?(made|last used) .* ago\)/g, '')
    .replace(/(process|port) \d+/g, '$1 N')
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
    '    at main.js:3',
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

test('SIGTERM is answered too', () => {
  const { stderr, signal } =
    program(['setTimeout(() => {}, 5000);', 'process.kill(process.pid);']).run('--why-alive');
  assert.equal(signal, 'SIGTERM');
  assert.match(stderr, /1 thing:\n {2}setTimeout 5000 ms/);
});

test('a reused socket is blamed on the request that has it now', () => {
  const report = reportOn(
    "const http = require('http');",
    'const innocent = (url) => new Promise((r) => http.get(url, (x) => x.resume().on("end", r)));',
    'function guilty(url) { return new Promise((r) => http.get(url, r)); }',
    "const server = http.createServer((q, s) => s.end('x')).listen(0, '127.0.0.1', async () => {",
    '  await innocent(`http://127.0.0.1:${server.address().port}/a`);',
    '  await new Promise(setImmediate);',
    '  if ((await guilty(`http://127.0.0.1:${server.address().port}/b`)).req.reusedSocket) stop();',
    '});',
  ).join('\n');
  assert.match(report, /socket to 127.0.0.1 port N, for GET \/b\n.*main.js:3\n {4}at guilty/);
  assert.doesNotMatch(report, /innocent/);
});

test('a pipe is named for its child, which is said to have exited', () => {
  const report = reportOn(
    "require('child_process').spawn('sh', ['-c', 'cat <&3 & exit'],",
    "  { stdio: [0, 'pipe', 2, 'pipe'] }).on('exit', stop);",
  ).join('\n');
  assert.match(report, /pipe, the stdout of process N \(sh -c cat <&3 & exit\), which has exited/);
});

test('an await that has long been pending is listed, unlike a then or a recent one', () => {
  const { stderr } = program([
    'const never = new Promise(() => {});',
    '(async function stuck() { await never; })();',
    'never.then(() => {}).then(() => {});',
    '(async function patient() {',
    "  for (let i = 0; i < 9; i++) await require('timers/promises').setTimeout(500);",
    '})();',
    'setTimeout(() => process.kill(process.pid), 2200);',
  ]).run('--why-alive', '--virtual-time');
  assert.equal(stderr.split('waiting at:\n')[1],
    '  await (began 2200 ms ago)\n    at stuck (main.js:2)\n    at main.js:2\n');
});
