'use strict';

const derive = require('./derive.js');
const { Hash, Hmac, hash } = require('./hash.js');
const { binaryBytes } = require('./inputs.js');
const { KeyObject, createSecretKey } = require('./keys.js');
const random = require('./random.js');
const { deprecate } = require('../../base/deprecate.js');
const { codedError } = require('../../base/errors.js');
const { defineLazy } = require('../../base/lazy.js');
const { unavailable } = require('../../base/unavailable.js');

const native = binding('crypto');

const UNSUPPORTED = `argon2 argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv
  createDiffieHellman createDiffieHellmanGroup createECDH createMac createPrivateKey createPublicKey
  createSign createVerify decapsulate diffieHellman encapsulate generateKey generateKeyPair
  generateKeyPairSync generateKeySync generatePrime generatePrimeSync getCipherInfo getDiffieHellman
  parsePKCS12 privateDecrypt privateEncrypt publicDecrypt publicEncrypt secureHeapUsed setEngine
  setFips sign verify Certificate Cipheriv Decipheriv DiffieHellman DiffieHellmanGroup ECDH Sign
  Verify X509Certificate`.split(/\s+/);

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

/** @type {Record<string, any>} */
const crypto = {
  ...derive,
  ...random,
  Hash: deprecate(Hash, 'crypto.Hash constructor is deprecated.', 'DEP0179'),
  Hmac: deprecate(Hmac, 'crypto.Hmac constructor is deprecated.', 'DEP0181'),
  KeyObject,
  /** @type {(algorithm: string, options?: object) => object} */
  createHash: (algorithm, options) => Hash.call(Object.create(Hash.prototype), algorithm, options),
  /** @type {(hmac: string, key: unknown, options?: object) => object} */
  createHmac: (hmac, key, options) => Hmac.call(Object.create(Hmac.prototype), hmac, key, options),
  createSecretKey,
  hash,
  timingSafeEqual,
  getHashes: () => native.digestNames(),
  // These list what can be used, which is how packages find out that nothing can.
  getCiphers: () => /** @type {string[]} */ ([]),
  getCurves: () => /** @type {string[]} */ ([]),
  getMacs: () => /** @type {string[]} */ ([]),
  getFips: () => 0,
};
Object.assign(crypto, unavailable('crypto', UNSUPPORTED));
defineLazy(crypto, 'constants',
  () => Object.freeze(Object.setPrototypeOf(Object.fromEntries(native.constants()), null)));
defineLazy(crypto, 'webcrypto', () => require('./web.js').webcrypto);
defineLazy(crypto, 'subtle', () => require('./web.js').subtle);
Object.defineProperty(crypto, 'fips', { get: crypto.getFips, set: crypto.setFips });
for (const name of ['prng', 'pseudoRandomBytes', 'rng']) {
  Object.defineProperty(crypto, name,
    { value: random.randomBytes, writable: true, configurable: true });
}

module.exports = crypto;
