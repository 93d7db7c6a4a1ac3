'use strict';

// The methods of Buffer.prototype that move and compare bytes. All work on any Uint8Array.

const { codedError, invalidArgValue, outOfRange } = require('../../base/errors.js');
const { validateInteger, validateString } = require('../../base/validate.js');
const { fromString } = require('./create.js');
const { getEncoding, utf8 } = require('./encodings.js');
const { notBytes, outOfBounds } = require('./errors.js');
const { bytesOf, isBytes, newBuffer } = require('./memory.js');
const { search } = require('./search.js');

const native = binding('buffer');
const { fill: fillWithByte, copyWithin } = Uint8Array.prototype;

// Up to this many bytes, a loop here is quicker than a call into C++.
const SHORT_COPY = 32;

/**
 * @param {number} value
 * @param {string} name
 */
function toCopyIndex(value, name) {
  const index = Math.floor(+value) || 0;
  if (index < 0) throw outOfRange(name, '>= 0', index);
  return index;
}

/**
 * @this {ArrayBufferView}
 * @param {ArrayBufferView} target
 */
function copy(target, targetStart = 0, sourceStart = 0, sourceEnd = Infinity) {
  if (!ArrayBuffer.isView(this)) throw notBytes('source', this);
  if (!ArrayBuffer.isView(target)) throw notBytes('target', target);
  const to = toCopyIndex(targetStart, 'targetStart');
  const from = Math.floor(+sourceStart) || 0;
  if (from < 0 || from > this.byteLength) {
    throw outOfRange('sourceStart', `>= 0 && <= ${this.byteLength}`, from);
  }
  const end = Math.min(toCopyIndex(sourceEnd, 'sourceEnd'), this.byteLength);
  const size = Math.min(end - from, target.byteLength - to);
  if (size <= 0) return 0;
  const source = bytesOf(this);
  const destination = bytesOf(target);
  if (size === source.length) destination.set(source, to);
  else native.copy(source, from, destination, to, size);
  return size;
}

/**
 * @this {Uint8Array}
 * @param {Uint8Array} otherBuffer
 */
function equals(otherBuffer) {
  if (!isBytes(otherBuffer)) throw notBytes('otherBuffer', otherBuffer);
  const { length } = otherBuffer;
  if (this.byteLength !== length) return false;
  if (length > SHORT_COPY) return native.compare(this, otherBuffer) === 0;
  for (let i = 0; i < length; i++) {
    if (this[i] !== otherBuffer[i]) return false;
  }
  return true;
}

/**
 * @this {Uint8Array}
 * @param {Uint8Array} target
 * @param {number} [targetStart]
 * @param {number} [targetEnd]
 * @param {number} [sourceStart]
 * @param {number} [sourceEnd]
 */
function compare(target, targetStart, targetEnd, sourceStart, sourceEnd) {
  if (!isBytes(target)) throw notBytes('target', target);
  const other = checkedRange(target, 'target', targetStart, targetEnd);
  return native.compare(checkedRange(this, 'source', sourceStart, sourceEnd), other);
}

/**
 * @param {Uint8Array} bytes
 * @param {string} role
 * @param {number} [start]
 * @param {number} [end]
 */
function checkedRange(bytes, role, start, end) {
  if (start === undefined && end === undefined) return bytes;
  if (start !== undefined) validateInteger(start, `${role}Start`, 0);
  if (end !== undefined) validateInteger(end, `${role}End`, 0, bytes.length);
  return subarray.call(bytes, start, end);
}

/**
 * @this {Uint8Array}
 * @param {any} value
 * @param {any} [offset]
 * @param {any} [end]
 * @param {any} [encoding]
 * @returns {Uint8Array}
 */
function fill(value, offset, end, encoding) {
  let codec = utf8;
  if (typeof value === 'string') {
    if (typeof offset === 'string') return fill.call(this, value, 0, undefined, offset);
    if (typeof end === 'string') return fill.call(this, value, offset, undefined, end);
    if (offset !== undefined && (encoding ?? '') !== '') {
      validateString(encoding, 'encoding');
      codec = getEncoding(encoding);
    }
  }
  let start = 0;
  let stop = this.length;
  if (offset !== undefined) {
    validateInteger(offset, 'offset', 0);
    if (end !== undefined) validateInteger(end, 'end', 0, stop);
    start = offset;
    stop = end ?? stop;
  }
  if (start >= stop) return this;
  if (stop > this.byteLength) throw outOfBounds();

  const isText = typeof value === 'string' && value !== '';
  if (!isText && !ArrayBuffer.isView(value)) return fillWithByte.call(this, value, start, stop);
  const pattern = isText ? fromString(value, codec) : bytesOf(/** @type {any} */ (value));
  if (pattern.length === 0) throw invalidArgValue('value', value);
  let filled = copy.call(pattern, this, start, 0, stop - start);
  for (; start + filled < stop; filled *= 2) {
    copyWithin.call(this, start + filled, start, Math.min(start + filled, stop - filled));
  }
  return this;
}

/**
 * @param {number} index  counted from the end if negative
 * @param {number} length
 */
function clampIndex(index, length) {
  const whole = Math.trunc(index) || 0;
  return whole < 0 ? Math.max(whole + length, 0) : Math.min(whole, length);
}

/**
 * @this {Uint8Array}
 * @param {number} [start]
 * @param {number} [end]
 */
function subarray(start = 0, end = Infinity) {
  const first = clampIndex(start, this.length);
  const last = clampIndex(end, this.length);
  return newBuffer(this.buffer, this.byteOffset + first, Math.max(last - first, 0));
}

/**
 * @param {Uint8Array} bytes
 * @param {number} size
 */
function reverseEach(bytes, size) {
  if (bytes.length % size !== 0) {
    throw codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE',
      `Buffer size must be a multiple of ${size * 8}-bits`);
  }
  for (let at = 0; at < bytes.length; at += size) {
    for (let low = at, high = at + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
  return bytes;
}

/**
 * @typedef {(this: Uint8Array, value: unknown, byteOffset?: number | string,
 *   end?: number | string, encoding?: string) => number | boolean} SearchMethod
 */

/** @type {SearchMethod} */
function indexOf(value, byteOffset, end, encoding) {
  return search(this, value, byteOffset, end, encoding, true);
}

/** @type {SearchMethod} */
function lastIndexOf(value, byteOffset, end, encoding) {
  return search(this, value, byteOffset, end, encoding, false);
}

/** @type {SearchMethod} */
function includes(value, byteOffset, end, encoding) {
  return search(this, value, byteOffset, end, encoding, true) !== -1;
}

/** @type {ThisType<Uint8Array> & Record<string, Function>} */
const methods = {
  compare,
  copy,
  equals,
  fill,
  subarray,
  indexOf,
  lastIndexOf,
  includes,
  /**
   * @param {number} [start]
   * @param {number} [end]
   */
  slice(start, end) {
    return this.subarray(start, end);
  },
  swap16() {
    return reverseEach(this, 2);
  },
  swap32() {
    return reverseEach(this, 4);
  },
  swap64() {
    return reverseEach(this, 8);
  },
  toJSON() {
    return { type: 'Buffer', data: this.length > 0 ? Array.from(this) : [] };
  },
};

module.exports = methods;
