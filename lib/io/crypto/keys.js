'use strict';

// KeyObject and the functions that make one.

const { invalidArgType, invalidArgValue, invalidThis } = require('../../base/errors.js');
const { validateObject, validateOneOf } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');
const { Recipe, kClone } = require('../../core/web/clone-keys.js');
const { encoded, textOrBytes, toBigInt } = require('./inputs.js');
const { AsymmetricKey, Secret, cryptoKeys, keyObjects, unpackMaterial } = require('./material.js');

/** @typedef {import('./material.js').Material} Material */

/** @param {object} key */
function own(key) {
  const material = keyObjects.get(key);
  if (material === undefined) throw invalidThis('KeyObject');
  return material;
}

/** @param {object} key */
function ownAsymmetric(key) {
  const material = own(key);
  if (material instanceof AsymmetricKey) return material;
  throw invalidThis('AsymmetricKeyObject');
}

/** @param {object} key */
function ownSecret(key) {
  const material = own(key);
  if (material instanceof Secret) return material.bytes;
  throw invalidThis('SecretKeyObject');
}

class KeyObject {
  /**
   * @param {string} type
   * @param {Material} handle
   */
  constructor(type, handle) {
    if (!['secret', 'public', 'private'].includes(type)) throw invalidArgValue('type', type);
    if (!(handle instanceof Secret || handle instanceof AsymmetricKey)) {
      throw invalidArgType('handle', 'object', handle);
    }
    keyObjects.set(this, handle);
  }

  get type() {
    return own(this).type;
  }

  /** @param {object} key */
  static from(key) {
    const slots = cryptoKeys.get(key);
    if (slots === undefined) throw invalidArgType('key', 'CryptoKey', key);
    if (!slots.extractable) {
      warnOnce('Passing a non-extractable CryptoKey to KeyObject.from() is deprecated.',
        'DeprecationWarning', 'DEP0204');
    }
    return toKeyObject(slots.material);
  }

  /**
   * @param {unknown} algorithm
   * @param {unknown} extractable
   * @param {unknown} keyUsages
   */
  toCryptoKey(algorithm, extractable, keyUsages) {
    return require('./web/operations.js').adoptKey(own(this), algorithm, extractable, keyUsages);
  }

  /** @param {KeyObject} otherKeyObject */
  equals(otherKeyObject) {
    const other = keyObjects.get(otherKeyObject);
    if (other === undefined) throw invalidArgType('otherKeyObject', 'KeyObject', otherKeyObject);
    const material = own(this);
    return material.type === other.type && material.equals(/** @type {any} */ (other));
  }

  [kClone]() {
    return new Recipe(module, reviveKeyObject, own(this).pack());
  }
}
Object.defineProperty(KeyObject.prototype, Symbol.toStringTag,
  { value: 'KeyObject', configurable: true });

class SecretKeyObject extends KeyObject {
  get symmetricKeySize() {
    return ownSecret(this).length;
  }

  /** @param {{format?: string}} [options] */
  export(options) {
    const bytes = ownSecret(this);
    if (options === undefined) return encoded(bytes);
    validateObject(options, 'options');
    validateOneOf(options.format, 'options.format', [undefined, 'buffer', 'jwk']);
    return options.format === 'jwk'
      ? { kty: 'oct', k: bytes.toString('base64url') }
      : encoded(bytes);
  }
}

/** @param {string} name OpenSSL's, such as SHA2-512/256. */
function traditionalDigestName(name) {
  return name.toLowerCase().replace('sha2-', 'sha').replace('/', '-');
}

/** @param {AsymmetricKey} key */
function detailsOf(key) {
  const parts = key.parts(false);
  switch (key.family) {
    case 'rsa':
      return {
        modulusLength: key.bits,
        publicExponent: toBigInt(parts.e),
        // OpenSSL leaves out what is SHA-1, the default.
        ...parts.saltlen !== undefined && {
          hashAlgorithm: traditionalDigestName(parts.digest ?? 'sha1'),
          mgf1HashAlgorithm: traditionalDigestName(parts['mgf1-digest'] ?? 'sha1'),
          saltLength: parts.saltlen,
        },
      };
    case 'dsa':
      return { modulusLength: key.bits, divisorLength: toBigInt(parts.q).toString(2).length };
    case 'ec':
      return parts.group === undefined ? {} : { namedCurve: parts.group };
    default:
      return {};
  }
}

class AsymmetricKeyObject extends KeyObject {
  get asymmetricKeyType() {
    return ownAsymmetric(this).kind?.type;
  }

  get asymmetricKeyDetails() {
    return detailsOf(ownAsymmetric(this));
  }
}

/**
 * @param {AsymmetricKey} key
 * @param {any} options
 */
function exportKey(key, options) {
  validateObject(options, 'options');
  return require('./key-formats.js').keyWriter(options, key.type, key.kind?.type, 'options')(key);
}

class PublicKeyObject extends AsymmetricKeyObject {
  /** @param {unknown} options */
  export(options) {
    return exportKey(ownAsymmetric(this), options);
  }
}

class PrivateKeyObject extends AsymmetricKeyObject {
  /** @param {unknown} options */
  export(options) {
    return exportKey(ownAsymmetric(this), options);
  }
}

const CLASSES = { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject };

/** @param {Material} material */
function toKeyObject(material) {
  return new CLASSES[material.type](material.type, material);
}

/** @param {import('./material.js').PackedMaterial} packed */
function reviveKeyObject(packed) {
  return toKeyObject(unpackMaterial(packed));
}

/**
 * @param {unknown} key
 * @param {string} [encoding]
 */
function createSecretKey(key, encoding) {
  return toKeyObject(new Secret(textOrBytes(key, 'key', encoding)));
}

/** @param {unknown} key */
function createPublicKey(key) {
  return toKeyObject(require('./key-formats.js').readKey(key, 'new public').toPublic());
}

/** @param {unknown} key */
function createPrivateKey(key) {
  return toKeyObject(require('./key-formats.js').readKey(key, 'new private'));
}

module.exports = {
  KeyObject, createPrivateKey, createPublicKey, createSecretKey, reviveKeyObject, toKeyObject,
};
