'use strict';

// What each side may learn, and agree to, before and after it has judged the other.

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const path = require('node:path');
const { test } = require('node:test');
const tls = require('node:tls');
const { failure, listen, readAll } = require('../loopback.js');
const { LOOPBACK_NAMES, authority, folder, issue, localhost } = require('./certificates.js');

const ca = authority.cert;
const alice = issue('alice', { issuer: authority });
const stranger = issue('localhost', { names: LOOPBACK_NAMES });
const OLDER = { maxVersion: 'TLSv1.2' };

/** Makes one connection, and tells how it ended for each side: a code, or whom it accepted. */
async function meet(t, serverOptions, clientOptions, onSecure = () => {}) {
  const server = tls.createServer({ ...localhost, ...serverOptions });
  const served = new Promise((resolve) => {
    server.on('tlsClientError', ({ code }) => resolve(code)).on('secureConnection', (socket) => {
      resolve(socket.getPeerCertificate().subject?.CN ?? 'nobody');
      socket.on('error', () => {}).end();
    });
  });
  const place = await listen(t, server);
  const client = tls.connect({ ...place, servername: 'localhost', ca, ...clientOptions }).resume();
  const asked = new Promise((resolve) => {
    client.on('error', ({ code }) => resolve(code)).on('secureConnect', () => {
      resolve(client.getCipher().name);
      onSecure(client);
    });
  });
  return { server: await served, client: await asked };
}

/** Resolves to both ends of a TLS 1.2 connection. */
async function pair(t, serverOptions, clientOptions) {
  const server = tls.createServer({ ...localhost, ...OLDER, ...serverOptions });
  const client = tls.connect({ ...await listen(t, server), ca, ...clientOptions });
  const [[accepted]] =
    await Promise.all([once(server, 'secureConnection'), once(client, 'secureConnect')]);
  t.after(() => [client, accepted].forEach((socket) => socket.destroy()));
  return [client, accepted];
}

const renegotiate = (socket, options = {}) =>
  new Promise((resolve) => socket.renegotiate(options, resolve));

test('a server that is refused never sees the certificate of the client', async (t) => {
  const curious = { requestCert: true, rejectUnauthorized: false };
  assert.equal((await meet(t, curious, alice)).server, 'alice');
  assert.deepEqual(await meet(t, { ...curious, ...stranger }, alice),
    { server: 'ECONNRESET', client: 'DEPTH_ZERO_SELF_SIGNED_CERT' });
  assert.deepEqual(await meet(t, curious, { ...alice, servername: 'other.test' }),
    { server: 'ECONNRESET', client: 'ERR_TLS_CERT_ALTNAME_INVALID' });
  const byListener = await meet(t, curious, alice, (client) => client.destroy());
  assert.equal(byListener.server, 'ECONNRESET');
});

test('a TLS 1.2 client that is refused never thinks itself connected', async (t) => {
  assert.deepEqual(await meet(t, { ...OLDER, ca, requestCert: true }, stranger),
    { server: 'ECONNRESET', client: 'ECONNRESET' });
});

test('a context from SNI leaves what the server may negotiate as it was', async (t) => {
  const SNICallback = (_name, done) => done(null, tls.createSecureContext(localhost));
  const LIMITS = [
    [{ ciphers: 'ECDHE-ECDSA-AES256-GCM-SHA384' }, { ...OLDER, ciphers: 'ECDHE-ECDSA-AES128-SHA' }],
    [{ ciphers: 'TLS_AES_256_GCM_SHA384' }, { ciphers: 'TLS_AES_128_GCM_SHA256' }],
    [{ sigalgs: 'ed25519' }, {}],
    [{ ecdhCurve: 'P-384' }, { ecdhCurve: 'P-256' }],
    [{ minVersion: 'TLSv1.3' }, OLDER],
  ];
  for (const [limit, offer] of LIMITS) {
    assert.equal((await meet(t, { SNICallback }, offer)).server, 'nobody');
    assert.match((await meet(t, { SNICallback, ...limit }, offer)).client, /^ERR_SSL_.*ALERT/);
  }
});

