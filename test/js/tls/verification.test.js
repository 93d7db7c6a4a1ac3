'use strict';

const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const tls = require('node:tls');
const { promisify } = require('node:util');
const { failure, listen, readAll } = require('../loopback.js');
const { LOOPBACK_NAMES, authority, folder, issue, localhost, openssl } =
  require('./certificates.js');

const ca = authority.cert;
const greet = (socket) => socket.on('error', () => {}).end('hello');
const serve = (t, options) => listen(t, tls.createServer(options, greet));

const REFUSED = {
  CERT_HAS_EXPIRED: issue('localhost', { issuer: authority, names: LOOPBACK_NAMES, expired: true }),
  DEPTH_ZERO_SELF_SIGNED_CERT: issue('localhost', { names: LOOPBACK_NAMES }),
  ERR_TLS_CERT_ALTNAME_INVALID: issue('localhost', { issuer: authority, names: 'DNS:other.test' }),
};

for (const [code, identity] of Object.entries(REFUSED)) {
  test(`a client refuses ${code}, and sends nothing that was written`, async (t) => {
    let received = '';
    const server = tls.createServer(identity, (socket) => {
      socket.on('error', () => {}).on('data', (chunk) => (received += chunk));
    });
    const closed = once(server, 'connection').then(([socket]) =>
      new Promise((resolve) => socket.on('close', resolve)));
    const socket = tls.connect({ ...await listen(t, server), ca }, assert.fail);
    socket.write('secret');
    assert.equal((await failure(socket)).code, code);
    await closed;
    assert.equal(received, '');
  });

  test(`rejectUnauthorized: false reports ${code} and goes on`, async (t) => {
    const socket = tls.connect({ ...await serve(t, identity), ca, rejectUnauthorized: false });
    assert.equal(await readAll(socket), 'hello');
    assert.deepEqual([socket.authorized, socket.authorizationError], [false, code]);
  });
}

test('only false turns verification off', async (t) => {
  const place = await serve(t, localhost);
  for (const rejectUnauthorized of [undefined, null, 0, '']) {
    const error = await failure(tls.connect({ ...place, rejectUnauthorized }));
    assert.equal(error.code, 'UNABLE_TO_VERIFY_LEAF_SIGNATURE');
  }
});

test('a chain leads through an intermediate to the authority', async (t) => {
  const middle = issue('Middle', { issuer: authority, isAuthority: true });
  const leaf = issue('localhost', { issuer: middle, names: LOOPBACK_NAMES, rsa: true });
  const place = await serve(t, { key: leaf.key, cert: leaf.cert + middle.cert });
  const socket = tls.connect({ ...place, ca }).resume();
  await once(socket, 'secureConnect');
  const peer = socket.getPeerCertificate(true);
  const root = peer.issuerCertificate.issuerCertificate;
  assert.deepEqual({ ...peer.subject }, { O: 'Tests', CN: 'localhost' });
  assert.equal(peer.subjectaltname,
    'DNS:localhost, IP Address:127.0.0.1, IP Address:0:0:0:0:0:0:0:1');
  assert.deepEqual([peer.bits, peer.exponent, peer.ca], [2048, '0x10001', false]);
  assert.equal(peer.valid_from, 'Jan  1 00:00:00 2020 GMT');
  const printed = openssl('x509', '-in', leaf.certFile, '-noout', '-serial', '-fingerprint');
  assert.deepEqual(`${printed}`.match(/(?<==).*/g), [peer.serialNumber, peer.fingerprint]);
  assert.deepEqual([root.subject.CN, root.nistCurve, root.ca], ['Test authority', 'P-256', true]);
  assert.equal(root.issuerCertificate, root);
});

test('a certificate that is not an authority cannot vouch for another', async (t) => {
  const leaf = issue('localhost', { issuer: localhost, names: LOOPBACK_NAMES });
  const place = await serve(t, { key: leaf.key, cert: leaf.cert + localhost.cert });
  assert.match((await failure(tls.connect({ ...place, ca }))).code, /^INVALID_(CA|PURPOSE)$/);
});

test('a revoked certificate is refused', async (t) => {
  const [database, config] = ['index', 'config'].map((name) => path.join(folder, name));
  fs.writeFileSync(database, '');
  fs.writeFileSync(config,
    `[ca]\ndefault_ca=own\n[own]\ndatabase=${database}\ndefault_md=sha256\n`);
  const asAuthority = ['ca', '-config', config, '-cert', authority.certFile, '-keyfile',
    authority.keyFile];
  openssl(...asAuthority, '-revoke', localhost.certFile);
  const crl = openssl(...asAuthority, '-gencrl', '-crldays', '1');
  const error = await failure(tls.connect({ ...await serve(t, localhost), ca, crl }));
  assert.equal(error.code, 'CERT_REVOKED');
});

