'use strict';

// Reads an asymmetric key in any of the forms that node:crypto takes, and writes one as asked.

const { codedError, invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { isObject } = require('../../base/kinds.js');
const { validateObject, validateOneOf, validateString } = require('../../base/validate.js');
const { BINARY_TYPES, binaryBytes, encoded, isBinary, textOrBytes } = require('./inputs.js');
const { checked } = require('./jobs.js');
const { fromJwk, invalidJwk, toJwk } = require('./jwk.js');
const { AsymmetricKey, KEY_KINDS, Secret, materialOf, wrongKeyType } = require('./material.js');
const { fromRaw, incompatibleEncoding, toRaw } = require('./raw-keys.js');

const native = binding('keys');

/** @typedef {'public' | 'private'} Half */
/**
 * What is wanted of an argument. A private key will do for a public one, but only 'public' takes
 * a KeyObject that is public already. 'new private' takes no KeyObject.
 * @typedef {Half | 'new public' | 'new private'} Purpose
 */

const FORMATS = { public: ['raw-public'], private: ['raw-private', 'raw-seed'] };
const STRUCTURES = { public: ['spki', 'pkcs1'], private: ['pkcs8', 'pkcs1', 'sec1'] };
/** The blocks of PEM that hold a public key, in the order in which they count. */
const PUBLIC_BLOCKS = [
  ['PUBLIC KEY', 'spki'], ['RSA PUBLIC KEY', 'pkcs1'], ['CERTIFICATE', 'certificate'],
];
const NO_PASSPHRASE = new Uint8Array(0);

/** @param {unknown} value */
const isTextOrBytes = (value) => typeof value === 'string' || isBinary(value);

/** @param {any} value */
const isUrl = (value) => isObject(value) && Boolean(Object(value).href && Object(value).protocol);

/**
 * @param {string} structure
 * @param {Uint8Array} data
 * @param {Uint8Array | undefined} passphrase
 */
function readPrivate(structure, data, passphrase) {
  if (structure === 'pkcs8' && !passphrase) return AsymmetricKey.fromDer('private', data);
  if (structure !== 'pem' && data.length === 0) throw new Error('Failed to read private key');
  const handle = /** @type {object} */ (native.readPrivate(structure, data, passphrase));
  return new AsymmetricKey('private', checked(handle, 'Failed to read private key'));
}

/**
 * @param {string} structure
 * @param {Uint8Array} data
 * @param {Uint8Array | undefined} passphrase
 */
function readEither(structure, data, passphrase) {
  /** @param {object | Error} handle */
  const asPublic = (handle) =>
    new AsymmetricKey('public', checked(handle, 'Failed to read asymmetric key'));
  if (structure === 'pem') {
    for (const [label, inside] of PUBLIC_BLOCKS) {
      const der = native.readPem(data, label);
      if (der) return asPublic(native.readPublic(inside, new Uint8Array(der)));
    }
  } else if (STRUCTURES.public.includes(structure)) {
    const handle = native.readPublic(structure, data);
    // PKCS #1 has both halves.
    if (structure === 'spki' || !(handle instanceof Error)) return asPublic(handle);
  }
  return readPrivate(structure, data, passphrase);
}

/**
 * @param {import('./material.js').Material} material
 * @param {Purpose} purpose
 */
function acceptMaterial(material, purpose) {
  if (material instanceof Secret || (material.type === 'public' && purpose !== 'public')) {
    throw wrongKeyType(material, purpose === 'public' ? 'private or public' : 'private');
  }
  return material;
}

/**
 * @param {Record<string, any>} options
 * @param {boolean} isPrivate
 * @param {string} name
 */
function readRaw({ key, format, asymmetricKeyType, namedCurve }, isPrivate, name) {
  if (isPrivate && format === 'raw-public') throw invalidArgValue(`${name}.format`, format);
  const bytes = binaryBytes(key, `${name}.key`);
  validateString(asymmetricKeyType, `${name}.asymmetricKeyType`);
  if (asymmetricKeyType === 'ec') validateString(namedCurve, `${name}.namedCurve`);
  const kind = KEY_KINDS.get(asymmetricKeyType);
  const read = kind && fromRaw(kind, format, bytes, namedCurve);
  if (read) return read;
  throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE',
    kind ? 'Invalid key data' : `Invalid asymmetricKeyType: ${asymmetricKeyType}`);
}

/**
 * @param {unknown} input A key, or options with one in `key`.
 * @param {Purpose} purpose
 * @param {string} [name]
 * @returns {AsymmetricKey}
 */
