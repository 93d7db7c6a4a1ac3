'use strict';

// Every question goes to a server that the test has started.

const assert = require('node:assert/strict');
const dns = require('node:dns');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { name, startNameServer, text, u16, u32 } = require('./name-server.js');

const ZONE = {
  'all.test': [
    ['A', 192, 0, 2, 1],
    ['AAAA', ...Array(15).fill(0), 1],
    ['MX', ...u16(5), ...name('mail.test')],
    ['NS', ...name('ns.test')],
    ['TXT', ...text('a'), ...text('b\xe9')],
    ['SRV', ...[1, 2, 3].flatMap(u16), ...name('srv.test')],
    ['SOA', ...name('ns.test'), ...name('admin.test'), ...[2 ** 32 - 1, 2, 3, 4, 5].flatMap(u32)],
    ['CAA', 128, ...text('issue'), ...Buffer.from('ca.test')],
  ],
  'alias.test': [['CNAME', ...name('all.test')]],
  'xn--bcher-kva.test': [['A', 192, 0, 2, 2]],
  '1.2.0.192.in-addr.arpa': [['PTR', ...name('all.test')]],
  'empty.test': [],
  'broken.test': 2,
  'silent.test': null,
};

async function resolverFor(t, options) {
  const resolver = new dns.promises.Resolver(options);
  resolver.setServers([await startNameServer(t, ZONE)]);
  return resolver;
}

test('each type of record has its shape', async (t) => {
  const resolver = await resolverFor(t);
  const expected = {
    A: ['192.0.2.1'],
    AAAA: ['::1'],
    MX: [{ exchange: 'mail.test', priority: 5, type: 'MX' }],
    NS: ['ns.test'],
    TXT: [['a', 'b\xe9']],
    SRV: [{ name: 'srv.test', port: 3, priority: 1, weight: 2, type: 'SRV' }],
    CAA: [{ critical: 128, issue: 'ca.test', type: 'CAA' }],
  };
  for (const [type, records] of Object.entries(expected)) {
    assert.deepEqual(await resolver.resolve('all.test', type), records);
  }
  assert.equal((await resolver.resolveSoa('all.test')).serial, 2 ** 32 - 1);
  assert.deepEqual(await resolver.resolveCname('alias.test'), ['all.test']);
  assert.deepEqual(await resolver.reverse('192.0.2.1'), ['all.test']);
  assert.deepEqual(
    await resolver.resolve4('b\xfccher.test', { ttl: true }), [{ address: '192.0.2.2', ttl: 60 }]);
  assert.deepEqual((await resolver.resolveAny('all.test')).map(({ type }) => type),
    ['A', 'AAAA', 'MX', 'NS', 'TXT', 'SRV', 'SOA', 'CAA']);
});

test('a failure names its cause and the host', async (t) => {
  const resolver = await resolverFor(t);
  const codes = {
    'none.test': 'ENOTFOUND', 'empty.test': 'ENODATA', 'broken.test': 'ESERVFAIL',
    'a..b': 'EBADNAME', 'all.test\0.other': 'EBADNAME', [`${'a'.repeat(64)}.test`]: 'EBADNAME',
  };
  for (const [hostname, code] of Object.entries(codes)) {
    await assert.rejects(resolver.resolve4(hostname), { code, hostname, syscall: 'queryA' });
  }
});

test('a silent server times out, unless the question is cancelled', async (t) => {
  const hasty = await resolverFor(t, { timeout: 1, tries: 1 });
  await assert.rejects(hasty.resolve4('silent.test'), { code: 'ETIMEOUT' });
  const patient = await resolverFor(t);
  const question = patient.resolve4('silent.test');
  assert.throws(() => patient.setServers([]), { code: 'ERR_DNS_SET_SERVERS_FAILED' });
  patient.cancel();
  await assert.rejects(question, { code: 'ECANCELLED' });
  assert.deepEqual(await patient.resolve4('all.test'), ['192.0.2.1']);
});

test('setServers serves both forms of the module', async (t) => {
  const server = await startNameServer(t, ZONE);
  dns.setServers([server]);
  assert.deepEqual(dns.promises.getServers(), [server]);
  assert.deepEqual(await promisify(dns.resolve6)('all.test'), ['::1']);
  assert.throws(() => dns.setServers(['localhost']), { code: 'ERR_INVALID_IP_ADDRESS' });
  assert.deepEqual(dns.getServers(), [server]);
});
