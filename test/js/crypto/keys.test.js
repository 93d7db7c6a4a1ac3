'use strict';

const assert = require('node:assert/strict');
const crypto = require('node:crypto');
const { once } = require('node:events');
const { test } = require('node:test');
const { promisify } = require('node:util');
const { Worker } = require('node:worker_threads');

const bytes = (hex) => Buffer.from(hex, 'hex');
const data = Buffer.from('message');
const pairs = Object.fromEntries(Object.entries({
  'rsa': { modulusLength: 1024 },
  'rsa-pss': { modulusLength: 1024, hashAlgorithm: 'sha256' },
  'dsa': { modulusLength: 1024, divisorLength: 160 },
  'ec': { namedCurve: 'P-521' },
  'dh': { group: 'modp5' },
  'ed25519': {}, 'ed448': {}, 'x25519': {}, 'ml-dsa-44': {}, 'ml-kem-768': {},
}).map(([type, options]) => [type, crypto.generateKeyPairSync(type, options)]));

test('every kind of key comes back from every format that it has', () => {
  for (const [kind, { publicKey, privateKey }] of Object.entries(pairs)) {
    const older = { rsa: ['pkcs1'], ec: ['sec1'] }[kind] ?? [];
    const hasJwk = !['rsa-pss', 'dsa', 'dh'].includes(kind);
    const forms = (...types) => [
      ...types.flatMap((type) => [{ type, format: 'pem' }, { type, format: 'der' }]),
      ...hasJwk ? [{ format: 'jwk' }] : [],
    ];
    const locked = { type: 'pkcs8', format: 'der', cipher: 'aes-128-cbc', passphrase: 'secret' };
    for (const form of [...forms('pkcs8', ...older), locked]) {
      const key = crypto.createPrivateKey({ ...form, key: privateKey.export(form) });
      assert.ok(key.equals(privateKey) && crypto.createPublicKey(key).equals(publicKey), kind);
      assert.equal(key.asymmetricKeyType, kind);
    }
    for (const form of forms('spki')) {
      assert.ok(crypto.createPublicKey({ ...form, key: publicKey.export(form) }).equals(publicKey));
    }
  }
});

test('a public key made from a private one gives nothing private away', () => {
  for (const kind of ['rsa', 'ec', 'ed25519', 'ml-dsa-44']) {
    const key = crypto.createPublicKey(pairs[kind].privateKey);
    const { d, p, priv } = key.export({ format: 'jwk' });
    assert.deepEqual([d, p, priv], [undefined, undefined, undefined]);
    assert.throws(() => key.export({ format: 'pem', type: 'pkcs8' }), TypeError);
    assert.throws(() => crypto.sign(null, data, key), {
      code: 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE',
    });
  }
});

test('PEM is read as editors save it, and a locked key needs its passphrase', () => {
  const { privateKey } = pairs.ec;
  const pem = privateKey.export({
    type: 'sec1',
    format: 'pem',
    cipher: 'aes-256-cbc',
    passphrase: 'p',
  });
  const key = `\ufeff${pem.replaceAll('\n', '\r\n')}`;
  assert.ok(crypto.createPrivateKey({ key, passphrase: 'p' }).equals(privateKey));
  assert.throws(() => crypto.createPrivateKey(key), {
    code: 'ERR_OSSL_CRYPTO_INTERRUPTED_OR_CANCELLED',
  });
  assert.throws(() => crypto.createPublicKey('junk'), { code: 'ERR_OSSL_UNSUPPORTED' });
});

test('a JWK whose halves disagree is refused', () => {
  const other = crypto.generateKeyPairSync('ec', { namedCurve: 'P-521' }).publicKey;
  const key = {
    ...pairs.ec.privateKey.export({ format: 'jwk' }),
    ...other.export({ format: 'jwk' }),
  };
  assert.throws(() => crypto.createPrivateKey({ key, format: 'jwk' }), {
    code: 'ERR_CRYPTO_INVALID_JWK',
  });
});

test('Ed25519 gives the signature of RFC 8032', () => {
  const key = bytes('9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60');
  const signature = crypto.sign(null, Buffer.alloc(0), {
    key,
    format: 'raw-private',
    asymmetricKeyType: 'ed25519',
  });
  assert.match(signature.toString('hex'), /^e5564300c360ac729086e2cc806e828a.*655141438e7a100b$/);
});

test('a key of small order verifies nothing', () => {
  const identity = Buffer.alloc(32).fill(1, 0, 1);
  const key = { key: identity, format: 'raw-public', asymmetricKeyType: 'ed25519' };
  assert.equal(crypto.verify(null, data, key, Buffer.concat([identity], 64)), false);
});

