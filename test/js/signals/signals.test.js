'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { readAll } = require('../loopback.js');
const { runCode } = require('../run.js');

test('a listener gets the name and the number, from the loop', () => {
  const { stdout } = runCode(`
    const wait = setTimeout(() => {}, 60000);
    process.on('SIGTERM', (...args) => { console.log(...args); clearTimeout(wait); });
    process.kill(process.pid);
    process.nextTick(console.log, 'tick');`);
  assert.equal(stdout, 'tick\nSIGTERM 15\n');
});

test('without its last listener a signal kills again, with no exit event', () => {
  const { stdout, signal } = runCode(`
    process.on('exit', console.log).on('SIGINT', console.log).removeAllListeners('SIGINT');
    process.kill(process.pid, 'SIGINT');
    setTimeout(() => {}, 60000);`);
  assert.deepEqual([stdout, signal], ['', 'SIGINT']);
});

test('a storm of signals loses no output and does not hang', async () => {
  const child = spawn(process.execPath, ['-e', `
    let heard = 0;
    process.on('SIGUSR2', () => heard++);
    for (let i = 0; i < 100000; i++) process.kill(process.pid, 'SIGUSR2');
    process.stdout.write('x'.repeat(1 << 21));
    require('child_process').spawn('true').on('close', () => console.log(heard > 0));`]);
  assert.ok(await readAll(child.stdout) === `${'x'.repeat(1 << 21)}true\n`);
});

test('a signal is not lost behind a storm of another', async () => {
  const child = spawn(process.execPath, ['-e', `
    process.on('SIGUSR2', () => {}).on('SIGTERM', () => process.exit(5));
    for (let i = 0; i < 100000; i++) process.kill(process.pid, 'SIGUSR2');
    process.kill(process.pid, 'SIGTERM');
    setTimeout(() => {}, 60000);`]);
  assert.deepEqual(await once(child, 'exit'), [5, null]);
});

test('the exit of a child is not lost behind a storm', async () => {
  const child = spawn(process.execPath, ['-e', `
    process.on('SIGUSR2', () => {});
    for (let i = 0; i < 100000; i++) process.kill(process.pid, 'SIGUSR2');
    const { pid } = require('child_process').spawn('true').on('exit', () => process.exit(5));
    while (!require('fs').readFileSync('/proc/' + pid + '/stat', 'utf8').includes(') Z'));`]);
  assert.deepEqual(await once(child, 'exit'), [5, null]);
});

test('what cannot be done is an error that says why', () => {
  assert.throws(() => process.on('SIGKILL', () => {}), { code: 'EINVAL' });
  assert.throws(() => process.kill(process.pid, 'SIGNONE'), { code: 'ERR_UNKNOWN_SIGNAL' });
  assert.throws(() => process.kill(2 ** 31 - 1, 0), { code: 'ESRCH' });
});