test('a context from SNI may bring only authorities', async (t) => {
  const SNICallback = (_name, done) => done(null, tls.createSecureContext({ ca }));
  assert.equal((await meet(t, { requestCert: true }, alice)).server, 'ECONNRESET');
  assert.equal((await meet(t, { requestCert: true, SNICallback }, alice)).server, 'alice');
});

test('a callback that throws fails only its connection', async (t) => {
  const fail = () => {
    throw Object.assign(new Error('no'), { code: 'THROWN' });
  };
  for (const name of ['SNICallback', 'ALPNCallback']) {
    assert.equal((await meet(t, { [name]: fail }, { ALPNProtocols: ['h2'] })).server, 'THROWN');
  }
});

test('options that are undefined take their defaults', async (t) => {
  const ciphers = 'ECDHE-ECDSA-AES128-SHA:ECDHE-ECDSA-AES128-GCM-SHA256';
  const chosen = async (honorCipherOrder) =>
    (await meet(t, { ...OLDER, honorCipherOrder }, { ciphers })).client;
  assert.equal(await chosen(undefined), 'ECDHE-ECDSA-AES128-GCM-SHA256');
  assert.equal(await chosen(false), 'ECDHE-ECDSA-AES128-SHA');
});

test('a list of TLS 1.3 suites allows no older cipher', async (t) => {
  const { client } = await meet(t, {}, { ...OLDER, ciphers: 'TLS_AES_128_GCM_SHA256' });
  assert.equal(client, 'ERR_SSL_NO_CIPHERS_AVAILABLE');
});

test('an authority may have any of the PEM labels', async (t) => {
  for (const label of ['X509 CERTIFICATE', 'TRUSTED CERTIFICATE']) {
    assert.equal((await meet(t, {}, { ca: ca.replaceAll('CERTIFICATE', label) })).server, 'nobody');
  }
});

test('a reset during the handshake is reported once', async (t) => {
  const codes = [];
  const server = tls.createServer(localhost).on('tlsClientError', ({ code }) => codes.push(code));
  const client = net.connect(await listen(t, server));
  const closed = new Promise((resolve) => {
    server.on('tlsClientError', (_error, socket) => socket.on('close', resolve));
  });
  await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  client.resetAndDestroy();
  await closed;
  assert.deepEqual(codes, ['ECONNRESET']);
});

test('a request to a server without TLS fails with EPROTO', async (t) => {
  const error = await failure(https.get(await listen(t, http.createServer())));
  assert.deepEqual([error.code, error.syscall], ['EPROTO', 'write']);
});

for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  test(`${maxVersion} agrees on a pre-shared key`, async (t) => {
    const psk = Buffer.alloc(32, 1);
    const shared = { maxVersion, ciphers: 'PSK+HIGH', key: undefined, cert: undefined };
    const server = { ...shared, pskCallback: (_socket, name) => (name === 'alice' ? psk : null) };
    const client = (answer) => ({ ...shared, checkServerIdentity() {}, pskCallback: () => answer });
    assert.equal((await meet(t, server, client({ psk, identity: 'alice' }))).server, 'nobody');
    assert.match((await meet(t, server, client({ psk, identity: 'bob' }))).client, /ALERT/);
    const wrong = { psk: Buffer.alloc(32), identity: 'alice' };
    assert.match((await meet(t, server, client(wrong))).client, /ALERT/);
    assert.equal((await meet(t, server, client('key'))).client, 'ERR_INVALID_ARG_TYPE');
  });
}

test('offering a pre-shared key does not excuse a server that shows a certificate', async (t) => {
  const pskCallback = () => ({ psk: Buffer.alloc(32), identity: 'alice' });
  assert.equal((await meet(t, stranger, { pskCallback })).client, 'DEPTH_ZERO_SELF_SIGNED_CERT');
});

