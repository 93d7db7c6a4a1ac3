'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const { test } = require('node:test');
const tls = require('node:tls');
const { failure, listen, readAll } = require('../loopback.js');
const { authority, issue, localhost, openssl } = require('./certificates.js');

const ca = authority.cert;
const echo = (socket) => socket.pipe(socket);

async function serve(t, options, onSecure = echo) {
  const server = tls.createServer({ ...localhost, ...options }, onSecure);
  return [{ ...await listen(t, server), ca }, server];
}

for (const maxVersion of ['TLSv1.2', 'TLSv1.3']) {
  test(`${maxVersion} carries more than the buffers hold, both ways`, async (t) => {
    const [place] = await serve(t, { maxVersion });
    const text = 'ünïcode '.repeat(1 << 20);
    const socket = tls.connect(place, () => assert.equal(socket.getProtocol(), maxVersion));
    assert.ok(await readAll(socket.end(text)) === text);
    assert.equal(socket.bytesRead, Buffer.byteLength(text));
  });

  test(`${maxVersion} resumes a session, on any server with the ticket keys`, async (t) => {
    const [place, server] = await serve(t, { maxVersion });
    const [other] = await serve(t, { maxVersion, ticketKeys: server.getTicketKeys() });
    const [session] = await once(tls.connect(place), 'session');
    const socket = tls.connect({ ...other, session });
    await once(socket, 'secureConnect');
    assert.deepEqual([socket.isSessionReused(), socket.authorized], [true, true]);
  });
}

test('a client emits its events in order', async (t) => {
  const [place] = await serve(t, {}, (socket) => socket.end('x'));
  const socket = tls.connect(place);
  const events = [];
  for (const name of ['connect', 'secureConnect', 'data', 'end', 'finish', 'close']) {
    socket.on(name, () => events.push(name));
  }
  await once(socket, 'close');
  assert.deepEqual(events, ['connect', 'secureConnect', 'data', 'end', 'finish', 'close']);
  assert.equal(socket.getProtocol(), null);
});

test('a half-open server answers after the client has ended', async (t) => {
  const [place] = await serve(t, { allowHalfOpen: true }, async (socket) => {
    socket.end(`${await readAll(socket)} from ${socket.remoteAddress}`);
  });
  assert.equal(await readAll(tls.connect(place).end('ping')), 'ping from 127.0.0.1');
});

test('what was sent can be read after both sides have ended', async (t) => {
  const [place, server] = await serve(t, {}, (socket) => socket.end());
  const client = tls.connect(place).end('late').resume();
  const [[socket]] = await Promise.all([once(server, 'secureConnection'), once(client, 'close')]);
  assert.equal(await readAll(socket), 'late');
});

test('SNI chooses the certificate', async (t) => {
  const named = issue('named', { issuer: authority, names: 'DNS:*.own.test' });
  const tell = (socket) => socket.end(`${socket.servername}`);
  const [place, server] = await serve(t, {}, tell);
  server.addContext('*.own.test', named);
  assert.equal(await readAll(tls.connect({ ...place, servername: 'a.own.test' })), 'a.own.test');
  assert.equal(await readAll(tls.connect(place)), 'false');

  const SNICallback = (name, done) => setImmediate(done, null, tls.createSecureContext(named));
  const [later] = await serve(t, { SNICallback }, tell);
  assert.equal(await readAll(tls.connect({ ...later, servername: 'b.own.test' })), 'b.own.test');
});

test('an error from SNICallback ends only that connection', async (t) => {
  const [place, server] = await serve(t, { SNICallback: (name, done) => done(new Error(name)) });
  const errors = await Promise.all([
    failure(server, 'tlsClientError'),
    failure(tls.connect({ ...place, servername: 'unknown.test' })),
  ]);
  assert.deepEqual([errors[0].message, errors[1].code], ['unknown.test', 'ECONNRESET']);
  assert.equal(await readAll(tls.connect(place).end('next')), 'next');
});

test('ALPN follows the order of the server, and refuses strangers', async (t) => {
  const tell = (socket) => socket.end(`${socket.alpnProtocol}`);
  const [place] = await serve(t, { ALPNProtocols: ['b', 'a'] }, tell);
  const socket = tls.connect({ ...place, ALPNProtocols: ['a', 'b'] });
  assert.deepEqual([await readAll(socket), socket.alpnProtocol], ['b', 'b']);
  assert.equal(await readAll(tls.connect(place)), 'false');
  const { code } = await failure(tls.connect({ ...place, ALPNProtocols: ['c'] }));
  assert.equal(code, 'ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL');

  const [chooser] = await serve(t, { ALPNCallback: ({ protocols }) => protocols.at(-1) }, tell);
  assert.equal(await readAll(tls.connect({ ...chooser, ALPNProtocols: ['x', 'y'] })), 'y');
});

test('a plain connection can be upgraded', async (t) => {
  const server = net.createServer((plain) => {
    plain.write('ready');
    echo(new tls.TLSSocket(plain, { ...localhost, isServer: true }));
  });
  const plain = net.connect(await listen(t, server));
  assert.equal(`${await once(plain, 'data')}`, 'ready');
  assert.equal(await readAll(tls.connect({ socket: plain, ca }).end('private')), 'private');
});

test('TLS runs over a socket that is still connecting', async (t) => {
  const [place] = await serve(t);
  assert.equal(await readAll(tls.connect({ socket: net.connect(place), ca }).end('x')), 'x');
});

test('TLS runs over any duplex stream', async () => {
  const [near, far] = duplexPair();
  tls.createServer(localhost, echo).emit('connection', far);
  const text = 'paired '.repeat(100_000);
  assert.ok(await readAll(tls.connect({ socket: near, ca }).end(text)) === text);
});

