'use strict';

// The Web Crypto API: randomness and digests.

const {
  illegalConstructor, invalidThis, missingArgs, unsupported,
} = require('../../base/errors.js');
const { exposeInterface, printAs } = require('../../core/web/interfaces.js');
const { binaryBytes, getDigest } = require('./inputs.js');
const random = require('./random.js');

const DIGESTS = /^SHA-1$|^SHA3?-(?:256|384|512)$/i;
const UNSUPPORTED = ['encrypt', 'decrypt', 'sign', 'verify', 'generateKey', 'deriveKey',
  'deriveBits', 'importKey', 'exportKey', 'wrapKey', 'unwrapKey', 'getPublicKey',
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

class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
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