test('a signature holds for its message alone, however it was made and checked', async () => {
  for (const [kind, digest, options] of [
    ['rsa', 'sha256'],
    ['rsa', 'sha256', { padding: crypto.constants.RSA_PKCS1_PSS_PADDING, saltLength: 7 }],
    ['rsa-pss', 'sha256'],
    ['dsa', 'sha256', { dsaEncoding: 'ieee-p1363' }],
    ['ec', 'sha512'],
    ['ec', 'sha512', { dsaEncoding: 'ieee-p1363' }],
    ['ed448', null, { context: data }],
    ['ml-dsa-44', null],
  ]) {
    const [own, open] = [pairs[kind].privateKey, pairs[kind].publicKey].map((key) => ({
      key,
      ...options,
    }));
    const signatures = [await promisify(crypto.sign)(digest, data, own)];
    if (digest) signatures.push(crypto.createSign(digest).update('mes').end('sage').sign(own));
    for (const signature of signatures) {
      assert.equal(crypto.verify(digest, data, open, signature), true, kind);
      assert.equal(
        await promisify(crypto.verify)(digest, Buffer.from('other'), open, signature),
        false,
      );
      if (digest)
        assert.equal(crypto.createVerify(digest).update(data).verify(open, signature), true);
    }
  }
});

test('RSA undoes itself both ways, and heeds the label', () => {
  const { publicKey, privateKey } = pairs.rsa;
  const oaep = { oaepHash: 'sha256', oaepLabel: data };
  const sealed = crypto.publicEncrypt({ key: publicKey, ...oaep }, data);
  assert.deepEqual(crypto.privateDecrypt({ key: privateKey, ...oaep }, sealed), data);
  assert.throws(() => crypto.privateDecrypt({ key: privateKey, oaepHash: 'sha256' }, sealed),
    { code: 'ERR_OSSL_RSA_OAEP_DECODING_ERROR' });
  assert.deepEqual(crypto.publicDecrypt(publicKey, crypto.privateEncrypt(privateKey, data)), data);
});

test('two parties agree on a secret', async () => {
  for (const make of [
    () => crypto.createECDH('secp256k1'),
    () => crypto.getDiffieHellman('modp14'),
  ]) {
    const [a, b] = [make(), make()];
    const [fromA, fromB] = [a.generateKeys('hex'), b.generateKeys()];
    assert.deepEqual(a.computeSecret(fromB), b.computeSecret(fromA, 'hex'));
    assert.throws(() => a.computeSecret(Buffer.of(1)), /not valid|too small/);
  }
  const other = await promisify(crypto.generateKeyPair)('x25519');
  assert.deepEqual(crypto.diffieHellman({ ...pairs.x25519, publicKey: other.publicKey }),
    await promisify(crypto.diffieHellman)({ ...pairs.x25519, privateKey: other.privateKey }));
  for (const kind of ['ml-kem-768', 'rsa', 'x25519']) {
    const { sharedKey, ciphertext } = crypto.encapsulate(pairs[kind].publicKey);
    assert.deepEqual(crypto.decapsulate(pairs[kind].privateKey, ciphertext), sharedKey);
  }
});

test('a prime has the size and the remainder asked for', async () => {
  const prime = await promisify(crypto.generatePrime)(64, { bigint: true, add: 12n, rem: 11n });
  assert.deepEqual([prime >> 63n, prime % 12n], [1n, 11n]);
  assert.deepEqual(
    [prime, prime * 3n].map((number) => crypto.checkPrimeSync(number)),
    [true, false],
  );
});

test('keys go to a worker and work there', async () => {
  const secret = await crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, [
    'sign',
  ]);
  const worker = new Worker(`
    const { parentPort, workerData: [privateKey, secret] } = require('node:worker_threads');
    crypto.subtle.sign('HMAC', secret, Buffer.of(1)).then((mac) => parentPort.postMessage(
      [require('node:crypto').sign(null, Buffer.of(1), privateKey), mac, secret.extractable]));
  `, { eval: true, workerData: [pairs.ed25519.privateKey, secret] });
  const [[signature, mac, extractable]] = await once(worker, 'message');
  assert.ok(crypto.verify(null, Buffer.of(1), pairs.ed25519.publicKey, signature));
  assert.deepEqual(
    [mac, extractable],
    [await crypto.subtle.sign('HMAC', secret, Buffer.of(1)), false],
  );
});

test('slow work waits for the pool', async () => {
  const calls = [
    (done) => crypto.generateKeyPair('ed25519', done),
    (done) => crypto.sign(null, data, pairs.ed25519.privateKey, done),
    (done) => crypto.checkPrime(7n, done),
  ];
  for (const call of calls) {
    let isDone = false;
    const finished = new Promise((resolve) => { call(() => resolve(isDone = true)); });
    await new Promise((resolve) => { process.nextTick(resolve); });
    assert.equal(isDone, false);
    await finished;
  }
});