function readKey(input, purpose, name = 'key') {
  const isPrivate = purpose.endsWith('private');
  const takesObjects = purpose !== 'new private';
  const given = takesObjects && materialOf(input);
  if (given) return acceptMaterial(given, purpose);
  const isBare = !isObject(input) || isBinary(input) || isUrl(input) ||
    materialOf(input) !== undefined;
  /** @type {Record<string, any>} */
  const options = isBare ? { key: input } : Object(input);
  const { key, format = 'pem', encoding } = options;
  const inner = takesObjects && materialOf(key);
  if (inner) return acceptMaterial(inner, purpose);
  if (format === 'jwk') {
    validateObject(key, `${name}.key`);
    const read = fromJwk(key);
    if (!isPrivate || read.type === 'private') return read;
    throw invalidJwk('JWK does not contain private key material');
  }
  if ([...FORMATS.public, ...FORMATS.private].includes(format)) {
    return readRaw(options, isPrivate, name);
  }
  if (!isTextOrBytes(key) && !(isPrivate && isUrl(key))) {
    const others = [...takesObjects ? ['KeyObject', 'CryptoKey'] : [], ...isPrivate ? ['URL'] : []];
    throw invalidArgType(
      isBare ? name : `${name}.key`,
      ['string', ...BINARY_TYPES, ...others],
      key,
    );
  }
  const passphrase = readPassphrase(options.passphrase, `${name}.passphrase`, encoding);
  if (!isTextOrBytes(key)) {
    const { properties } = options;
    if (properties !== undefined) validateString(properties, `${name}.properties`);
    const handle = native.loadPrivate(key.href, properties, passphrase);
    return new AsymmetricKey('private', checked(handle, 'Failed to read private key'));
  }
  if (format !== 'pem' && format !== 'der') throw invalidArgValue(`${name}.format`, format);
  const { type } = options;
  const isKnown = STRUCTURES.private.includes(type) || (!isPrivate && type === 'spki');
  if (!isKnown && (format === 'der' || type !== undefined)) {
    throw invalidArgValue(`${name}.type`, type);
  }
  const read = isPrivate ? readPrivate : readEither;
  return read(format === 'pem' ? format : type, textOrBytes(key, name, encoding), passphrase);
}

/**
 * @param {unknown} passphrase
 * @param {string} name
 * @param {string} [encoding]
 */
function readPassphrase(passphrase, name, encoding) {
  if (passphrase === undefined) return undefined;
  if (!isTextOrBytes(passphrase)) throw invalidArgValue(name, passphrase);
  return textOrBytes(passphrase, name, encoding);
}

/**
 * @param {Record<string, any>} options
 * @param {string} name
 * @returns {[cipher: string | undefined, passphrase: Uint8Array]}
 */
function readEncryption({ cipher, passphrase, format, type, encoding }, name) {
  if (cipher === undefined || cipher === null) {
    if (passphrase === undefined) return [undefined, NO_PASSPHRASE];
    throw invalidArgValue(`${name}.cipher`, cipher, 'is required when a passphrase is specified');
  }
  if (typeof cipher !== 'string') throw invalidArgValue(`${name}.cipher`, cipher);
  if (format === 'der' && type !== 'pkcs8') {
    throw incompatibleEncoding(`${type} does not support encryption.`);
  }
  const bytes = readPassphrase(passphrase, `${name}.passphrase`, encoding);
  if (bytes === undefined) throw invalidArgValue(`${name}.passphrase`, passphrase);
  require('./cipher-engine.js').getCipher(cipher);
  return [cipher, new Uint8Array(bytes)];
}

/**
 * Checks how a key is to be written, which may be before the key exists.
 * @param {Record<string, any>} options
 * @param {Half} half
 * @param {string | undefined} keyType
 * @param {string} name
 * @returns {(key: AsymmetricKey) => unknown}
 */
function keyWriter(options, half, keyType, name) {
  const { format, type } = options;
  if (format === 'jwk' || FORMATS[half].includes(format)) {
    if (half === 'private' && (options.cipher !== undefined || options.passphrase !== undefined)) {
      throw incompatibleEncoding(`${format} does not support encryption.`);
    }
    if (format === 'jwk') return toJwk;
    const hasForm = keyType === 'ec' && half === 'public' && type !== undefined;
    if (hasForm) validateOneOf(type, `${name}.type`, ['compressed', 'uncompressed']);
    return (key) => encoded(toRaw(key, format, hasForm ? type : undefined));
  }
  if (format !== 'pem' && format !== 'der') throw invalidArgValue(`${name}.format`, format);
  if (!STRUCTURES[half].includes(type)) throw invalidArgValue(`${name}.type`, type);
  if (type === 'pkcs1' && keyType !== 'rsa') {
    throw incompatibleEncoding('pkcs1 can only be used for RSA keys.');
  }
  if (type === 'sec1' && keyType !== 'ec') {
    throw incompatibleEncoding('sec1 can only be used for EC keys.');
  }
  const asPem = format === 'pem';
  const encryption = half === 'private' && readEncryption(options, name);
  return ({ handle }) => {
    const written = encryption
      ? native.writePrivate(handle, type === 'pkcs8', asPem, ...encryption)
      : native.writePublic(handle, type === 'spki', asPem);
    return encoded(checked(written, `Failed to encode ${half} key`), asPem ? 'latin1' : undefined);
  };
}

module.exports = { keyWriter, readKey };