test('a resumed session is still checked against the host', async (t) => {
  const place = await serve(t, localhost);
  const [session] = await once(tls.connect({ ...place, ca }).resume(), 'session');
  const error = await failure(tls.connect({ ...place, ca, session, servername: 'other.test' }));
  assert.equal(error.code, 'ERR_TLS_CERT_ALTNAME_INVALID');
});

test('checkServerIdentity replaces the check of the name', async (t) => {
  const place = await serve(t, localhost);
  const checkServerIdentity = (host, cert) => new Error(`${host} ${cert.subject.CN}`);
  const error = await failure(tls.connect({ ...place, ca, checkServerIdentity }));
  assert.equal(error.message, '127.0.0.1 localhost');
});

test('names match by the rules for wildcards', () => {
  const fits = (host, subjectaltname, CN) =>
    tls.checkServerIdentity(host, { subjectaltname, subject: { CN } }) === undefined;
  assert.ok(fits('A.b.test.', 'DNS:x.test, DNS:*.B.test'));
  assert.ok(fits('api1.b.test', 'DNS:api*.b.test'));
  assert.ok(fits('a.test', undefined, 'a.test'));
  assert.ok(!fits('a.test', 'DNS:b.test', 'a.test'));
  assert.ok(!fits('b.test', 'DNS:*.b.test'));
  assert.ok(!fits('x.a.b.test', 'DNS:*.b.test'));
  assert.ok(!fits('a.test', 'DNS:*.test'));
  assert.ok(!fits('aba.b.test', 'DNS:ab*ba.b.test'));
  assert.ok(!fits('127.0.0.1', 'DNS:127.0.0.1', '127.0.0.1'));
});

test('a name with a comma in it does not pass for two', async (t) => {
  const text = Buffer.from('other.test, DNS:localhost');
  const der = Buffer.of(0x30, text.length + 2, 0x82, text.length, ...text);
  const names = `DER:${der.toString('hex')}`;
  const place = await serve(t, issue('localhost', { issuer: authority, names }));
  const error = await failure(tls.connect({ ...place, ca, servername: 'localhost' }));
  assert.equal(error.cert.subjectaltname, 'DNS:"other.test\\u002c DNS:localhost"');
});

test('a server verifies its clients when it asks for certificates', async (t) => {
  const server = tls.createServer({ ...localhost, ca, requestCert: true }, (socket) => {
    socket.end(`${socket.authorized} ${socket.getPeerCertificate().subject.CN}`);
  });
  const place = { ...await listen(t, server), ca };
  const member = issue('member', { issuer: authority });
  assert.equal(await readAll(tls.connect({ ...place, ...member })), 'true member');
  tls.connect(place).on('error', () => {});
  const { code } = await failure(server, 'tlsClientError');
  assert.equal(code, 'ERR_SSL_PEER_DID_NOT_RETURN_A_CERTIFICATE');
  tls.connect({ ...place, ...issue('stranger') }).on('error', () => {});
  const [, refused] = await once(server, 'tlsClientError');
  assert.equal(refused.authorizationError, 'DEPTH_ZERO_SELF_SIGNED_CERT');
});

/** What a new process with only these variables makes of the server. */
function connectWith(env, { port }) {
  const program = `require('tls').connect(${port}, '127.0.0.1')
    .on('data', (data) => console.log(String(data))).on('error', (e) => console.log(e.code))`;
  return promisify(execFile)(process.execPath, ['-e', program], { env });
}

test('the environment chooses the default authorities', async (t) => {
  const place = await serve(t, localhost);
  const saved = path.join(folder, 'saved on windows.pem');
  fs.writeFileSync(saved, `\ufeff${ca.replaceAll('\n', '\r\n')}`);
  const quiet = (stdout) => ({ stdout, stderr: '' });
  assert.deepEqual(await connectWith({}, place), quiet('UNABLE_TO_VERIFY_LEAF_SIGNATURE\n'));
  assert.deepEqual(await connectWith({ NODE_EXTRA_CA_CERTS: saved }, place), quiet('hello\n'));
  assert.deepEqual(await connectWith({ SSL_CERT_FILE: saved }, place), quiet('hello\n'));
});

test('an unreadable file of extra authorities is a warning that names it', async (t) => {
  const place = await serve(t, localhost);
  const { stderr } = await connectWith({ NODE_EXTRA_CA_CERTS: '/absent' }, place);
  assert.match(stderr, /Ignoring extra certs from `\/absent`, load failed: .*no such file/i);
});

test('an empty environment trusts the authorities of the machine', async () => {
  const program = 'require("tls").getCACertificates().length';
  const { stdout } = await promisify(execFile)(process.execPath, ['-p', program], { env: {} });
  assert.ok(Number(stdout) > 20, stdout);
});

test('setDefaultCACertificates replaces the defaults', async (t) => {
  tls.setDefaultCACertificates([Buffer.from(ca)]);
  t.after(() => tls.setDefaultCACertificates([]));
  assert.deepEqual(tls.getCACertificates().map((pem) => pem.trim()), [ca.trim()]);
  assert.equal(await readAll(tls.connect(await serve(t, localhost))), 'hello');
});
