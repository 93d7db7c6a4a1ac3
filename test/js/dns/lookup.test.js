'use strict';

// Only names that the machine answers by itself, so that no query leaves it.

const assert = require('node:assert/strict');
const dns = require('node:dns');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { runAlone } = require('../run.js');

const loopback = { address: '127.0.0.1', family: 4 };

test('lookup finds localhost in each form', async () => {
  assert.deepEqual({ ...await dns.promises.lookup('localhost', 4) }, loopback);
  assert.deepEqual({ ...await promisify(dns.lookup)('localhost', { family: 'IPv4' }) }, loopback);
  const [first] = await dns.promises.lookup('localhost', { all: true, order: 'ipv4first' });
  assert.deepEqual({ ...first }, loopback);
});

test('an address is its own answer, as a tick; a name waits for the pool', async () => {
  const order = [];
  const named = new Promise((resolve) => {
    dns.lookup('localhost', 4, () => resolve(order.push('name')));
  });
  dns.lookup('::1', (error, address, family) => order.push([error, address, family]));
  process.nextTick(() => order.push('tick'));
  await named;
  assert.deepEqual(order, [[null, '::1', 6], 'tick', 'name']);
});

test('a name that cannot exist is an error that names it', async () => {
  const hostname = 'a'.repeat(300);
  await assert.rejects(dns.promises.lookup(hostname), { syscall: 'getaddrinfo', hostname });
});

test('lookupService names an address', async () => {
  const { hostname } = await dns.promises.lookupService('127.0.0.1', 80);
  assert.match(hostname, /localhost/);
});

test('wrong arguments get coded errors', () => {
  assert.throws(() => dns.lookup(1, () => {}), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => dns.lookup('localhost', 5, () => {}), { code: 'ERR_INVALID_ARG_VALUE' });
  assert.throws(() => dns.lookup('localhost'), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => dns.setDefaultResultOrder('any'), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('lookups leave half of the pool to other work', () => {
  const program = () => {
    const order = [];
    for (let i = 0; i < 4; i++) require('node:dns').lookup('localhost', () => order.push('lookup'));
    require('node:fs').stat('/', () => order.push('stat'));
    process.on('exit', () => console.log(order.join()));
  };
  // Under virtual time every job takes equally long.
  const { lines } = runAlone(program, ['--virtual-time']);
  assert.deepEqual(lines, ['lookup,lookup,stat,lookup,lookup']);
});
