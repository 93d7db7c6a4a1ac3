'use strict';

// The ways to make a Buffer from something else.

const { isAnyArrayBuffer, isTypedArray } = require('../../base/types.js');
const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { validateArray, validateInteger, validateNumber } = require('../../base/validate.js');
const { getEncoding, utf8 } = require('./encodings.js');
const { notBytes, outOfBounds } = require('./errors.js');
const {
  MAX_LENGTH, allocate, allocateAligned, isBytes, lengthOf, newBuffer, newUnfilled, pool,
} = require('./memory.js');

const MAX_ALIGNMENT = 2 ** 30;
const MAX_UTF8_BYTES_PER_UNIT = 3;

/**
 * @param {string} text
 * @param {import('./encodings.js').Encoding} encoding
 */
function fromString(text, encoding) {
  // Reserving the worst case saves measuring the text before writing it.
  const bound = text.length * MAX_UTF8_BYTES_PER_UNIT;
  if (encoding === utf8 && pool.reserve(bound)) {
    return pool.take(utf8.write(pool.bytes, text, pool.used, bound));
  }
  const size = encoding.byteLength(text);
  if (pool.reserve(size)) return pool.take(encoding.write(pool.bytes, text, pool.used, size));
  const buffer = newUnfilled(size);
  const written = encoding.write(buffer, text, 0, size);
  if (written === size) return buffer;
  return newBuffer(buffer.fill(0, written).buffer, 0, written);
}

/** @param {ArrayLike<number>} items */
function fromArrayLike(items) {
  const { length } = items;
  if (typeof length !== 'number' || !(length >= 1)) return newBuffer(0);
  // Anything else may give a smaller length when it is asked again.
  const fillsAll = isBytes(items) && lengthOf(items) === length;
  const buffer = fillsAll || pool.reserve(length) ? allocate(length) : newBuffer(length);
  buffer.set(items);
  return buffer;
}

/**
 * @param {ArrayBufferLike} memory
 * @param {any} byteOffset
 * @param {any} length
 */
function fromArrayBuffer(memory, byteOffset, length) {
  const start = +byteOffset || 0;
  const room = memory.byteLength - start;
  if (room < 0) throw outOfBounds('offset');
  if (length === undefined) return newBuffer(memory, start);
  const size = Math.max(+length || 0, 0);
  if (size > room) throw outOfBounds('length');
  return newBuffer(memory, start, size);
}

/**
 * @param {any} value
 * @param {any} [encodingOrOffset]
 * @param {number} [length]
 * @returns {Buffer}
 */
function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    const named = typeof encodingOrOffset === 'string' && encodingOrOffset !== '';
    return fromString(value, named ? getEncoding(encodingOrOffset) : utf8);
  }
  if (typeof value === 'object' && value !== null) {
    if (isBytes(value)) return fromArrayLike(value);
    if (!Array.isArray(value) && isAnyArrayBuffer(value)) {
      return fromArrayBuffer(value, encodingOrOffset, length);
    }
    const unboxed = value.valueOf?.() ?? value;
    if (unboxed !== value && (typeof unboxed === 'string' || typeof unboxed === 'object')) {
      return from(unboxed, encodingOrOffset, length);
    }
    if (value.length !== undefined || isAnyArrayBuffer(value.buffer)) return fromArrayLike(value);
    if (value.type === 'Buffer' && Array.isArray(value.data)) return fromArrayLike(value.data);
    if (typeof value[Symbol.toPrimitive] === 'function') {
      const primitive = value[Symbol.toPrimitive]('string');
      if (typeof primitive === 'string') return from(primitive, encodingOrOffset);
    }
  }
  throw invalidArgType('first argument',
    ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'], value);
}

/**
 * @param {Uint8Array} view  or any other typed array
 * @param {number} [offset]  in elements
 * @param {number} [length]  in elements
 */
function copyBytesFrom(view, offset = 0, length = view?.length) {
  if (!isTypedArray(view)) throw invalidArgType('view', ['TypedArray'], view);
  validateInteger(offset, 'offset', 0);
  validateInteger(length, 'length', 0);
  if (offset >= view.length) return newBuffer(0);
  const width = view.BYTES_PER_ELEMENT;
  const size = Math.min(length, view.length - offset) * width;
  return fromArrayLike(new Uint8Array(view.buffer, view.byteOffset + offset * width, size));
}

/**
 * @param {readonly Uint8Array[]} list
 * @param {number} [length]
 */
function concat(list, length) {
  validateArray(list, 'list');
  if (list.length === 0) return newBuffer(0);
  if (length !== undefined) validateInteger(length, 'length', 0);
  let total = 0;
  for (let i = 0; i < list.length; i++) {
    if (!isBytes(list[i])) throw notBytes(`list[${i}]`, list[i]);
    total += lengthOf(list[i]);
  }
  const buffer = allocate(length ?? total);
  let filled = 0;
  for (let i = 0; i < list.length && filled < buffer.length; i++) {
    const room = buffer.length - filled;
    const part = lengthOf(list[i]) > room ? list[i].subarray(0, room) : list[i];
    const size = lengthOf(part);
    if (size > 0) buffer.set(part, filled);
    filled += size;
  }
  return filled < buffer.length ? buffer.fill(0, filled) : buffer;
}

/**
 * @param {number} size
 * @param {number} alignment
 */
function aligned(size, alignment) {
  validateInteger(alignment, 'alignment', 1, MAX_ALIGNMENT);
  if ((alignment & (alignment - 1)) !== 0) {
    throw invalidArgValue('alignment', alignment, 'must be a power of two');
  }
  return allocateAligned(size, alignment);
}

/**
 * @param {number} size
 * @param {string | number | Uint8Array} [fill]
 * @param {string} [encoding]
 */
function alloc(size, fill, encoding) {
  validateNumber(size, 'size', 0, MAX_LENGTH);
  const buffer = newBuffer(size);
  if (fill === undefined || fill === 0 || buffer.length === 0) return buffer;
  return buffer.fill(fill, 0, buffer.length, encoding);
}

/**
 * @param {number} size
 * @param {number} [alignment]
 */
function allocUnsafe(size, alignment) {
  validateNumber(size, 'size', 0, MAX_LENGTH);
  return alignment === undefined ? allocate(size) : aligned(size, alignment);
}

/**
 * @param {number} size
 * @param {number} [alignment]
 */
function allocUnsafeSlow(size, alignment) {
  validateNumber(size, 'size', 0, MAX_LENGTH);
  return alignment === undefined ? newUnfilled(size) : aligned(size, alignment);
}

module.exports = { alloc, allocUnsafe, allocUnsafeSlow, concat, copyBytesFrom, from, fromString };
