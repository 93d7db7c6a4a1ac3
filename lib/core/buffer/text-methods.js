'use strict';

// The methods of Buffer.prototype that read and write text. All work on any Uint8Array.

const { validateInteger } = require('../../base/validate.js');
const encodings = require('./encodings.js');
const { indexOutOfRange, outOfBounds, wrongArgument } = require('./errors.js');
const { bytesOf } = require('./memory.js');

const { getEncoding, utf8 } = encodings;

/**
 * @this {Uint8Array}
 * @param {string} [encoding]
 * @param {number} [start]
 * @param {number} [end]
 */
function toString(encoding, start = 0, end = Infinity) {
  const first = start > 0 ? Math.trunc(start) : 0;
  const last = end > this.length ? this.length : Math.trunc(end);
  if (!(first < last)) return '';
  return (encoding === undefined ? utf8 : getEncoding(encoding)).read(this, first, last);
}

/**
 * @this {Uint8Array}
 * @param {string} text
 * @param {number | string} [offset]
 * @param {number | string} [length]
 * @param {string} [encoding]
 */
function write(text, offset, length, encoding) {
  let start = 0;
  let room = this.length;
  let name = encoding;
  if (offset === undefined || (typeof offset === 'string' && length === undefined)) {
    name = /** @type {string | undefined} */ (offset);
  } else {
    validateInteger(offset, 'offset', 0, this.length);
    start = /** @type {number} */ (offset);
    room -= start;
    if (typeof length === 'string') {
      name = length;
    } else if (length !== undefined) {
      validateInteger(length, 'length', 0, this.length);
      room = Math.min(room, length);
    }
  }
  const codec = name ? getEncoding(name) : utf8;
  if (typeof text !== 'string') throw wrongArgument('string');
  return codec.write(this, text, start, room);
}

/**
 * @param {number} value
 * @param {() => Error} negative
 */
function toIndex(value, negative) {
  if (value < 0) throw negative();
  return Math.trunc(value) || 0;
}

/** @param {unknown} receiver */
function receiverBytes(receiver) {
  if (!ArrayBuffer.isView(receiver)) throw wrongArgument('buffer');
  return bytesOf(receiver);
}

/**
 * Makes `utf8Slice` and its like: undocumented, but much used.
 * @param {import('./encodings.js').Encoding} encoding
 */
function sliceMethod(encoding) {
  return /** @this {Uint8Array} */ function(start = 0, /** @type {number} */ end = undefined) {
    const bytes = receiverBytes(this);
    const first = toIndex(start, indexOutOfRange);
    const last = toIndex(end === undefined ? bytes.length : end, indexOutOfRange);
    if (first >= last) return '';
    if (last > bytes.length) throw indexOutOfRange();
    return encoding.read(bytes, first, last);
  };
}

/**
 * Makes `utf8Write` and its like.
 * @param {import('./encodings.js').Encoding} encoding
 * @param {boolean} strict  whether a length past the end is refused rather than shortened
 */
function writeMethod(encoding, strict) {
  const badOffset = strict ? () => outOfBounds('offset') : indexOutOfRange;
  const badLength = strict ? () => outOfBounds('length') : indexOutOfRange;
  /** @type {(this: Uint8Array, text: string, offset?: number, length?: number) => number} */
  return function(text, offset = 0, length = undefined) {
    const bytes = receiverBytes(this);
    if (typeof text !== 'string') throw wrongArgument('string');
    const start = toIndex(offset, badOffset);
    const room = bytes.length - start;
    if (room < 0) throw outOfBounds('offset');
    const wanted = toIndex(length ?? room, badLength);
    if (strict && wanted > room) throw badLength();
    return encoding.write(bytes, text, start, Math.min(wanted, room));
  };
}

/** @type {Record<string, Function>} */
const methods = { toString, toLocaleString: toString, write };
for (const name of ['ascii', 'base64', 'base64url', 'latin1', 'hex', 'ucs2', 'utf8']) {
  const encoding = getEncoding(name);
  methods[`${name}Slice`] = sliceMethod(encoding);
  methods[`${name}Write`] = writeMethod(encoding, ['ascii', 'latin1', 'utf8'].includes(name));
}

module.exports = methods;
