'use strict';

// The classes that agree on a secret from bare numbers: DiffieHellman and ECDH.

const { deprecate } = require('../../base/deprecate.js');
const { codedError, invalidArgType } = require('../../base/errors.js');
const { validateInt32, validateString } = require('../../base/validate.js');
const { Buffer } = require('../../core/buffer/index.js');
const { POINT_FORMS, convertPoint, curveKey, getCurve, publicPoint } = require('./curves.js');
const {
  BINARY_TYPES, encoded, fromBigInt, isBinary, textOrBytes, toBigInt, trimNumber,
} = require('./inputs.js');
const { checked, operationFailed } = require('./jobs.js');
const { AsymmetricKey } = require('./material.js');

const keys = binding('keys');
const { agree } = binding('keyUses');

/** @typedef {any} Party An instance of one of the classes. */

const kState = Symbol('state');

/** @param {string} name Such as modp14. */
function modpPrime(name) {
  const number = /^modp([1-9]\d?)$/i.exec(name)?.[1];
  const prime = number && binding('numbers').modpPrime(Number(number));
  if (!prime) throw codedError(Error, 'ERR_CRYPTO_UNKNOWN_DH_GROUP', 'Unknown DH group');
  return new Uint8Array(checked(prime));
}

/**
 * A group, as a key with neither half unless `half` adds one.
 * @param {Uint8Array} prime
 * @param {Uint8Array | number} generator
 * @param {CryptoParams} [half]
 */
function groupDomain(prime, generator, half = []) {
  const base = typeof generator === 'number' ? fromBigInt(BigInt(generator)) : generator;
  return checked(keys.fromParts('DH', ['p', [prime], 'g', [base], ...half]));
}

class Group {
  /** @type {Uint8Array | undefined} */
  publicKey;
  /** @type {Uint8Array | undefined} */
  privateKey;

  /**
   * @param {Uint8Array} prime
   * @param {Uint8Array} generator
   * @param {number} [faults] If they are known without a check, which is slow.
   */
  constructor(prime, generator, faults = undefined) {
    this.prime = prime;
    this.generator = generator;
    this.faults = faults;
  }

  /** @param {Uint8Array} base Raised to the power of the private key. */
  raise(base) {
    const { prime, generator, privateKey } = this;
    if (privateKey === undefined) {
      throw codedError(Error, 'ERR_CRYPTO_INVALID_STATE',
        'Cannot compute shared secret without a private key');
    }
    const power = agree(groupDomain(prime, generator, ['priv', [privateKey]]),
      groupDomain(prime, generator, ['pub', [base]]), ['pad', 1], false);
    if (power instanceof Error) throw operationFailed('Failed to compute shared secret');
    return new Uint8Array(power);
  }

  generate() {
    if (this.privateKey !== undefined) {
      this.publicKey ??= trimNumber(this.raise(this.generator));
      return;
    }
    const handle = keys.generateLike(groupDomain(this.prime, this.generator));
    if (handle instanceof Error) throw operationFailed('Key generation failed');
    ({ priv: this.privateKey, pub: this.publicKey } = new AsymmetricKey('private', handle).parts(
      true,
    ));
  }
}

/**
 * @param {Party} party
 * @param {Group} group
 */
function join(party, group) {
  party[kState] = group;
  return Object.defineProperty(party, 'verifyError', {
    enumerable: true,
    get: () => (group.faults ??= binding('numbers').checkGroup(group.prime, group.generator)),
  });
}

function badGenerator() {
  return Object.assign(new Error('error:02800072:Diffie-Hellman routines::bad generator'), {
    library: 'Diffie-Hellman routines',
    reason: 'bad generator',
    code: 'ERR_OSSL_DH_BAD_GENERATOR',
  });
}

/**
 * @param {unknown} generator
 * @param {string} [encoding]
 */
function readGenerator(generator, encoding) {
  if (typeof generator === 'number') validateInt32(generator, 'generator');
  const number = typeof generator === 'number'
    ? BigInt(generator)
    : toBigInt(textOrBytes(generator, 'generator', encoding, ['number']));
  if (number < 2n) throw badGenerator();
  return number;
}

/**
 * @this {Party}
 * @param {unknown} sizeOrKey
 * @param {any} [keyEncoding] It may be left out before the others.
 * @param {any} [generator]
 * @param {string} [genEncoding]
 * @returns {Party}
 */
