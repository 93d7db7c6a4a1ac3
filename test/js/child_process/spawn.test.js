'use strict';

const assert = require('node:assert/strict');
const { exec, execFile, execFileSync, execSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { folder } = require('../folder.js');
const { failure, readAll } = require('../loopback.js');

test('a child reads its input and writes both outputs', async () => {
  const child = spawn('sh', ['-c', 'cat; echo oops >&2; exit 3']);
  child.stdin.end('ünïcode');
  assert.deepEqual(
    await Promise.all([readAll(child.stdout), readAll(child.stderr), once(child, 'close')]),
    ['ünïcode', 'oops\n', [3, null]]);
});

test('spawn is a tick, and close comes last', async () => {
  const child = spawn('echo');
  const order = [];
  for (const name of ['spawn', 'exit']) child.on(name, () => order.push(name));
  child.stdout.resume().on('close', () => order.push('output'));
  process.nextTick(() => order.push('tick'));
  await once(child, 'close');
  assert.deepEqual(order.slice(0, 2), ['spawn', 'tick']);
  assert.deepEqual(order.slice(2).sort(), ['exit', 'output']);
});

test('arguments, directory and environment reach the child as they are', async (t) => {
  const cwd = folder(t, { 'odd $dir/': '' })('odd $dir');
  const { stdout } = await promisify(execFile)('/bin/sh',
    ['-c', 'echo "$PWD|$A|$HOME|$0"', '$(x) *'], { cwd, env: { A: 'ä b' } });
  assert.equal(stdout, `${cwd}|ä b||$(x) *\n`);
});

test('a missing program is an error event that names it', async () => {
  const { message, spawnargs } = await failure(spawn('/no/such', ['a']));
  assert.deepEqual([message, spawnargs], ['spawn /no/such ENOENT', ['a']]);
  assert.equal(spawnSync('/no/such').error.code, 'ENOENT');
});

test('one child feeds another', async () => {
  const source = spawn('echo', ['piped']);
  const sink = spawn('cat', { stdio: [source.stdout, 'pipe', 'inherit'] });
  assert.equal(await readAll(sink.stdout), 'piped\n');
});

test('descriptors past the third can be pipes', async () => {
  const child = spawn('sh', ['-c', 'echo extra >&3'], { stdio: [null, null, null, 'pipe'] });
  assert.equal(await readAll(child.stdio[3]), 'extra\n');
});

test('kill, a timeout and an abort each end the child', async () => {
  const killed = spawn('cat');
  killed.kill('SIGKILL');
  assert.deepEqual(await once(killed, 'exit'), [null, 'SIGKILL']);
  assert.deepEqual(await once(spawn('cat', { timeout: 1 }), 'exit'), [null, 'SIGTERM']);
  assert.equal((await failure(spawn('cat', { signal: AbortSignal.abort() }))).name, 'AbortError');
});

test('exec fails with the status and the output', async () => {
  await assert.rejects(promisify(exec)('echo out; echo err >&2; exit 2'),
    { code: 2, stdout: 'out\n', stderr: 'err\n', message: /^Command failed: echo out/ });
});

test('maxBuffer bounds the output', async () => {
  await assert.rejects(promisify(execFile)('yes', { maxBuffer: 4 }),
    { code: 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', stdout: 'y\ny\n' });
  assert.equal(spawnSync('yes', { maxBuffer: 4 }).error.code, 'ENOBUFS');
});

test('a synchronous run passes more than a pipe holds', () => {
  const input = 'abc'.repeat(300_000);
  assert.ok(execFileSync('cat', { input, encoding: 'utf8' }) === input);
});

test('a synchronous run reports failure and timeout', () => {
  assert.throws(() => execSync('exit 7'), { status: 7 });
  const { error, signal } = spawnSync('sleep', ['60'], { timeout: 1 });
  assert.deepEqual([error.code, signal], ['ETIMEDOUT', 'SIGTERM']);
});

test('wrong arguments get coded errors', () => {
  assert.throws(() => spawn('a\0b'), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => spawn('cat', { stdio: 'none' }), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => spawn('cat', { killSignal: 'SIGNONE' }), { code: 'ERR_UNKNOWN_SIGNAL' });
});