test('both ends agree on the cipher and on exported keys', async (t) => {
  const ciphers = 'ECDHE-ECDSA-CHACHA20-POLY1305';
  const [place, server] = await serve(t, { maxVersion: 'TLSv1.2', ciphers, ecdhCurve: 'P-256' });
  const client = tls.connect(place);
  const [[socket], [line]] = await Promise.all(
    [once(server, 'secureConnection'), once(client, 'keylog'), once(client, 'secureConnect')]);
  assert.equal(client.getCipher().name, ciphers);
  assert.deepEqual(client.getEphemeralKeyInfo(), { type: 'ECDH', name: 'prime256v1', size: 256 });
  assert.deepEqual(client.exportKeyingMaterial(32, 'a'), socket.exportKeyingMaterial(32, 'a'));
  assert.deepEqual(client.getFinished(), socket.getPeerFinished());
  assert.equal(socket.getCertificate().fingerprint, client.getPeerCertificate().fingerprint);
  assert.match(`${line}`, /^CLIENT_RANDOM \w+ \w+\n$/);
});

test('a server can keep sessions itself', async (t) => {
  const secureOptions = require('node:crypto').constants.SSL_OP_NO_TICKET;
  const [place, server] = await serve(t, { maxVersion: 'TLSv1.2', secureOptions });
  const stored = new Map();
  server.on('newSession', (id, data, done) => setImmediate(done, stored.set(id.join(), data)));
  server.on('resumeSession', (id, done) => setImmediate(done, null, stored.get(id.join())));
  const [session] = await once(tls.connect(place), 'session');
  const socket = tls.connect({ ...place, session });
  await once(socket, 'secureConnect');
  assert.equal(socket.isSessionReused(), true);
});

test('a server staples the OCSP response that it is given', async (t) => {
  const [place, server] = await serve(t);
  const tryLater = Buffer.from('30030a0103', 'hex');
  server.on('OCSPRequest', (certificate, issuer, done) => done(null, tryLater));
  assert.deepEqual(await once(tls.connect({ ...place, requestOCSP: true }), 'OCSPResponse'),
    [tryLater]);
});

test('a client that does not speak TLS is an error, and the server carries on', async (t) => {
  const [place, server] = await serve(t);
  net.connect(place).on('error', () => {}).end('GET / HTTP/1.1\r\n\r\n').resume();
  assert.equal((await failure(server, 'tlsClientError')).code, 'ERR_SSL_HTTP_REQUEST');
  net.connect(place).end().resume();
  assert.equal((await failure(server, 'tlsClientError')).code, 'ECONNRESET');
  assert.equal(await readAll(tls.connect(place).end('next')), 'next');
});

test('a server that does not speak TLS is an error', async (t) => {
  const place = await listen(t, net.createServer((socket) => socket.write('220 mail ready\r\n')));
  assert.equal((await failure(tls.connect(place))).code, 'ERR_SSL_WRONG_VERSION_NUMBER');
});

test('a silent client runs out of time', async (t) => {
  const [place, server] = await serve(t, { handshakeTimeout: 1 });
  net.connect(place).resume();
  assert.equal((await failure(server, 'tlsClientError')).code, 'ERR_TLS_HANDSHAKE_TIMEOUT');
});

test('ends with no version in common do not connect', async (t) => {
  const [place] = await serve(t, { minVersion: 'TLSv1.3' });
  const { code } = await failure(tls.connect({ ...place, maxVersion: 'TLSv1.2' }));
  assert.equal(code, 'ERR_SSL_TLSV1_ALERT_PROTOCOL_VERSION');
});

test('keys may be encrypted, in PKCS #12, or saved with a BOM and CRLF', async (t) => {
  const { keyFile, certFile } = localhost;
  const key = openssl('pkey', '-in', keyFile, '-aes128', '-passout', 'pass:word');
  const pfx =
    openssl('pkcs12', '-export', '-inkey', keyFile, '-in', certFile, '-passout', 'pass:x');
  const saved = (pem) => `\ufeff${pem.replaceAll('\n', '\r\n')}`;
  for (const options of [
    { key, passphrase: 'word' },
    { key: undefined, cert: undefined, pfx, passphrase: 'x' },
    { key: saved(localhost.key), cert: saved(localhost.cert) },
  ]) {
    const [place] = await serve(t, options);
    assert.equal(await readAll(tls.connect(place).end('x')), 'x');
  }
  assert.throws(() => tls.createSecureContext({ key }), /bad decrypt|decode error/);
  assert.throws(() => tls.createSecureContext({ pfx }), /mac verify failure/);
});

test('unusable options are refused when they are given', () => {
  for (const [options, code] of [
    [{ cert: 'text' }, 'ERR_OSSL_PEM_NO_START_LINE'],
    [{ cert: localhost.cert, key: authority.key }, 'ERR_OSSL_X509_KEY_VALUES_MISMATCH'],
    [{ ciphers: 'none such' }, 'ERR_SSL_NO_CIPHER_MATCH'],
    [{ key: 1 }, 'ERR_INVALID_ARG_TYPE'],
    [{ minVersion: 'TLSv9' }, 'ERR_TLS_INVALID_PROTOCOL_VERSION'],
  ]) {
    assert.throws(() => tls.createServer(options), { code });
  }
});

test('a connection closes without an error when the socket under it is ended', async (t) => {
  const [place] = await serve(t, {}, (socket) => socket.write('ready'));
  const plain = net.connect(place);
  const socket = tls.connect({ ...place, socket: plain });
  await once(socket, 'data');
  plain.end();
  assert.deepEqual(await once(socket, 'close'), [false]);
});