test('each record is a callback of its own, and a write ends in the check phase', async (t) => {
  const [client, accepted] = await pair(t);
  const order = [];
  client.on('data', ({ length }) => {
    order.push(length);
    queueMicrotask(() => order.push('microtask'));
  });
  accepted.setMaxSendFragment(512);
  accepted.end(Buffer.alloc(600));
  await once(client, 'end');
  assert.deepEqual(order, [512, 'microtask', 88, 'microtask']);

  const [writer] = await pair(t);
  writer.write('a');
  await new Promise(process.nextTick);
  assert.equal(writer.writableLength, 1);
});

test('each side gives the certificates as X509Certificates', async (t) => {
  const [client, accepted] = await pair(t);
  const shown = client.getPeerX509Certificate();
  assert.equal(`${shown}`, `${accepted.getX509Certificate()}`);
  assert.equal(shown.checkHost('localhost'), 'localhost');
  assert.equal(accepted.getPeerX509Certificate() ?? client.getX509Certificate(), undefined);
});

test('a server renegotiates to ask for a certificate', async (t) => {
  const [client, accepted] = await pair(t, { ca }, alice);
  assert.equal(await renegotiate(accepted, { requestCert: true }), null);
  assert.equal(accepted.authorized && accepted.getPeerCertificate().subject.CN, 'alice');
  accepted.end('welcome');
  assert.equal(await readAll(client), 'welcome');
});

test('what is written during a renegotiation arrives after it', async (t) => {
  const [client, accepted] = await pair(t);
  const done = renegotiate(client);
  client.end('later');
  assert.deepEqual(await Promise.all([done, readAll(accepted)]), [null, 'later']);
});

test('a server that changes its certificate is judged again', async (t) => {
  const [client, accepted] = await pair(t);
  accepted.on('error', () => {}).on('data', assert.fail).setKeyCert(stranger);
  client.renegotiate({}, assert.fail);
  client.write('secret');
  assert.equal((await failure(client)).code, 'DEPTH_ZERO_SELF_SIGNED_CERT');
  await new Promise((resolve) => accepted.on('close', resolve));
});

test('a server limits how often a client renegotiates', async (t) => {
  const [client, accepted] = await pair(t);
  for (let i = 0; i < tls.CLIENT_RENEG_LIMIT; i++) assert.equal(await renegotiate(client), null);
  client.on('error', () => {}).renegotiate({}, assert.fail);
  assert.equal((await failure(accepted)).code, 'ERR_TLS_SESSION_ATTACK');
});

test('a server may refuse renegotiation, and TLS 1.3 has none', async (t) => {
  const [client, accepted] = await pair(t);
  accepted.disableRenegotiation();
  client.on('error', () => {}).renegotiate({}, assert.fail);
  assert.equal((await failure(accepted)).code, 'ERR_TLS_RENEGOTIATION_DISABLED');
  const [newer] = await pair(t, { maxVersion: 'TLSv1.3' });
  assert.equal((await renegotiate(newer)).code, 'ERR_SSL_WRONG_SSL_VERSION');
});

test("only the section for Node in OpenSSL's configuration counts", () => {
  const OPENSSL_CONF = path.join(folder, 'openssl.cnf');
  const hashes = (section, ...flags) => {
    const noAlgorithms = '[o]\nproviders=p\n[p]\nbase=b\n[b]\nactivate=1\n';
    fs.writeFileSync(OPENSSL_CONF, `${section}=o\n${noAlgorithms}`);
    const args = [...flags, '-e', 'require("crypto").hash("sha1", "")'];
    return spawnSync(process.execPath, args, { env: { OPENSSL_CONF } }).status === 0;
  };
  assert.equal(hashes('openssl_conf'), true);
  assert.equal(hashes('nodejs_conf'), false);
  assert.equal(hashes('openssl_conf', '--openssl-shared-config'), false);
});
