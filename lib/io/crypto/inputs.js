'use strict';

// What node:crypto's functions share in taking and giving bytes, numbers and digests.

const { Buffer } = require('../../core/buffer/index.js');
const { isAnyArrayBuffer } = require('../../base/types.js');
const { fromString } = require('../../core/buffer/create.js');
const { findEncoding, hex, utf8 } = require('../../core/buffer/encodings.js');
const { bytesOf, newBuffer } = require('../../core/buffer/memory.js');
const { codedError, invalidArgType, invalidArgValue, outOfRange } = require('../../base/errors.js');

/** @typedef {{algorithm: object, name: string, size: number, extendable: boolean}} Digest */

// OpenSSL measures keys and salts with an int.
const LARGEST_SECRET = 2 ** 31 - 1;
const BINARY_TYPES = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];

/** @type {Map<string, Digest>} */
const digests = new Map();

/**
 * @param {string} name
 * @returns {Digest | undefined}
 */
function findDigest(name) {
  const key = name.toLowerCase();
  if (!digests.has(key)) {
    const found = binding('digests').findDigest(key);
    if (found === undefined) return undefined;
    digests.set(key, { algorithm: found[0], name: found[1], size: found[2], extendable: found[3] });
  }
  return digests.get(key);
}

/**
 * @param {string} name
 * @param {string} [role]
 */
function invalidDigest(name, role = 'digest') {
  return codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid ${role}: ${name}`);
}

/**
 * @param {string} name
 * @param {string} [role]
 */
function getDigest(name, role = undefined) {
  const digest = findDigest(name);
  if (digest === undefined) throw invalidDigest(name, role);
  return digest;
}

/**
 * OpenSSL's names as Node lists them: no object identifiers, and each spelling once.
 * @param {string[]} provided
 * @param {string[]} [traditional] These keep their case.
 */
function listNames(provided, traditional = []) {
  const names = provided.filter((name) => !/^[\d.]+$/.test(name)).map((name) => name.toLowerCase());
  return [...new Map([...names, ...traditional].map((name) => [name.toLowerCase(), name])).values()]
    .sort();
}

/**
 * @param {any} value
 * @returns {value is ArrayBufferView | ArrayBufferLike}
 */
function isBinary(value) {
  return ArrayBuffer.isView(value) || isAnyArrayBuffer(value);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {string[]} [expected]
 */
function binaryBytes(value, name, expected = BINARY_TYPES) {
  if (isBinary(value)) return bytesOf(value);
  throw invalidArgType(name, expected, value);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {string} [encoding]
 * @param {string[]} [alsoExpected]  types that the caller has dealt with
 * @returns {Uint8Array}
 */
function textOrBytes(value, name, encoding, alsoExpected = []) {
  if (typeof value === 'string') return Buffer.from(value, encoding === 'buffer' ? '' : encoding);
  if (!isBinary(value)) {
    throw invalidArgType(name, ['string', ...BINARY_TYPES, ...alsoExpected], value);
  }
  const bytes = bytesOf(value);
  if (bytes.length > LARGEST_SECRET) {
    throw outOfRange(name, `at most ${LARGEST_SECRET} bytes`, bytes.length);
  }
  return bytes;
}

/**
 * The argument of an `update()`.
 * @param {unknown} data
 * @param {string} name
 * @param {string} [encodingName]
 */
function dataBytes(data, name, encodingName) {
  if (ArrayBuffer.isView(data)) return data;
  if (typeof data !== 'string') {
    throw invalidArgType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  const encoding = (encodingName && findEncoding(encodingName)) || utf8;
  if (encoding === hex && data.length % 2 !== 0) {
    throw invalidArgValue('encoding', encodingName, `is invalid for data of length ${data.length}`);
  }
  return fromString(data, encoding);
}

/**
 * A result as text, or else as a Buffer of its own.
 * @param {Uint8Array | ArrayBuffer} bytes An ArrayBuffer is not copied.
 * @param {string} [encoding]
 */
function encoded(bytes, encoding = undefined) {
  const buffer = newBuffer(/** @type {ArrayBuffer} */ (bytes));
  return encoding && encoding !== 'buffer' ? buffer.toString(encoding) : buffer;
}

/** @param {Uint8Array | ArrayBuffer} bytes Big-endian. */
function toBigInt(bytes) {
  return BigInt(`0x0${hex.read(bytesOf(bytes), 0, bytes.byteLength)}`);
}

/**
 * @param {bigint} number
 * @returns {Uint8Array} Big-endian.
 */
function fromBigInt(number) {
  const digits = number.toString(16);
  return fromString(digits.length % 2 === 0 ? digits : `0${digits}`, hex);
}

/**
 * A big-endian number with no leading zeros.
 * @param {Uint8Array} bytes
 */
function trimNumber(bytes) {
  const start = bytes.findIndex((byte) => byte !== 0);
  return new Uint8Array(start === -1 ? [] : bytes.subarray(start));
}

/**
 * @param {Uint8Array} bytes A big-endian number.
 * @param {number} size
 */
function padNumber(bytes, size) {
  const padded = new Uint8Array(Math.max(size, bytes.length));
  padded.set(bytes, padded.length - bytes.length);
  return padded;
}

module.exports = {
  BINARY_TYPES, binaryBytes, dataBytes, encoded, findDigest, fromBigInt, getDigest, invalidDigest,
  isBinary, listNames, padNumber, textOrBytes, toBigInt, trimNumber,
};
