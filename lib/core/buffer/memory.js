'use strict';

// Where Buffers get their memory.

const { markAsUntransferable } = require('../web/clone-keys.js');

const native = binding('bufferMemory');

const MAX_LENGTH = Number.MAX_SAFE_INTEGER;
const POOL_ALIGNMENT = 8;
/** Clearing fewer bytes than this costs less than asking for memory that is not cleared. */
const WORTH_NOT_CLEARING = 4096;

/** The class behind `Buffer`, whose own constructor is deprecated and cannot be extended. */
class Bytes extends Uint8Array {
  /**
   * Spelled out because the implicit constructor spreads its arguments, which is slower.
   * @param {any} [source]
   * @param {number} [byteOffset]
   * @param {number} [length]
   */

  constructor(source, byteOffset, length) {
    super(source, byteOffset, length);
  }
}

/** @type {(key: PropertyKey) => any} */
const typedArrayGetter = (key) =>
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), key)?.get;
/** @type {(this: unknown) => string | undefined} */
const typedArrayName = typedArrayGetter(Symbol.toStringTag);
/** @type {(bytes: Uint8Array) => number} The true one, whatever its `length` says. */
const lengthOf = Function.prototype.call.bind(typedArrayGetter('length'));

/**
 * @param {unknown} value
 * @returns {value is Uint8Array}
 */
function isBytes(value) {
  return typedArrayName.call(value) === 'Uint8Array';
}

/**
 * The bytes of any view or ArrayBuffer, not copied.
 * @param {ArrayBufferView | ArrayBufferLike} source
 * @returns {Uint8Array}
 */
function bytesOf(source) {
  if (isBytes(source)) return source;
  if (source.byteLength === 0) return new Uint8Array(0);
  return ArrayBuffer.isView(source) ?
    new Uint8Array(source.buffer, source.byteOffset, source.byteLength) :
    new Uint8Array(source);
}

/** Small Buffers are cut from a shared slab, which is far cheaper than an ArrayBuffer each. */
const pool = {
  size: 64 * 1024,
  slab: new ArrayBuffer(0),
  bytes: new Uint8Array(0),
  used: 0,

  /**
   * Makes room for `size` bytes at `used`, or says that they are too many to share a slab.
   * @param {number} size
   */
  reserve(size) {
    if (!(size > 0 && size < pool.size >>> 1)) return false;
    if (pool.used + size > pool.bytes.length) {
      pool.slab = new ArrayBuffer(pool.size);
      pool.bytes = new Uint8Array(pool.slab);
      pool.used = 0;
      native.forbidDetach(pool.slab);
      markAsUntransferable(pool.slab);
    }
    return true;
  },

  /**
   * Hands out reserved bytes.
   * @param {number} size
   * @returns {Buffer}
   */
  take(size) {
    const buffer = new Bytes(pool.slab, pool.used, size);
    pool.used = (pool.used + buffer.length + POOL_ALIGNMENT - 1) & -POOL_ALIGNMENT;
    return /** @type {Buffer} */ (buffer);
  },
};

/**
 * A Buffer with memory of its own, or a view of the ArrayBuffer given.
 * @param {number | ArrayBufferLike} source
 * @param {number} [byteOffset]
 * @param {number} [length]
 */
function newBuffer(source, byteOffset, length) {
  return /** @type {Buffer} */ (new Bytes(source, byteOffset, length));
}

/** @param {number} size For a caller that overwrites all of it, or shows only what it wrote. */
function newUnfilled(size) {
  const memory = size >= WORTH_NOT_CLEARING ? native.newUnfilled(Math.trunc(size)) : undefined;
  return newBuffer(memory ?? size);
}

/** @param {number} size As for `newUnfilled`, but it may share its memory. */
function allocate(size) {
  return pool.reserve(size) ? pool.take(size) : newUnfilled(size);
}

/**
 * @param {number} size
 * @param {number} alignment  a power of two
 */
function allocateAligned(size, alignment) {
  const memory = new ArrayBuffer(size + alignment);
  return newBuffer(memory, native.paddingToAlign(new Uint8Array(memory), alignment), size);
}

module.exports = {
  Bytes,
  MAX_LENGTH,
  allocate,
  allocateAligned,
  bytesOf,
  isBytes,
  lengthOf,
  newBuffer,
  newUnfilled,
  pool,
};
