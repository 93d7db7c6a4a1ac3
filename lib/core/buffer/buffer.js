'use strict';

// Assembles the Buffer constructor and its prototype.

const { isAnyArrayBuffer } = require('../../base/types.js');
const { invalidArgType } = require('../../base/errors.js');
const byteMethods = require('./byte-methods.js');
const create = require('./create.js');
const { findEncoding, utf8 } = require('./encodings.js');
const { notBytes } = require('./errors.js');
const { Bytes, isBytes, newBuffer, pool } = require('./memory.js');
const numberMethods = require('./numbers.js');
const { inspect } = require('./printing.js');
const textMethods = require('./text-methods.js');

const native = binding('buffer');

let warned = false;

function warnOfConstructor() {
  const { calledFromPackage } = require('../../base/caller.js');
  const { wantsPendingDeprecations } = require('../../base/options.js');
  if (!wantsPendingDeprecations() && calledFromPackage()) return;
  warned = true;
  process.emitWarning('Buffer() is deprecated due to security and usability issues. Please use ' +
    'the Buffer.alloc(), Buffer.allocUnsafe(), or Buffer.from() methods instead.',
  'DeprecationWarning', 'DEP0005');
}

/**
 * @param {any} value
 * @param {string | number} [encodingOrOffset]
 * @param {number} [length]
 */
function Buffer(value, encodingOrOffset, length) {
  if (!warned) warnOfConstructor();
  if (typeof value !== 'number') return create.from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') throw invalidArgType('string', 'string', value);
  return create.alloc(value);
}

const statics = {
  from: create.from,
  copyBytesFrom: create.copyBytesFrom,
  /** @param {number[]} items */
  of(...items) {
    const buffer = newBuffer(items.length);
    buffer.set(items);
    return buffer;
  },
  alloc: create.alloc,
  allocUnsafe: create.allocUnsafe,
  allocUnsafeSlow: create.allocUnsafeSlow,
  /** @param {unknown} value */
  isBuffer(value) {
    return value instanceof Buffer;
  },
  /**
   * @param {Uint8Array} buf1
   * @param {Uint8Array} buf2
   */
  compare(buf1, buf2) {
    if (!isBytes(buf1)) throw notBytes('buf1', buf1);
    if (!isBytes(buf2)) throw notBytes('buf2', buf2);
    return native.compare(buf1, buf2);
  },
  /** @param {unknown} encoding */
  isEncoding(encoding) {
    return typeof encoding === 'string' && findEncoding(encoding) !== undefined;
  },
  concat: create.concat,
  /**
   * @param {string | ArrayBufferView | ArrayBufferLike} string
   * @param {string} [encoding]
   */
  byteLength(string, encoding) {
    if (typeof string === 'string') {
      return ((encoding && findEncoding(encoding)) || utf8).byteLength(string);
    }
    if (ArrayBuffer.isView(string) || isAnyArrayBuffer(string)) return string.byteLength;
    throw invalidArgType('string', ['string', 'Buffer', 'ArrayBuffer'], string);
  },
};

/** @param {'buffer' | 'byteOffset'} property */
function legacyAlias(property) {
  return {
    enumerable: true,
    /** @this {Uint8Array} */
    get() {
      return isBytes(this) ? this[property] : undefined;
    },
  };
}

Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperties(Buffer, {
  prototype: { value: Bytes.prototype },
  poolSize: {
    enumerable: true,
    configurable: true,
    get: () => pool.size,
    set(size) {
      pool.size = size;
    },
  },
  [Symbol.species]: { configurable: true, value: Bytes },
});
Object.assign(Buffer, statics);
Object.assign(Bytes.prototype, numberMethods, textMethods, byteMethods, {
  constructor: Buffer,
  inspect,
  [Symbol.for('nodejs.util.inspect.custom')]: inspect,
});
Object.defineProperties(Bytes.prototype, {
  parent: legacyAlias('buffer'),
  offset: legacyAlias('byteOffset'),
});

module.exports = { Buffer: /** @type {BufferConstructor} */ (/** @type {unknown} */ (Buffer)) };
