'use strict';

// Hashes and randomness are there at once. The rest loads when it is first read.

const { deprecate } = require('../../base/deprecate.js');
const { codedError, unsupported } = require('../../base/errors.js');
const { defineLazy, defineLazyExports } = require('../../base/lazy.js');
const { option } = require('../../base/options.js');
const { Hash, Hmac, getHashes, hash } = require('./hash.js');
const { binaryBytes } = require('./inputs.js');
const random = require('./random.js');

const native = binding('crypto');

/**
 * @param {unknown} buf1
 * @param {unknown} buf2
 */
function timingSafeEqual(buf1, buf2) {
  const a = binaryBytes(buf1, 'buf1');
  const b = binaryBytes(buf2, 'buf2');
  if (a.length !== b.length) {
    throw codedError(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
      'Input buffers must have the same byte length');
  }
  return native.equalInConstantTime(a, b);
}

function secureHeapUsed() {
  const used = native.secureHeapUsed();
  const total = used === undefined ? 0 : Number(option('--secure-heap'));
  const min = Number(option('--secure-heap-min') ?? 2);
  return { total, used: used ?? 0, utilization: (used ?? 0) / total, min };
}

const getFips = () => Number(native.isFips());

/**
 * Only a configuration file can bring a FIPS provider, and that turns it on too.
 * @param {unknown} enabled
 */
function setFips(enabled) {
  if (Boolean(enabled) !== native.isFips()) throw unsupported('Changing the FIPS mode');
}

/** @type {Record<string, any>} */
const crypto = {
  ...random,
  Hash: deprecate(Hash, 'crypto.Hash constructor is deprecated.', 'DEP0179'),
  Hmac: deprecate(Hmac, 'crypto.Hmac constructor is deprecated.', 'DEP0181'),
  /** @type {(algorithm: string, options?: object) => object} */
  createHash: (algorithm, options) => Hash.call(Object.create(Hash.prototype), algorithm, options),
  /** @type {(hmac: string, key: unknown, options?: object) => object} */
  createHmac: (hmac, key, options) => Hmac.call(Object.create(Hmac.prototype), hmac, key, options),
  getFips,
  getHashes,
  hash,
  secureHeapUsed,
  setEngine() {
    throw unsupported('crypto.setEngine');
  },
  setFips,
  timingSafeEqual,
};
defineLazyExports(crypto, [
  [() => require('./cipher-engine.js'), ['getCipherInfo', 'getCiphers']],
  [() => require('./cipher.js'), ['Cipheriv', 'Decipheriv', 'createCipheriv', 'createDecipheriv']],
  [() => require('./curves.js'), ['getCurves']],
  [() => require('./derive.js').functions, [
    'argon2', 'argon2Sync', 'hkdf', 'hkdfSync', 'pbkdf2', 'pbkdf2Sync', 'scrypt', 'scryptSync',
  ]],
  [() => require('./diffie-hellman.js'), [
    'DiffieHellman', 'DiffieHellmanGroup', 'ECDH', 'createDiffieHellman',
    'createDiffieHellmanGroup', 'createECDH', 'getDiffieHellman',
  ]],
  [() => require('./key-uses.js'), [
    'decapsulate', 'diffieHellman', 'encapsulate', 'privateDecrypt', 'privateEncrypt',
    'publicDecrypt', 'publicEncrypt',
  ]],
  [() => require('./keygen.js'), [
    'generateKey', 'generateKeyPair', 'generateKeyPairSync', 'generateKeySync',
  ]],
  [() => require('./keys.js'), [
    'KeyObject', 'createPrivateKey', 'createPublicKey', 'createSecretKey',
  ]],
  [() => require('./mac.js'), ['createMac', 'getMacs']],
  [() => require('./primes.js'), [
    'checkPrime', 'checkPrimeSync', 'generatePrime', 'generatePrimeSync',
  ]],
  [() => require('./sign.js'), ['Sign', 'Verify', 'createSign', 'createVerify', 'sign', 'verify']],
  [() => require('./web/index.js'), ['subtle', 'webcrypto']],
  [() => require('./x509.js'), ['Certificate', 'X509Certificate', 'parsePKCS12']],
]);
defineLazy(crypto, 'constants', () => require('./constants.js'));
Object.defineProperty(crypto, 'fips', { get: getFips, set: setFips });
for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  Object.defineProperty(crypto, name,
    { value: random.randomBytes, writable: true, configurable: true });
}

module.exports = crypto;
