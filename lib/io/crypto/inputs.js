'use strict';

// Turns the arguments that node:crypto's functions share into bytes and digests.

const { Buffer } = require('../../core/buffer/index.js');
const { isAnyArrayBuffer } = require('../../base/types.js');
const { bytesOf } = require('../../core/buffer/memory.js');
const { codedError, invalidArgType, outOfRange } = require('../../base/errors.js');

const native = binding('crypto');

/** @typedef {{algorithm: object, size: number, extendable: boolean}} Digest */

// OpenSSL measures keys and salts with an int.
const LARGEST_SECRET = 2 ** 31 - 1;
const BINARY_TYPES = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];

/** @type {Map<string, Digest>} */
const digests = new Map();

/** @param {string} name */
function findDigest(name) {
  const key = name.toLowerCase();
  if (!digests.has(key)) {
    const found = native.findDigest(key);
    if (found) digests.set(key, { algorithm: found[0], size: found[1], extendable: found[2] });
  }
  return digests.get(key);
}

/** @param {string} name */
function invalidDigest(name) {
  return codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`);
}

/** @param {string} name */
function getDigest(name) {
  const digest = findDigest(name);
  if (digest === undefined) throw invalidDigest(name);
  return digest;
}

/**
 * @param {any} value
 * @param {string} name
 * @param {string[]} [expected]
 */
function binaryBytes(value, name, expected = BINARY_TYPES) {
  if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return bytesOf(value);
  throw invalidArgType(name, expected, value);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {string} [encoding]
 * @param {string[]} [alsoExpected]  types that the caller has dealt with
 */
function textOrBytes(value, name, encoding, alsoExpected = []) {
  if (typeof value === 'string') return Buffer.from(value, encoding === 'buffer' ? '' : encoding);
  const bytes = binaryBytes(value, name, ['string', ...BINARY_TYPES, ...alsoExpected]);
  if (bytes.length > LARGEST_SECRET) {
    throw outOfRange(name, `at most ${LARGEST_SECRET} bytes`, bytes.length);
  }
  return bytes;
}

module.exports = { binaryBytes, findDigest, getDigest, invalidDigest, textOrBytes };
