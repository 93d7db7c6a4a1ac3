'use strict';

const { isAnyArrayBuffer, isTypedArray } = require('../../base/types.js');
const { nextTick } = require('../../prelude/ticks.js');
const { hex } = require('../../core/buffer/encodings.js');
const { bytesOf, newBuffer } = require('../../core/buffer/memory.js');
const { invalidArgType, outOfRange } = require('../../base/errors.js');
const {
  validateBoolean, validateFunction, validateNumber, validateObject,
} = require('../../base/validate.js');

const native = binding('crypto');

const MAX_SIZE = 2 ** 31 - 1;
const MAX_WEB_SIZE = 65536;
const INTEGER_BYTES = 6;
const INTEGER_SPAN = 2 ** (INTEGER_BYTES * 8);
const UUID_BYTES = 16;

/** Random bytes drawn many at a time, as each draw is a system call. */
class Reserve {
  bytes;
  used;
  /** @type {string[] | undefined} The bytes as UUIDs, which are quickest to write all at once. */
  texts;

  /** @param {number} size */
  constructor(size) {
    this.bytes = new Uint8Array(size);
    this.used = size;
  }

  get empty() {
    return this.used === this.bytes.length;
  }

  /** @param {() => void} [done] */
  refill(done) {
    native.fillRandom(this.bytes, done);
    this.used = 0;
    this.texts = undefined;
  }

  /**
   * Where in `bytes` the next ones are.
   * @param {number} count  a divisor of the size
   */
  take(count) {
    if (this.empty) this.refill();
    this.used += count;
    return this.used - count;
  }
}

const integers = new Reserve(INTEGER_BYTES * 1024);
const uuids = new Reserve(UUID_BYTES * 128);

/**
 * The bytes that randomFill's arguments pick out.
 * @param {any} buf
 * @param {number} offset  in elements
 * @param {number} [size]  in elements
 */
function selectBytes(buf, offset = 0, size = undefined) {
  if (!ArrayBuffer.isView(buf) && !isAnyArrayBuffer(buf)) {
    throw invalidArgType('buf', ['ArrayBuffer', 'ArrayBufferView'], buf);
  }
  const bytes = bytesOf(buf);
  const width = Reflect.get(buf, 'BYTES_PER_ELEMENT') ?? 1;
  validateNumber(offset, 'offset');
  validateNumber(offset * width, 'offset', 0, Math.min(bytes.length, MAX_SIZE));
  const start = Math.trunc(offset * width);
  if (size === undefined) size = (bytes.length - start) / width;
  validateNumber(size, 'size');
  validateNumber(size * width, 'size', 0, MAX_SIZE);
  const end = start + Math.trunc(size * width);
  if (end > bytes.length) throw outOfRange('size + offset', `<= ${bytes.length}`, end);
  return bytes.subarray(start, end);
}

/**
 * @template T
 * @param {T} buf
 * @param {number} [offset]
 * @param {number} [size]
 */
function randomFillSync(buf, offset, size) {
  native.fillRandom(selectBytes(buf, offset, size));
  return buf;
}

/**
 * @param {unknown} buf
 * @param {any[]} rest  an optional offset and size, then the callback
 */
function randomFill(buf, ...rest) {
  const at = rest.slice(0, 2).findIndex((argument) => typeof argument === 'function');
  const callback = rest[at === -1 ? 2 : at];
  const [offset, size] = rest.slice(0, at === -1 ? 2 : at);
  const bytes = selectBytes(buf, offset, size);
  validateFunction(callback, 'callback');
  if (bytes.length === 0) callback(null, buf);
  else native.fillRandom(bytes, () => callback(null, buf));
}

/**
 * @param {number} size
 * @param {(error: null, bytes: Buffer) => void} [callback]
 */
function randomBytes(size, callback) {
  validateNumber(size, 'size', 0, MAX_SIZE);
  const buffer = newBuffer(size);
  if (callback !== undefined) return randomFill(buffer, callback);
  native.fillRandom(buffer);
  return buffer;
}

/** @param {number} range */
function drawBelow(range) {
  // Values past the last whole multiple of the range would favour small results.
  const limit = INTEGER_SPAN - INTEGER_SPAN % range;
  for (;;) {
    const at = integers.take(INTEGER_BYTES);
    let value = 0;
    for (let i = 0; i < INTEGER_BYTES; i++) value = value * 256 + integers.bytes[at + i];
    if (value < limit) return value % range;
  }
}

/**
 * @param {number} first
 * @param {any} [second]
 * @param {any} [third]
 */
function randomInt(first, second, third) {
  const fromZero = second === undefined || typeof second === 'function';
  const [min, max, callback] = fromZero ? [0, first, second] : [first, second, third];
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw invalidArgType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw invalidArgType('max', 'a safe integer', max);
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= INTEGER_SPAN) {
    throw outOfRange(fromZero ? 'max' : 'max - min', `<= ${INTEGER_SPAN - 1}`, range);
  }
  if (callback === undefined) return min + drawBelow(range);
  // As on Node, only a call that finds the reserve empty waits for the pool.
  if (integers.empty) integers.refill(() => callback(undefined, min + drawBelow(range)));
  else nextTick(callback, undefined, min + drawBelow(range));
  return undefined;
}

/** @param {{disableEntropyCache?: boolean}} [options] */
function wantsFreshBytes(options) {
  if (options === undefined) return false;
  validateObject(options, 'options');
  const { disableEntropyCache = false } = options;
  validateBoolean(disableEntropyCache, 'options.disableEntropyCache');
  return disableEntropyCache;
}

/** @param {boolean} isFresh */
function drawUUID(isFresh) {
  if (isFresh) return randomFillSync(new Uint8Array(UUID_BYTES));
  const at = uuids.take(UUID_BYTES);
  return uuids.bytes.subarray(at, at + UUID_BYTES);
}

/** @param {{disableEntropyCache?: boolean}} [options] */
function randomUUID(options) {
  if (wantsFreshBytes(options)) return native.formatUuids(drawUUID(true), 4)[0];
  const at = uuids.take(UUID_BYTES);
  return (uuids.texts ??= native.formatUuids(uuids.bytes, 4))[at / UUID_BYTES];
}

/** @param {{disableEntropyCache?: boolean}} [options] */
function randomUUIDv7(options) {
  const bytes = drawUUID(wantsFreshBytes(options));
  hex.write(bytes, Date.now().toString(16).padStart(12, '0'), 0, 6);
  return native.formatUuids(bytes, 7)[0];
}

/** @param {any} array */
function getRandomValues(array) {
  if (!isTypedArray(array) || Reflect.get(array, Symbol.toStringTag).startsWith('Float')) {
    const { DOMException } = require('../../core/web/dom-exception.js');
    throw new DOMException('The data argument must be an integer-type TypedArray',
      'TypeMismatchError');
  }
  if (array.byteLength > MAX_WEB_SIZE) {
    const { QuotaExceededError } = require('../../core/web/dom-exception.js');
    throw new QuotaExceededError('The requested length exceeds 65,536 bytes');
  }
  return randomFillSync(array);
}

module.exports = {
  getRandomValues, randomBytes, randomFill, randomFillSync, randomInt, randomUUID, randomUUIDv7,
};
