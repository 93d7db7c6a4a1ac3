'use strict';

// Secret keys, for HMAC and HKDF. gyre has no asymmetric keys.

const { Buffer } = require('../../core/buffer/index.js');
const { illegalConstructor, invalidArgType, invalidThis } = require('../../base/errors.js');
const { validateObject, validateOneOf } = require('../../base/validate.js');
const { kClone } = require('../../core/web/clone-keys.js');
const { textOrBytes } = require('./inputs.js');

/** @type {WeakMap<object, Buffer>} */
const secrets = new WeakMap();

/** @param {object} key */
function secretOf(key) {
  const secret = secrets.get(key);
  if (secret === undefined) throw invalidThis('KeyObject');
  return secret;
}

class KeyObject {
  constructor() {
    throw illegalConstructor();
  }

  get type() {
    return secretOf(this) && 'secret';
  }

  /** @param {KeyObject} other */
  equals(other) {
    if (!secrets.has(other)) throw invalidArgType('otherKeyObject', 'KeyObject', other);
    return binding('crypto').equalInConstantTime(secretOf(this), secretOf(other));
  }
}
Object.defineProperty(KeyObject.prototype, Symbol.toStringTag, { value: 'KeyObject' });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return secretOf(this).length;
  }

  /** @param {{format?: string}} [options] */
  export(options = {}) {
    validateObject(options, 'options');
    validateOneOf(options.format, 'options.format', [undefined, 'buffer', 'jwk']);
    if (options.format !== 'jwk') return Buffer.from(secretOf(this));
    return { kty: 'oct', k: secretOf(this).toString('base64url') };
  }

  [kClone]() {
    return createSecretKey(secretOf(this));
  }
}

/**
 * @param {unknown} key
 * @param {string} [encoding]
 * @returns {SecretKeyObject}
 */
function createSecretKey(key, encoding) {
  const object = Object.create(SecretKeyObject.prototype);
  secrets.set(object, Buffer.from(new Uint8Array(textOrBytes(key, 'key', encoding)).buffer));
  return object;
}

/**
 * @param {any} key
 * @param {string} name
 * @param {string} [encoding]
 */
function keyBytes(key, name, encoding) {
  return secrets.get(key) ?? textOrBytes(key, name, encoding, ['KeyObject', 'CryptoKey']);
}

module.exports = { KeyObject, createSecretKey, keyBytes };
