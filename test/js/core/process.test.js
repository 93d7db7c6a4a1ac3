'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { test } = require('node:test');
const { run, runProgram } = require('../run.js');

test('process.env holds strings, and children inherit it', (t) => {
  t.after(() => delete process.env.GYRE_TEST);
  process.env.GYRE_TEST = 12;
  assert.equal(process.env.GYRE_TEST, '12');
  assert.ok(Object.keys(process.env).includes('GYRE_TEST'));
  assert.equal(run(['-p', 'process.env.GYRE_TEST']).stdout, '12\n');
  assert.throws(() => { process.env[Symbol('name')] = 'x'; }, TypeError);
});

test('changing TZ changes dates', () => {
  const { stdout } = runProgram(() => {
    for (const zone of ['Asia/Tokyo', 'UTC']) {
      process.env.TZ = zone;
      console.log(new Date(0).getHours());
    }
  });
  assert.equal(stdout, '9\n0\n');
});

test('chdir moves cwd, and names both folders when it fails', () => {
  assert.equal(run(['-p', 'process.chdir("/proc"), process.cwd()']).stdout, '/proc\n');
  assert.throws(() => process.chdir('/no/such'), {
    code: 'ENOENT', syscall: 'chdir', path: process.cwd(), dest: '/no/such',
  });
});

test('exitCode takes integers only', () => {
  assert.throws(() => { process.exitCode = 'a'; }, { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => { process.exitCode = 1.5; }, { code: 'ERR_OUT_OF_RANGE' });
  assert.equal(run(['-e', 'process.exitCode = "258"']).status, 2);
});

test('hrtime subtracts an earlier reading', () => {
  const [seconds, nanoseconds] = process.hrtime([0, 999_999_999]);
  assert.ok(nanoseconds >= 0 && nanoseconds < 1e9);
  assert.ok(BigInt(seconds) * 10n ** 9n < process.hrtime.bigint());
  assert.throws(() => process.hrtime([1]), { code: 'ERR_OUT_OF_RANGE' });
});

test('memoryUsage counts buffers', () => {
  const bytes = new ArrayBuffer(256 << 20);
  const { rss, heapUsed, heapTotal, arrayBuffers } = process.memoryUsage();
  assert.ok(rss > heapUsed && heapTotal >= heapUsed);
  assert.ok(arrayBuffers >= bytes.byteLength);
});

test('a warning is printed with its code and detail, unless turned off', () => {
  const program = () => process.emitWarning('careful', { code: 'MINE', detail: 'more' });
  assert.match(runProgram(program).stderr, /^\(node:\d+\) \[MINE\] Warning: careful\nmore\n/);
  assert.equal(runProgram(program, ['--no-warnings']).stderr, '');
  assert.equal(runProgram(program, ['--disable-warning=MINE']).stderr, '');
});

test('getActiveResourcesInfo lists what keeps the loop alive', () => {
  const { stdout } = runProgram(() => {
    setTimeout(() => {}, 1);
    setTimeout(() => {}, 1).unref();
    setImmediate(() => {});
    require('node:fs').stat('/', () => {});
    console.log(process.getActiveResourcesInfo().join());
  });
  assert.equal(stdout, 'FSReqCallback,Timeout,Immediate\n');
});

test('getActiveResourcesInfo leaves out an unreferenced server', async () => {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  assert.ok(process.getActiveResourcesInfo().includes('TCPServerWrap'));
  assert.ok(!(server.unref(), process.getActiveResourcesInfo()).includes('TCPServerWrap'));
  server.close();
});

test('a report names the C library and the error', () => {
  const { header, javascriptStack, sharedObjects } = process.report.getReport(new Error('why'));
  assert.match(header.glibcVersionRuntime, /^2\.\d+/);
  assert.equal(javascriptStack.message, 'Error: why');
  assert.ok(sharedObjects.some((path) => path.includes('libc.so')));
});

test('process.binding has constants, and names what it lacks', () => {
  assert.equal(process.binding('uv').UV_ENOENT, -process.binding('constants').os.errno.ENOENT);
  assert.throws(() => process.binding('tcp_wrap'), /process\.binding\('tcp_wrap'\)/);
});

test('--trace-exit shows who called process.exit', () => {
  const { stderr } = run(['--trace-exit', '-e', 'function quit() { process.exit(2); } quit()']);
  assert.match(stderr, /WARNING: Exited the environment with code 2\n.*\n {4}at quit /);
});

test('versions names gyre and the Node that it follows', () => {
  assert.equal(`v${process.versions.node}`, process.version);
  assert.match(process.versions.gyre, /^\d+\.\d+\.\d+$/);
});

test('process.versions.modules is that of the Node release', () => {
  assert.equal(process.versions.modules, '147');
});

test('loadEnvFile takes a path, not a descriptor', () => {
  assert.throws(() => process.loadEnvFile(0), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('what loads on first use looks like a plain value, so that it can be stubbed', () => {
  for (const [owner, name] of [[globalThis, 'fetch'], [process, 'resourceUsage']]) {
    const { value, ...attributes } = Object.getOwnPropertyDescriptor(owner, name);
    assert.equal(typeof value, 'function');
    assert.deepEqual(attributes, { writable: true, enumerable: true, configurable: true });
  }
});
