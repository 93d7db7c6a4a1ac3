'use strict';

const { Buffer } = require('../../core/buffer/index.js');
const { invalidArgType } = require('../../base/errors.js');
const { validateString } = require('../../base/validate.js');

/**
 * What a program gave, with no copy of a view.
 * @param {string | ArrayBufferView} value
 * @returns {Buffer}
 */
function toBytes(value) {
  if (typeof value === 'string') return Buffer.from(value);
  return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
}

/**
 * What a binding gave.
 * @param {MaybeBytes} bytes
 * @returns {Buffer | undefined}
 */
const toBuffer = (bytes) => bytes && Buffer.from(bytes);

/** @param {WriteEntry} entry */
const bytesOf = ({ chunk, encoding }) =>
  (typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk);

/** @param {WriteEntry[]} entries */
const joinEntries = (entries) => Buffer.concat(entries.map(bytesOf));

/**
 * @param {unknown} value
 * @param {string} name
 */
function bytesOption(value, name) {
  if (typeof value === 'string' || ArrayBuffer.isView(value)) return toBytes(value);
  throw invalidArgType(`options.${name}`, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

/**
 * @param {any} value
 * @param {string} name
 * @returns {string | undefined}
 */
function textOption(value, name) {
  if (value !== undefined && value !== null) validateString(value, `options.${name}`);
  return value ?? undefined;
}

module.exports = { bytesOf, bytesOption, joinEntries, textOption, toBuffer, toBytes };