function DiffieHellman(sizeOrKey, keyEncoding, generator, genEncoding) {
  if (!(this instanceof DiffieHellman)) {
    return Reflect.construct(DiffieHellman, [sizeOrKey, keyEncoding, generator, genEncoding]);
  }
  if (typeof sizeOrKey === 'number') {
    validateInt32(sizeOrKey, 'sizeOrKey');
  } else if (typeof sizeOrKey !== 'string' && !isBinary(sizeOrKey)) {
    throw invalidArgType('sizeOrKey', ['number', 'string', ...BINARY_TYPES], sizeOrKey);
  }
  if (keyEncoding && keyEncoding !== 'buffer' && !Buffer.isEncoding(keyEncoding)) {
    [keyEncoding, generator, genEncoding] = [undefined, keyEncoding, generator];
  }
  const base = readGenerator(generator || 2, genEncoding);
  if (typeof sizeOrKey !== 'number') {
    const prime = trimNumber(textOrBytes(sizeOrKey, 'sizeOrKey', keyEncoding));
    return join(this, new Group(prime, fromBigInt(base)));
  }
  const handle = checked(keys.generate('DH',
    ['type', 'generator', 'pbits', Math.max(sizeOrKey, 0), 'safeprime-generator', Number(base)]));
  return join(
    this,
    new Group(new AsymmetricKey('public', handle).parts(false).p, fromBigInt(base)),
  );
}

/**
 * @this {Party}
 * @param {string} name
 * @returns {Party}
 */
function DiffieHellmanGroup(name) {
  if (!(this instanceof DiffieHellmanGroup)) return Reflect.construct(DiffieHellmanGroup, [name]);
  validateString(name, 'name');
  return join(this, new Group(modpPrime(name), Uint8Array.of(2), 0));
}

/**
 * @param {Uint8Array | undefined} key
 * @param {string} half
 */
function generated(key, half) {
  if (key !== undefined) return key;
  throw codedError(Error, 'ERR_CRYPTO_INVALID_STATE',
    `No ${half} key - did you forget to generate one?`);
}

const groupMethods = /** @type {ThisType<{[kState]: Group}>} */ ({
  /** @param {string} [encoding] */
  generateKeys(encoding) {
    this[kState].generate();
    return encoded(generated(this[kState].publicKey, 'public'), encoding);
  },

  /** @type {(key: unknown, inputEncoding?: string, outputEncoding?: string) => unknown} */
  computeSecret(key, inputEncoding, outputEncoding) {
    const group = this[kState];
    const other = trimNumber(textOrBytes(key, 'key', inputEncoding));
    const isTooLarge = other.length > group.prime.length ||
      toBigInt(other) >= toBigInt(group.prime) - 1n;
    if (isTooLarge || toBigInt(other) <= 1n) {
      throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN',
        `Supplied key is too ${isTooLarge ? 'large' : 'small'}`);
    }
    return encoded(group.raise(other), outputEncoding);
  },

  /** @param {string} [encoding] */
  getPrime(encoding) {
    return encoded(this[kState].prime, encoding);
  },

  /** @param {string} [encoding] */
  getGenerator(encoding) {
    return encoded(this[kState].generator, encoding);
  },

  /** @param {string} [encoding] */
  getPublicKey(encoding) {
    return encoded(generated(this[kState].publicKey, 'public'), encoding);
  },

  /** @param {string} [encoding] */
  getPrivateKey(encoding) {
    return encoded(generated(this[kState].privateKey, 'private'), encoding);
  },
});

Object.assign(DiffieHellmanGroup.prototype, groupMethods);
Object.assign(DiffieHellman.prototype, groupMethods, /** @type {ThisType<Party>} */ ({
  /** @type {(key: unknown, encoding?: string) => Party} */
  setPublicKey(key, encoding) {
    this[kState].publicKey = trimNumber(textOrBytes(key, 'key', encoding));
    return this;
  },

  /** @type {(key: unknown, encoding?: string) => Party} */
  setPrivateKey(key, encoding) {
    this[kState].privateKey = trimNumber(textOrBytes(key, 'key', encoding));
    return this;
  },
}));

/**
 * @typedef {object} CurveParty
 * @property {import('./curves.js').Curve} curve
 * @property {Uint8Array} [point]
 * @property {Uint8Array} [scalar]
 */

/**
 * @this {Party}
 * @param {string} curve
 * @returns {Party}
 */
function ECDH(curve) {
  if (!(this instanceof ECDH)) return Reflect.construct(ECDH, [curve]);
  validateString(curve, 'curve');
  Reflect.set(this, kState, { curve: getCurve(curve), point: undefined, scalar: undefined });
  return this;
}

