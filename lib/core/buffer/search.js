'use strict';

const { invalidArgType } = require('../../base/errors.js');
const { validateBuffer } = require('../../base/validate.js');
const { fromString } = require('./create.js');
const { findEncoding, getEncoding, utf16le, utf8 } = require('./encodings.js');
const { bytesOf, isBytes } = require('./memory.js');

const native = binding('buffer');

/**
 * What indexOf and lastIndexOf do. `offset` and `end` may each be left out before `encodingName`.
 * @param {ArrayBufferView} view
 * @param {unknown} value
 * @param {any} offset  where a match may first (or, backwards, last) begin
 * @param {any} end  where it must have ended
 * @param {unknown} encodingName
 * @param {boolean} forward
 * @returns {number}
 */
function search(view, value, offset, end, encodingName, forward) {
  validateBuffer(view, 'buffer');
  if (typeof offset === 'string') return search(view, value, undefined, undefined, offset, forward);
  if (typeof end === 'string') return search(view, value, offset, undefined, end, forward);

  const bytes = bytesOf(view);
  let from = Math.trunc(+offset);
  if (Number.isNaN(from)) from = forward ? 0 : bytes.length;
  else if (from < 0) from += bytes.length;
  const limit = end === undefined ? Infinity : Math.max(Math.trunc(end) || 0, 0);
  const stop = Math.min(limit, bytes.length);
  const start = Math.min(Math.max(from, 0), stop);

  if (typeof value === 'number') {
    return from < 0 && !forward ? -1 : native.findByte(bytes, value & 0xff, start, stop, forward);
  }
  let needle;
  let encoding;
  if (typeof value === 'string') {
    encoding = encodingName === undefined ? utf8 : getEncoding(encodingName);
    needle = fromString(value, encoding);
  } else if (isBytes(value)) {
    encoding = encodingName === undefined ? utf8 : findEncoding(encodingName);
    needle = value;
  } else {
    throw invalidArgType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  }

  if (needle.length === 0) return start;
  if (from < 0 && !forward) return -1;
  return encoding === utf16le ?
    searchUnits(bytes, needle, start, stop, forward) :
    native.find(bytes, needle, start, stop, forward);
}

/**
 * Searches by whole UTF-16 code units, ignoring a stray last byte.
 * @param {Uint8Array} bytes
 * @param {Uint8Array} needle
 * @param {number} start
 * @param {number} stop
 * @param {boolean} forward
 */
function searchUnits(bytes, needle, start, stop, forward) {
  if (needle.length < 2) return -1;
  const units = needle.subarray(0, needle.length - needle.length % 2);
  let index = native.find(bytes, units, start - start % 2, stop, forward);
  while (index % 2 === 1) {
    index = native.find(bytes, units, index + (forward ? 1 : -1), stop, forward);
  }
  return index;
}

module.exports = { search };
