'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const { test } = require('node:test');

const kernel = (name) => fs.readFileSync(`/proc/sys/kernel/${name}`, 'utf8').trim();

test('names match the kernel\'s', () => {
  assert.deepEqual([os.type(), os.release(), `${os.hostname}`],
    [kernel('ostype'), kernel('osrelease'), kernel('hostname')]);
});

test('memory and processors are counted', () => {
  assert.ok(os.freemem() > 0 && os.freemem() <= os.totalmem());
  assert.ok(os.availableParallelism() >= 1);
  assert.deepEqual(Object.keys(os.cpus()[0].times), ['user', 'nice', 'sys', 'idle', 'irq']);
});

test('tmpdir follows the environment', () => {
  process.env.TMPDIR = '/some/where/';
  assert.equal(os.tmpdir(), '/some/where');
});

test('the loopback interface is described', () => {
  const loopback = Object.values(os.networkInterfaces()).flat()
    .find(({ address }) => address === '127.0.0.1');
  assert.deepEqual(
    [loopback.cidr, loopback.family, loopback.internal],
    ['127.0.0.1/8', 'IPv4', true],
  );
});

test('the priority can be lowered, and a missing process is a system error', () => {
  os.setPriority(os.constants.priority.PRIORITY_LOW);
  assert.equal(os.getPriority(), 19);
  assert.throws(() => os.getPriority(-1), { code: 'ERR_SYSTEM_ERROR' });
});

test('constants have the system\'s values', () => {
  assert.deepEqual([os.constants.signals.SIGKILL, os.constants.errno.ENOENT], [9, 2]);
});
