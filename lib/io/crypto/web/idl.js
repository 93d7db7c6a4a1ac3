'use strict';

// Web IDL's conversions of the arguments of SubtleCrypto. Each takes a value and the words that
// start a complaint about it.

const { codedError } = require('../../../base/errors.js');
const { isObject } = require('../../../base/kinds.js');
const { isArrayBuffer, isSharedArrayBuffer } = require('../../../base/types.js');
const { bytesOf, isBytes } = require('../../../core/buffer/memory.js');
const { conversionError, toSequence } = require('../../../core/web/interfaces.js');
const { cryptoKeys } = require('../material.js');

/** @typedef {(value: any, where: Place) => any} Converter */
/** @typedef {{prefix: string, subject: string}} Place */
/** @typedef {[name: string, convert: Converter, isRequired?: boolean]} Member */

const KEY_USAGES = [
  'encrypt', 'decrypt', 'sign', 'verify', 'deriveKey', 'deriveBits', 'wrapKey', 'unwrapKey',
  'encapsulateKey', 'encapsulateBits', 'decapsulateKey', 'decapsulateBits',
];
const KEY_FORMATS = [
  'raw', 'raw-public', 'raw-seed', 'raw-secret', 'raw-private', 'pkcs8', 'spki', 'jwk',
];

/** @param {Place} where */
const opening = ({ prefix, subject }) => `${prefix}: ${subject}`;

/** @type {Converter} */
function string(value, where) {
  if (typeof value !== 'symbol') return `${value}`;
  throw conversionError(`${opening(where)} is a Symbol and cannot be converted to a string.`);
}

/**
 * @param {number} bits
 * @returns {Converter}
 */
function unsigned(bits) {
  return (value, where) => {
    if (typeof value === 'bigint' || typeof value === 'symbol') {
      throw conversionError(`${opening(where)} cannot be converted to a number.`);
    }
    const number = Math.trunc(+value);
    if (!Number.isFinite(number))
      throw conversionError(`${opening(where)} is not a finite number.`);
    if (number >= 0 && number < 2 ** bits) return Math.abs(number);
    throw codedError(TypeError, 'ERR_OUT_OF_RANGE',
      `${opening(where)} is outside the expected range of 0 to ${2 ** bits - 1}.`);
  };
}

/** @type {Converter} */
function bufferSource(value, where) {
  const isView = ArrayBuffer.isView(value);
  if (isView && isSharedArrayBuffer(value.buffer)) {
    throw conversionError(
      `${opening(where)} is a view on a SharedArrayBuffer, which is not allowed.`,
    );
  }
  if (isView || isArrayBuffer(value)) return bytesOf(value);
  throw conversionError(
    `${opening(where)} is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.`);
}

/** @type {Converter} */
function bigInteger(value, where) {
  if (isBytes(value)) return bufferSource(value, where);
  throw conversionError(`${opening(where)} is not an Uint8Array object.`);
}

/** @type {Converter} Gives the key's slots. */
function cryptoKey(value, where) {
  const slots = cryptoKeys.get(value);
  if (slots === undefined) throw conversionError(`${opening(where)} is not of type CryptoKey.`);
  return slots;
}

/** @type {Converter} */
function identifier(value, where) {
  return isObject(value) ? value : string(value, where);
}

/**
 * @param {string} name
 * @param {string[]} choices
 * @returns {Converter}
 */
function oneOf(name, choices) {
  return (value, where) => {
    const text = string(value, where);
    if (choices.includes(text)) return text;
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE',
      `${opening(where)} '${text}' is not a valid enum value of type ${name}.`);
  };
}

/**
 * @param {Converter} convert
 * @returns {Converter}
 */
function sequence(convert) {
  return (value, where) => toSequence(value, opening(where)).map((item, index) =>
    convert(item, { prefix: where.prefix, subject: `${where.subject}[${index}]` }));
}

/**
 * @param {string} name
 * @param {Member[]} members In the order in which they are read.
 * @returns {Converter}
 */
function dictionary(name, members) {
  return (value, where) => {
    if (value !== undefined && value !== null && !isObject(value)) {
      throw conversionError(`${opening(where)} cannot be converted to a dictionary`);
    }
    const result = Object.create(null);
    for (const [key, convert, isRequired] of members) {
      const member = value?.[key];
      if (member !== undefined) {
        result[key] = convert(member, {
          prefix: where.prefix,
          subject: `${key} in ${where.subject}`,
        });
      } else if (isRequired) {
        throw codedError(TypeError, 'ERR_MISSING_OPTION', `${opening(where)} cannot be converted ` +
          `to '${name}' because '${key}' is required in '${name}'.`);
      }
    }
    return result;
  };
}

const unsignedLong = unsigned(32);

/** @type {Converter} Of bits, where null stands for all there are. */
const length = (value, where) =>
  value === undefined || value === null ? null : unsignedLong(value, where);

/** @type {Converter} */
const lengthOrIdentifier = (value, where) =>
  (typeof (value ?? 0) === 'number' ? length : identifier)(value, where);

const jsonWebKey = dictionary('JsonWebKey', [
  ...'alg crv d dp dq e k kty n p priv pub q qi use x y'.split(' ')
    .map((name) => /** @type {Member} */ ([name, string])),
  ['ext', Boolean],
  ['key_ops', sequence(string)],
]);

module.exports = {
  KEY_USAGES,
  bigInteger,
  boolean: Boolean,
  bufferSource,
  cryptoKey,
  dictionary,
  identifier,
  jsonWebKey,
  keyFormat: oneOf('KeyFormat', KEY_FORMATS),
  keyUsages: sequence(oneOf('KeyUsage', KEY_USAGES)),
  length,
  lengthOrIdentifier,
  octet: unsigned(8),
  string,
  unsignedLong,
  unsignedShort: unsigned(16),
};