/** @param {any} format */
function pointForm(format) {
  if (!format) return 'uncompressed';
  if (typeof format === 'string' && Object.hasOwn(POINT_FORMS, format)) {
    return /** @type {keyof POINT_FORMS} */ (format);
  }
  throw codedError(TypeError, 'ERR_CRYPTO_ECDH_INVALID_FORMAT',
    `Invalid ECDH format: ${String(format)}`);
}

/**
 * @param {import('./curves.js').Curve} curve
 * @param {Uint8Array} bytes
 * @param {keyof POINT_FORMS} [form]
 */
function readPoint(curve, bytes, form) {
  const point = convertPoint(curve, bytes, form);
  if (point === undefined) throw operationFailed('Failed to convert Buffer to EC_POINT');
  return point;
}

/** @type {(key: unknown, curve: string, from?: string, to?: string, format?: string) => unknown} */
ECDH.convertKey = function convertKey(key, curve, inputEncoding, outputEncoding, format) {
  validateString(curve, 'curve');
  const bytes = textOrBytes(key, 'key', inputEncoding);
  const form = pointForm(format);
  if (bytes.length === 0) return '';
  return encoded(readPoint(getCurve(curve), bytes, form), outputEncoding);
};

Object.assign(ECDH.prototype, /** @type {ThisType<Party & {[kState]: CurveParty}>} */ ({
  /** @type {(key: unknown, inputEncoding?: string, outputEncoding?: string) => unknown} */
  computeSecret(key, inputEncoding, outputEncoding) {
    const { curve, point, scalar } = this[kState];
    const other = convertPoint(curve, textOrBytes(key, 'key', inputEncoding));
    const own = scalar && publicPoint(curve, scalar);
    if (point && (!own || Buffer.compare(own, point) !== 0)) {
      throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYPAIR', 'Invalid key pair');
    }
    if (other === undefined || other.length === 1) {
      throw codedError(Error, 'ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY',
        'Public key is not valid for specified curve');
    }
    if (!own) throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYPAIR', 'Invalid key pair');
    const secret = agree(
      curveKey(curve, own, scalar).handle,
      curveKey(curve, other).handle,
      [],
      false,
    );
    if (secret instanceof Error) throw operationFailed('Failed to compute ECDH key');
    return encoded(secret, outputEncoding);
  },

  /** @type {(key: unknown, encoding?: string) => Party} */
  setPrivateKey(key, encoding) {
    const scalar = trimNumber(textOrBytes(key, 'key', encoding));
    const point = publicPoint(this[kState].curve, scalar);
    if (point === undefined) {
      throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYTYPE',
        'Private key is not valid for specified curve.');
    }
    Object.assign(this[kState], { point, scalar });
    return this;
  },

  setPublicKey: deprecate(/** @this {Party} */ function setPublicKey(
    /** @type {unknown} */ key, /** @type {string | undefined} */ encoding) {
    this[kState].point = readPoint(this[kState].curve, textOrBytes(key, 'key', encoding));
    return this;
  }, 'ecdh.setPublicKey() is deprecated.', 'DEP0031'),

  /** @param {string} [encoding] */
  getPrivateKey(encoding) {
    const { scalar } = this[kState];
    if (scalar === undefined) throw operationFailed('Failed to get ECDH private key');
    return encoded(scalar, encoding);
  },

  /** @type {(encoding?: string, format?: string) => unknown} */
  generateKeys(encoding, format) {
    const handle = checked(keys.generate('EC', ['group', this[kState].curve.name]));
    const { pub, priv } = new AsymmetricKey('private', handle).parts(true);
    Object.assign(this[kState], { point: pub, scalar: priv });
    return this.getPublicKey(encoding, format);
  },

  /** @type {(encoding?: string, format?: string) => unknown} */
  getPublicKey(encoding, format) {
    const form = pointForm(format);
    const { curve, point } = this[kState];
    if (point === undefined) throw operationFailed('Failed to get ECDH public key');
    return encoded(readPoint(curve, point, form), encoding);
  },
}));

/** @param {string} name */
const createDiffieHellmanGroup = (name) => DiffieHellmanGroup(name);

module.exports = {
  DiffieHellman,
  DiffieHellmanGroup,
  ECDH,
  /** @type {(sizeOrKey: unknown, a?: any, b?: any, c?: string) => Party} */
  createDiffieHellman: (sizeOrKey, keyEncoding, generator, genEncoding) =>
    DiffieHellman(sizeOrKey, keyEncoding, generator, genEncoding),
  createDiffieHellmanGroup,
  /** @param {string} curve */
  createECDH: (curve) => ECDH(curve),
  getDiffieHellman: createDiffieHellmanGroup,
  groupDomain,
  modpPrime,
};
