'use strict';

// The key behind a KeyObject or a CryptoKey, which scripts never get hold of.

const { codedError } = require('../../base/errors.js');
const { warnOnce } = require('../../base/warn-once.js');
const { newBuffer } = require('../../core/buffer/memory.js');
const { textOrBytes } = require('./inputs.js');
const { checked } = require('./jobs.js');

/**
 * @typedef {object} KeyKind
 * @property {string} type As `asymmetricKeyType` has it.
 * @property {string} name As OpenSSL and JWK have it.
 * @property {'rsa' | 'dsa' | 'dh' | 'ec' | 'okp' | 'lattice' | 'hash-based'} family
 */

/** @type {[KeyKind['family'], string[]][]} */
const FAMILIES = [
  ['rsa', ['RSA', 'RSA-PSS']],
  ['dsa', ['DSA']],
  ['dh', ['DH']],
  ['ec', ['EC']],
  ['okp', ['Ed25519', 'Ed448', 'X25519', 'X448']],
  ['lattice', ['ML-DSA-44', 'ML-DSA-65', 'ML-DSA-87', 'ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024']],
  ['hash-based', ['SHA2', 'SHAKE'].flatMap((hash) =>
    ['128f', '128s', '192f', '192s', '256f', '256s'].map((size) => `SLH-DSA-${hash}-${size}`))],
];

/** @type {Map<string, KeyKind>} By their `type`. */
const KEY_KINDS = new Map(FAMILIES.flatMap(([family, names]) =>
  names.map((name) => [name.toLowerCase(), { type: name.toLowerCase(), name, family }])));

class Secret {
  /** @readonly */
  type = 'secret';

  /** @param {Uint8Array} bytes They are copied. */
  constructor(bytes) {
    this.bytes = newBuffer(/** @type {any} */ (bytes));
  }

  /** @param {Secret} other */
  equals(other) {
    return binding('crypto').equalInConstantTime(this.bytes, other.bytes);
  }

  /** @returns {PackedMaterial} */
  pack() {
    return [this.type, this.bytes];
  }
}

class AsymmetricKey {
  /** @type {Record<string, any> | undefined} */
  #publicParts;

  /**
   * @param {'public' | 'private'} type The handle of a public key may hold the private half too.
   * @param {object} handle
   */
  constructor(type, handle) {
    const { 0: name, 1: bits } = binding('keys').describe(handle);
    this.type = type;
    this.handle = handle;
    this.kind = KEY_KINDS.get(name.toLowerCase());
    this.bits = bits;
  }

  get family() {
    return this.kind?.family;
  }

  /**
   * By OpenSSL's names for them.
   * @param {boolean} withPrivate
   * @returns {Record<string, any>}
   */
  parts(withPrivate) {
    if (!withPrivate && this.#publicParts) return this.#publicParts;
    const parts = Object.create(null);
    for (const [name, value] of binding('keys').partsOf(this.handle, withPrivate)) {
      parts[name] = typeof value === 'object' ? newBuffer(checked(value)) : value;
    }
    if (!withPrivate) this.#publicParts = parts;
    return parts;
  }

  toPublic() {
    return new AsymmetricKey('public', this.handle);
  }

  /** @param {AsymmetricKey} other */
  equals(other) {
    return binding('keys').equal(this.handle, other.handle);
  }

  /**
   * As SubjectPublicKeyInfo or PKCS #8.
   * @returns {ArrayBuffer}
   */
  toDer() {
    return checked(this.type === 'public'
      ? binding('keys').writePublic(this.handle, true, false)
      : binding('keys').writePrivate(this.handle, true, false, undefined, new Uint8Array(0)));
  }

  /**
   * @param {'public' | 'private'} type
   * @param {Uint8Array} der
   */
  static fromDer(type, der) {
    const handle = type === 'public'
      ? binding('keys').readPublic('spki', der)
      : binding('keys').readPrivate('pkcs8', der, undefined);
    if (handle === false) {
      throw codedError(
        TypeError,
        'ERR_MISSING_PASSPHRASE',
        'Passphrase required for encrypted key',
      );
    }
    return new AsymmetricKey(type, checked(handle, `Failed to read ${type} key`));
  }

  /** @returns {PackedMaterial} */
  pack() {
    return [this.type, new Uint8Array(this.toDer())];
  }
}

/** @typedef {Secret | AsymmetricKey} Material */
/** @typedef {[type: Material['type'], bytes: Uint8Array]} PackedMaterial For another thread. */

/** @param {PackedMaterial} packed */
function unpackMaterial([type, bytes]) {
  return type === 'secret' ? new Secret(bytes) : AsymmetricKey.fromDer(type, bytes);
}

/** @type {WeakMap<object, Material>} */
const keyObjects = new WeakMap();
/** @type {WeakMap<object, import('./web/crypto-key.js').Slots>} */
const cryptoKeys = new WeakMap();

/**
 * @param {any} key
 * @returns {Material | undefined} Unless it is neither a KeyObject nor a CryptoKey.
 */
function materialOf(key) {
  const material = keyObjects.get(key);
  if (material !== undefined || !cryptoKeys.has(key)) return material;
  warnOnce('Passing a CryptoKey to node:crypto functions is deprecated.', 'DeprecationWarning',
    'DEP0203');
  return cryptoKeys.get(key)?.material;
}

/**
 * @param {Material} material
 * @param {string} expected
 */
function wrongKeyType(material, expected) {
  return codedError(TypeError, 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE',
    `Invalid key object type ${material.type}, expected ${expected}.`);
}

/**
 * @param {unknown} key
 * @param {string} name
 * @param {string} [encoding]
 * @returns {Uint8Array}
 */
function secretBytes(key, name, encoding = undefined) {
  const material = typeof key === 'string' ? undefined : materialOf(key);
  if (material === undefined) return textOrBytes(key, name, encoding, ['KeyObject', 'CryptoKey']);
  if (material instanceof Secret) return material.bytes;
  throw wrongKeyType(material, 'secret');
}

module.exports = {
  AsymmetricKey, KEY_KINDS, Secret, cryptoKeys, keyObjects, materialOf, secretBytes, unpackMaterial,
  wrongKeyType,
};
