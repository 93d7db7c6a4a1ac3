'use strict';

// The Web Crypto API: randomness, digests, HMAC and PBKDF2.

const {
  illegalConstructor, invalidThis, missingArgs, unsupported,
} = require('../../base/errors.js');
const { exposeInterface, printAs } = require('../../core/web/interfaces.js');
const { binaryBytes, getDigest } = require('./inputs.js');
const random = require('./random.js');

const DIGESTS = /^SHA-1$|^SHA3?-(?:256|384|512)$/i;
const UNSUPPORTED = ['encrypt', 'decrypt', 'verify', 'generateKey', 'deriveKey',
  'exportKey', 'wrapKey', 'unwrapKey', 'getPublicKey',
  'encapsulateBits', 'encapsulateKey', 'decapsulateBits', 'decapsulateKey'];

/**
 * @param {string} message
 * @param {string} name
 */
function domException(message, name) {
  const { DOMException } = require('../../core/web/dom-exception.js');
  return new DOMException(message, name);
}

class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }
}

/** @type {WeakMap<object, {secret: Uint8Array, algorithm: any}>} */
const keys = new WeakMap();

/** @param {any} algorithm */
const nameOf = (algorithm) => `${algorithm.name ?? algorithm}`.toUpperCase();

/**
 * @param {any} key
 * @param {unknown} algorithm
 * @param {string} expected
 */
function slotsOf(key, algorithm, expected) {
  if (nameOf(algorithm) !== expected) throw unsupported(`${nameOf(algorithm)} in crypto.subtle`);
  const slots = keys.get(key);
  if (slots && nameOf(slots.algorithm) === expected) return slots;
  throw domException('Key algorithm mismatch', 'InvalidAccessError');
}

class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }

  /**
   * @param {string} format
   * @param {unknown} keyData
   * @param {unknown} algorithm
   */
  async importKey(format, keyData, algorithm) {
    if (format !== 'raw' || !['HMAC', 'PBKDF2'].includes(nameOf(algorithm))) {
      throw unsupported(`A ${format} ${nameOf(algorithm)} key`);
    }
    const key = Object.create(CryptoKey.prototype);
    keys.set(key, { secret: new Uint8Array(binaryBytes(keyData, 'keyData')), algorithm });
    return key;
  }

  /**
   * @param {unknown} algorithm
   * @param {unknown} key
   * @param {unknown} data
   */
  async sign(algorithm, key, data) {
    const slots = slotsOf(key, algorithm, 'HMAC');
    const hmac = require('./index.js').createHmac(nameOf(slots.algorithm.hash), slots.secret);
    return hmac.update(binaryBytes(data, 'data')).digest().buffer;
  }

  /**
   * @param {any} algorithm
   * @param {unknown} key
   * @param {number} length
   */
  async deriveBits(algorithm, key, length) {
    const { secret } = slotsOf(key, algorithm, 'PBKDF2');
    return new Promise((resolve, reject) => {
      require('./derive.js').pbkdf2(secret, algorithm.salt, algorithm.iterations, length / 8,
        nameOf(algorithm.hash), (/** @type {unknown} */ error, /** @type {Buffer} */ bits) =>
          (error ? reject(error) : resolve(bits.buffer)));
    });
  }

  /**
   * @param {string | {name: string}} algorithm
   * @param {unknown} data
   */
  async digest(algorithm, data) {
    if (this !== subtle) throw invalidThis('SubtleCrypto');
    if (arguments.length < 2) throw missingArgs('algorithm', 'data');
    const bytes = binaryBytes(data, 'data');
    const name = `${Object(algorithm) === algorithm ? Object(algorithm).name : algorithm}`;
    if (!DIGESTS.test(name)) throw domException('Unrecognized algorithm name', 'NotSupportedError');
    const digest = getDigest(name);
    /** @type {CryptoOutcome} */
    const outcome = await new Promise((resolve) => {
      binding('crypto').digestLater(digest.algorithm, bytes, digest.size, resolve);
    });
    if (typeof outcome === 'string') throw domException(outcome, 'OperationError');
    return outcome;
  }
}
for (const name of UNSUPPORTED) {
  Reflect.set(SubtleCrypto.prototype, name,
    () => Promise.reject(unsupported(`crypto.subtle.${name}`)));
}

/** @param {unknown} receiver */
function checkReceiver(receiver) {
  if (receiver !== webcrypto) throw invalidThis('Crypto');
}

class Crypto {
  constructor() {
    throw illegalConstructor();
  }

  get subtle() {
    checkReceiver(this);
    return subtle;
  }

  /** @param {unknown} array */
  getRandomValues(array) {
    checkReceiver(this);
    if (arguments.length === 0) throw missingArgs('array');
    return random.getRandomValues(array);
  }

  randomUUID() {
    checkReceiver(this);
    return random.randomUUID();
  }
}

for (const Class of [Crypto, CryptoKey, SubtleCrypto]) {
  exposeInterface(Class);
  printAs(Class, () => ({}));
}

/** @type {SubtleCrypto} */
const subtle = Object.create(SubtleCrypto.prototype);
/** @type {Crypto} */
const webcrypto = Object.create(Crypto.prototype);

module.exports = { Crypto, CryptoKey, SubtleCrypto, subtle, webcrypto };
