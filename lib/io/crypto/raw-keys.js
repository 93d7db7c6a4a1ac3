'use strict';

// Asymmetric keys as bare bytes: the formats 'raw-public', 'raw-private' and 'raw-seed'.

const { codedError } = require('../../base/errors.js');
const { convertPoint, curveKey, getCurve, publicPoint } = require('./curves.js');
const { padNumber } = require('./inputs.js');
const { AsymmetricKey } = require('./material.js');

/** @typedef {import('./material.js').KeyKind} KeyKind */

/** @type {Record<string, string | undefined>} The format of each family's private keys. */
const PRIVATE_FORMATS = {
  'ec': 'raw-private', 'okp': 'raw-private', 'hash-based': 'raw-private', 'lattice': 'raw-seed',
};
/** @type {Record<string, string>} OpenSSL's name for the part that each format holds. */
const PARTS = { 'raw-public': 'pub', 'raw-private': 'priv', 'raw-seed': 'seed' };

/** @param {string} reason */
function incompatibleEncoding(reason) {
  return codedError(Error, 'ERR_CRYPTO_INCOMPATIBLE_KEY_OPTIONS',
    `The selected key encoding ${reason}`);
}

/**
 * @param {KeyKind | undefined} kind
 * @param {string} format
 */
function checkRawFormat(kind, format) {
  const privateFormat = kind && PRIVATE_FORMATS[kind.family];
  if (!privateFormat || (format !== 'raw-public' && format !== privateFormat)) {
    throw incompatibleEncoding('is incompatible with the key type');
  }
}

/**
 * @param {AsymmetricKey} key
 * @param {string} format
 * @param {'compressed' | 'uncompressed'} [pointForm]
 * @returns {Uint8Array}
 */
function toRaw(key, format, pointForm = undefined) {
  checkRawFormat(key.kind, format);
  const parts = key.parts(format !== 'raw-public');
  const bytes = parts[PARTS[format]];
  if (bytes === undefined) {
    throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'key does not have an available seed');
  }
  if (key.family !== 'ec') return bytes;
  if (format === 'raw-private') return padNumber(bytes, Math.ceil(key.bits / 8));
  return convertPoint(getCurve(parts.group ?? ''), bytes, pointForm) ?? bytes;
}

/**
 * @param {KeyKind} kind
 * @param {string} format
 * @param {Uint8Array} bytes
 * @param {string} [curveName]
 * @returns {AsymmetricKey | undefined} Unless the bytes are no such key.
 */
function fromRaw(kind, format, bytes, curveName = '') {
  checkRawFormat(kind, format);
  const isPublic = format === 'raw-public';
  if (bytes.length === 0) return undefined;
  if (kind.family !== 'ec') {
    const handle = binding('keys').fromParts(kind.name, [PARTS[format], bytes]);
    if (handle instanceof Error) return undefined;
    return new AsymmetricKey(isPublic ? 'public' : 'private', handle);
  }
  const curve = getCurve(curveName);
  const point = isPublic ? convertPoint(curve, bytes) : publicPoint(curve, bytes);
  // The point at infinity is a single byte.
  if (point === undefined || point.length === 1) return undefined;
  const key = curveKey(curve, point, isPublic ? undefined : bytes);
  return isPublic || bytes.length === Math.ceil(key.bits / 8) ? key : undefined;
}

module.exports = { PRIVATE_FORMATS, fromRaw, incompatibleEncoding, toRaw };
