'use strict';

const assert = require('node:assert/strict');
const { KeyObject, createCipheriv, verify } = require('node:crypto');
const { test } = require('node:test');

const { subtle } = crypto;
const bytes = (hex) => Buffer.from(hex, 'hex');
const hex = (memory) => Buffer.from(memory).toString('hex');
const data = Buffer.from('message');
const rsa = { modulusLength: 1024, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-256' };

/** The key after a trip through a format. */
async function reimported(format, key, algorithm) {
  const copy = await subtle.importKey(
    format,
    await subtle.exportKey(format, key),
    algorithm,
    true,
    key.usages,
  );
  assert.deepEqual(copy, key);
  return copy;
}

for (const algorithm of [
  { name: 'RSASSA-PKCS1-v1_5', ...rsa },
  { name: 'RSA-PSS', ...rsa, saltLength: 32 },
  { name: 'ECDSA', namedCurve: 'P-384', hash: 'SHA-384' },
  { name: 'Ed25519' },
]) {
  test(`${algorithm.name} signs and verifies with keys that have been exported`, async () => {
    const { publicKey, privateKey } = await subtle.generateKey(algorithm, true, ['sign', 'verify']);
    for (const [open, own] of [['spki', 'pkcs8'], ['jwk', 'jwk']]) {
      const signature = await subtle.sign(
        algorithm,
        await reimported(own, privateKey, algorithm),
        data,
      );
      const checker = await reimported(open, publicKey, algorithm);
      assert.equal(await subtle.verify(algorithm, checker, signature, data), true);
      assert.equal(await subtle.verify(algorithm, checker, signature, data.subarray(1)), false);
      assert.equal(await subtle.verify(algorithm, checker, signature.slice(1), data), false);
    }
  });
}

test('an ECDSA signature is the two numbers side by side', async () => {
  const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
  const { publicKey, privateKey } = await subtle.generateKey(algorithm, false, ['sign']);
  const signature = await subtle.sign(algorithm, privateKey, data);
  assert.ok(
    verify(
      'sha256',
      data,
      { key: KeyObject.from(publicKey), dsaEncoding: 'ieee-p1363' },
      signature,
    ),
  );
});

test('AES-GCM appends its tag and refuses a change', async () => {
  const key = await subtle.importKey('raw', new Uint8Array(16), 'AES-GCM', false, [
    'encrypt',
    'decrypt',
  ]);
  const algorithm = { name: 'AES-GCM', iv: new Uint8Array(12) };
  const sealed = new Uint8Array(await subtle.encrypt(algorithm, key, new Uint8Array(16)));
  assert.equal(hex(sealed), '0388dace60b6a392f328c2b971b2fe78ab6e47d42cec13bdf53a67b21257bddf');
  assert.equal(hex(await subtle.decrypt(algorithm, key, sealed)), '00'.repeat(16));
  await assert.rejects(subtle.decrypt(algorithm, key, sealed.with(0, 0)), {
    name: 'OperationError',
  });
});

test('the counter of AES-CTR wraps within its length, and never repeats', async () => {
  const key = await subtle.importKey('raw', new Uint8Array(16), 'AES-CTR', false, ['encrypt']);
  const algorithm = { name: 'AES-CTR', counter: bytes('ff'.repeat(16)), length: 1 };
  const blocks = createCipheriv('aes-128-ecb', new Uint8Array(16), null).update(
    bytes(`${'ff'.repeat(31)}fe`),
  );
  assert.equal(hex(await subtle.encrypt(algorithm, key, new Uint8Array(32))), hex(blocks));
  await assert.rejects(subtle.encrypt(algorithm, key, new Uint8Array(33)), {
    name: 'OperationError',
  });
});

test('AES-KW wraps as in RFC 3394', async () => {
  const [wrapper, key] = await Promise.all(
    ['000102030405060708090a0b0c0d0e0f', '00112233445566778899aabbccddeeff']
      .map((raw) => subtle.importKey('raw', bytes(raw), 'AES-KW', true, ['wrapKey', 'unwrapKey'])));
  assert.equal(hex(await subtle.wrapKey('raw', key, wrapper, 'AES-KW')),
    '1fa68b0a8112b447aef34bd8fb5a7b829d3e862371d2cfe5');
  const wrapped = await subtle.wrapKey('jwk', key, wrapper, 'AES-KW');
  assert.deepEqual(
    await subtle.unwrapKey('jwk', wrapped, wrapper, 'AES-KW', 'AES-KW', true, key.usages),
    key,
  );
});

test('two parties derive one key', async () => {
  const curve = { name: 'ECDH', namedCurve: 'P-256' };
  const [a, b] = await Promise.all(
    [0, 1].map(() => subtle.generateKey(curve, false, ['deriveKey'])),
  );
  const derive = (own, other) => subtle.deriveKey({ name: 'ECDH', public: other.publicKey },
    own.privateKey, { name: 'AES-GCM', length: 128 }, true, ['encrypt']);
  assert.deepEqual(await derive(a, b), await derive(b, a));
  assert.notDeepEqual(await derive(a, b), await derive(a, a));
});

test('a key does only what it was made for, whatever is written on it', async () => {
  const key = await subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['verify']);
  key.usages.push('sign');
  await assert.rejects(subtle.sign('HMAC', key, data), { name: 'InvalidAccessError' });
  await assert.rejects(subtle.exportKey('raw', key), /not extractable/);
  await assert.rejects(subtle.verify('Ed25519', key, data, data), { name: 'InvalidAccessError' });
  await assert.rejects(subtle.digest('MD5', data), { name: 'NotSupportedError' });
});

test('input is copied when the call is made', async () => {
  const input = Buffer.from('abc');
  const digest = subtle.digest('SHA-1', input);
  input.fill(0);
  assert.equal(hex(await digest), 'a9993e364706816aba3e25717850c26c9cd0d89d');
});
