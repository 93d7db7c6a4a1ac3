'use strict';

// What asymmetric keys do besides signing: RSA encryption, agreement and encapsulation.

const { codedError, invalidArgValue } = require('../../base/errors.js');
const { validateFunction, validateObject, validateString } = require('../../base/validate.js');
const { encoded, findDigest, textOrBytes } = require('./inputs.js');
const { checked, operationFailed, run } = require('./jobs.js');
const { readKey } = require('./key-formats.js');

const native = binding('keyUses');

/** @typedef {import('./material.js').AsymmetricKey} AsymmetricKey */

const PKCS1_PADDING = 1;
const OAEP_PADDING = 4;
const AGREEING_TYPES = ['dh', 'ec', 'x25519', 'x448'];
/** @type {Record<string, string | undefined>} What OpenSSL needs told, by the family of the key. */
const KEM_SCHEMES = { rsa: 'RSASVE', ec: 'DHKEM', okp: 'DHKEM' };

/**
 * @param {unknown} hash
 * @param {string} name
 */
function oaepDigest(hash, name) {
  if (hash === undefined) return undefined;
  validateString(hash, name);
  const digest = findDigest(`${hash}`);
  if (digest) return digest.name;
  throw codedError(Error, 'ERR_OSSL_EVP_INVALID_DIGEST', 'Invalid digest used');
}

/**
 * @param {'encrypt' | 'decrypt' | 'signDigest' | 'recover'} operation
 * @param {'public' | 'private'} half
 * @param {number} usualPadding
 */
function rsaFunction(operation, half, usualPadding) {
  /** @type {(key: any, buffer: unknown) => unknown} */
  return (key, buffer) => {
    const { handle } = readKey(key, half);
    const { oaepHash, mgf1Hash, oaepLabel, encoding } = key;
    const padding = key.padding || usualPadding;
    if (padding !== (padding | 0)) throw invalidArgValue('key.padding', padding);
    const oaep = [
      'digest', oaepDigest(oaepHash, 'key.oaepHash'),
      'mgf1-digest', oaepDigest(mgf1Hash, 'key.mgf1Hash'),
      'oaep-label',
      oaepLabel === undefined ? undefined : textOrBytes(oaepLabel, 'key.oaepLabel', encoding),
    ];
    const params = ['pad-mode', padding, ...padding === OAEP_PADDING ? oaep : []];
    return encoded(
      checked(native[operation](handle, params, textOrBytes(buffer, 'buffer', encoding))),
    );
  };
}

/**
 * @param {any} options
 * @param {unknown} [callback]
 */
function diffieHellman(options, callback) {
  validateObject(options, 'options');
  if (callback !== undefined) validateFunction(callback, 'callback');
  const [own, peer] = /** @type {const} */ (['private', 'public']).map((half) => {
    const key = options[`${half}Key`];
    if (key === undefined || key === null) throw invalidArgValue(`options.${half}Key`, key);
    return readKey(key, half, `options.${half}Key`);
  });
  if (own.kind !== peer.kind || !AGREEING_TYPES.includes(`${own.kind?.type}`)) {
    throw codedError(Error, 'ERR_CRYPTO_INCOMPATIBLE_KEY',
      `Incompatible key types for Diffie-Hellman: ${own.kind?.type} and ${peer.kind?.type}`);
  }
  const params = own.family === 'dh' ? ['pad', 1] : [];
  return run({
    start: (done) => native.agree(own.handle, peer.handle, params, true, done),
    finish: (outcome) => encoded(checked(outcome, 'Deriving bits failed')),
  }, callback);
}

/** @param {AsymmetricKey} key */
const kemParams = (key) => ['operation', KEM_SCHEMES[`${key.family}`]];

/**
 * @param {unknown} key
 * @param {unknown} [callback]
 */
function encapsulate(key, callback) {
  const publicKey = readKey(key, 'public');
  return run({
    start: (done) => native.encapsulate(publicKey.handle, kemParams(publicKey), done),
    finish(outcome) {
      if (outcome instanceof Error) throw operationFailed('Encapsulation failed');
      return { sharedKey: encoded(outcome[0]), ciphertext: encoded(outcome[1]) };
    },
  }, callback);
}

/**
 * @param {unknown} key
 * @param {unknown} ciphertext
 * @param {unknown} [callback]
 */
function decapsulate(key, ciphertext, callback) {
  const privateKey = readKey(key, 'private');
  const bytes = textOrBytes(ciphertext, 'ciphertext');
  return run({
    start: (done) => native.decapsulate(privateKey.handle, kemParams(privateKey), bytes, done),
    finish(outcome) {
      if (outcome instanceof Error) throw operationFailed('Decapsulation failed');
      return encoded(outcome);
    },
  }, callback);
}

module.exports = {
  decapsulate,
  diffieHellman,
  encapsulate,
  privateDecrypt: rsaFunction('decrypt', 'private', OAEP_PADDING),
  privateEncrypt: rsaFunction('signDigest', 'private', PKCS1_PADDING),
  publicDecrypt: rsaFunction('recover', 'public', PKCS1_PADDING),
  publicEncrypt: rsaFunction('encrypt', 'public', OAEP_PADDING),
};
