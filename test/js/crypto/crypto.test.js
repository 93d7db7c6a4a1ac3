'use strict';

const assert = require('node:assert/strict');
const { spawnSync } = require('node:child_process');
const crypto = require('node:crypto');
const { Transform } = require('node:stream');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');
const { promisify } = require('node:util');

const hex = (bytes) => Buffer.from(bytes).toString('hex');
const SHA1_OF_ABC = 'a9993e364706816aba3e25717850c26c9cd0d89d';

test('a hash is the same whole, in parts, copied and from Web Crypto', async () => {
  const hash = crypto.createHash('RSA-SHA1').update('61', 'hex');
  assert.equal(hash.copy().update(Buffer.from('bc')).digest('hex'), SHA1_OF_ABC);
  assert.equal(hex(hash.update('bc').digest()), SHA1_OF_ABC);
  assert.equal(crypto.hash('sha1', 'abc'), SHA1_OF_ABC);
  assert.equal(hex(await crypto.subtle.digest('SHA-1', Buffer.from('abc'))), SHA1_OF_ABC);
});

test('a hash is a Transform stream', async () => {
  const hash = crypto.createHash('sha1');
  assert.ok(hash instanceof Transform);
  assert.equal(await text(hash.setEncoding('hex').end('abc')), SHA1_OF_ABC);
  assert.equal(hash.digest('hex'), SHA1_OF_ABC);
});

test('a finished hash refuses more', () => {
  const hash = crypto.createHash('md5');
  hash.digest();
  for (const use of [() => hash.update('a'), () => hash.digest(), () => hash.copy()]) {
    assert.throws(use, { code: 'ERR_CRYPTO_HASH_FINALIZED' });
  }
});

test('only an extendable hash takes an output length', () => {
  assert.equal(crypto.createHash('shake128', { outputLength: 4 }).digest('hex'), '7f9c2ba4');
  assert.throws(() => crypto.createHash('md5', { outputLength: 4 }), /XOF/);
  assert.throws(() => crypto.createHash('nonsense'), /not supported/);
});

test('an HMAC takes its key as text, bytes or an object, and may have none', () => {
  const mac = (key) => crypto.createHmac('md5', key).update('what do ya want for nothing?');
  for (const key of ['Jefe', Buffer.from('Jefe'), crypto.createSecretKey('Jefe')]) {
    assert.equal(mac(key).digest('hex'), '750c783e6ab0b503eaa86e310a5db738');
  }
  assert.equal(hex(crypto.createHmac('md5', '').digest()), '74e6f7298a9c2d168935f58c001bad88');
});

for (const [name, args, expected] of [
  ['pbkdf2', ['password', 'salt', 2, 8, 'sha1'], 'ea6c014dc72d6f8c'],
  ['scrypt', ['', '', 8, { N: 16, r: 1 }], '77d6576238657b20'],
  ['hkdf', ['sha256', Buffer.alloc(22, 11), '', '', 8], '8da4e775a563c18f'],
]) {
  test(`${name} gives its RFC's key, at once and on the pool`, async () => {
    assert.equal(hex(crypto[`${name}Sync`](...args)), expected);
    assert.equal(hex(await promisify(crypto[name])(...args)), expected);
  });
}

test('scrypt refuses costs beyond its memory limit', () => {
  assert.throws(() => crypto.scrypt('', '', 8, { N: 2 ** 20 }, assert.fail),
    { code: 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS' });
});

test('randomFill changes only the range asked for', async () => {
  const words = await promisify(crypto.randomFill)(new BigUint64Array(4), 1, 2);
  assert.deepEqual(Array.from(words, Boolean), [false, true, true, false]);
});

test('randomInt reaches each value of its range and no other', () => {
  const seen = new Set(Array.from({ length: 2000 }, () => crypto.randomInt(-1, 2)));
  assert.deepEqual([...seen].sort(), [-1, 0, 1]);
});

test('UUIDs are distinct and carry their version', () => {
  const uuids = new Set(Array.from({ length: 300 }, () => crypto.randomUUID()));
  assert.equal(uuids.size, 300);
  for (const uuid of uuids) assert.match(uuid, /^\w{8}-\w{4}-4\w{3}-[89ab]\w{3}-\w{12}$/);
});

test('getRandomValues takes only small integer arrays', () => {
  assert.throws(() => crypto.getRandomValues(new Float64Array(1)), { name: 'TypeMismatchError' });
  assert.throws(() => crypto.getRandomValues(new Int8Array(65537)), { name: 'QuotaExceededError' });
});

test('timingSafeEqual compares buffers of one length', () => {
  assert.deepEqual([1, 2].map((n) => crypto.timingSafeEqual(Buffer.of(1), Buffer.of(n))),
    [true, false]);
  assert.throws(() => crypto.timingSafeEqual(Buffer.of(1), Buffer.of()), RangeError);
});

test('flags bring the older algorithms and a secure heap', () => {
  const print = (flag, code) =>
    spawnSync(process.execPath, [flag, '-p', code], { encoding: 'utf8' });
  for (const use of [
    () => crypto.createHash('md4'), () => crypto.hash('md4', ''),
    () => crypto.createHmac('md4', ''), () => crypto.createCipheriv('rc4', 'key', ''),
  ]) {
    assert.throws(use, { code: 'ERR_OSSL_EVP_UNSUPPORTED' });
  }
  assert.equal(
    print('--openssl-legacy-provider', 'crypto.hash("md4", "") + crypto.hash("md5", "")').stdout,
    '31d6cfe0d16ae931b73c59d7e0c089c0d41d8cd98f00b204e9800998ecf8427e\n',
  );
  const holdsKey = 'key = crypto.generateKeyPairSync("ed25519"); crypto.secureHeapUsed().used > 0';
  assert.equal(print('--secure-heap=65536', holdsKey).stdout, 'true\n');
  assert.match(print('--secure-heap=3', '1').stderr, /--secure-heap must be a power of 2/);
});
