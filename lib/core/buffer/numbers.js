'use strict';

// Buffer's read* and write* methods for numbers, made from one getter and setter per layout.

const { outOfRange } = require('../../base/errors.js');
const { validateNumber } = require('../../base/validate.js');
const { outOfBounds } = require('./errors.js');

/** @typedef {(bytes: Uint8Array, at: number) => number | bigint} Getter */
/** @typedef {(bytes: Uint8Array, at: number, value: any) => void} Setter */

const MAX_INTEGER_BYTES = 6;
const scratch = new DataView(new ArrayBuffer(8));

/**
 * @param {string} name
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
function notAnIndex(name, value, min, max) {
  validateNumber(value, name);
  if (Math.floor(value) !== value) return outOfRange(name, 'an integer', value);
  return max < min ? outOfBounds() : outOfRange(name, `>= ${min} and <= ${max}`, value);
}

/**
 * @param {Uint8Array} bytes
 * @param {number} offset
 * @param {number} size
 */
function checkOffset(bytes, offset, size) {
  if (typeof offset !== 'number' ||
      bytes[offset] === undefined || bytes[offset + size - 1] === undefined) {
    throw notAnIndex('offset', offset, 0, bytes.length - size);
  }
}

/** @param {number} size */
function checkSize(size) {
  if (!Number.isInteger(size) || size < 1 || size > MAX_INTEGER_BYTES) {
    throw notAnIndex('byteLength', size, 1, MAX_INTEGER_BYTES);
  }
}

/**
 * @param {number} size
 * @param {boolean} signed
 * @returns {(value: any) => number | bigint} converts a value, refusing one that does not fit
 */
function integerRange(size, signed) {
  const bits = size * 8 - (signed ? 1 : 0);
  const big = size > MAX_INTEGER_BYTES;
  const max = big ? 2n ** BigInt(bits) - 1n : 2 ** bits - 1;
  const min = signed ? -(2 ** bits) : 0;
  const n = big ? 'n' : '';
  const power = `2${n} ** ${bits}${n}`;
  const range = size <= 4 ?
    `>= ${min} and <= ${max}` :
    `>= ${signed ? `-(${power})` : `0${n}`} and < ${power}`;
  return (value) => {
    const number = big ? value : +value;
    if (number > max || number < min) throw outOfRange('value', range, number);
    return number;
  };
}

/** @type {(bytes: Uint8Array, at: number) => number} */
const get32LE = (b, at) => b[at] | b[at + 1] << 8 | b[at + 2] << 16 | b[at + 3] << 24;
/** @type {(bytes: Uint8Array, at: number) => number} */
const get32BE = (b, at) => b[at + 3] | b[at + 2] << 8 | b[at + 1] << 16 | b[at] << 24;

/** @type {Setter} */
function set32LE(bytes, at, value) {
  bytes[at] = value;
  bytes[at + 1] = value >> 8;
  bytes[at + 2] = value >> 16;
  bytes[at + 3] = value >> 24;
}

/** @type {Setter} */
function set32BE(bytes, at, value) {
  bytes[at] = value >> 24;
  bytes[at + 1] = value >> 16;
  bytes[at + 2] = value >> 8;
  bytes[at + 3] = value;
}

/** @type {Record<string, Function>} */
const methods = {};

/**
 * Adds a method, and its `Uint` spelling if it has one.
 * @param {string} name
 * @param {Function} method
 */
function add(name, method) {
  Object.defineProperty(method, 'name', { value: name });
  methods[name] = method;
  methods[name.replace('UInt', 'Uint')] = method;
}

/**
 * @param {string} type
 * @param {number} size
 * @param {(value: any) => number | bigint} convert
 * @param {Getter} get
 * @param {Setter} set
 */
function addFixed(type, size, convert, get, set) {
  add(`read${type}`, /** @this {Uint8Array} */ function(offset = 0) {
    checkOffset(this, offset, size);
    return get(this, offset);
  });
  add(`write${type}`, /** @this {Uint8Array} */ function(/** @type {any} */ value, offset = 0) {
    const number = convert(value);
    checkOffset(this, offset, size);
    set(this, offset, number);
    return offset + size;
  });
}

/**
 * Adds the signed and unsigned methods for an integer of up to 32 bits.
 * @param {string} suffix
 * @param {number} size
 * @param {(bytes: Uint8Array, at: number) => number} get
 * @param {Setter} set
 */
function addSmallIntegers(suffix, size, get, set) {
  const spare = 32 - size * 8;
  addFixed(`UInt${suffix}`, size, integerRange(size, false), (b, at) => get(b, at) >>> 0, set);
  addFixed(`Int${suffix}`, size, integerRange(size, true),
    (b, at) => get(b, at) << spare >> spare, set);
}

/**
 * Adds the methods for integers whose size is an argument.
 * @param {'LE' | 'BE'} order
 * @param {boolean} signed
 */
function addSizedIntegers(order, signed) {
  const type = `${signed ? 'Int' : 'UInt'}${order}`;
  const little = order === 'LE';
  const ranges = Array.from({ length: MAX_INTEGER_BYTES }, (_, i) => integerRange(i + 1, signed));

  /** @type {(this: Uint8Array, offset: number, byteLength: number) => number} */
  function read(offset, byteLength) {
    validateNumber(offset, 'offset');
    checkSize(byteLength);
    checkOffset(this, offset, byteLength);
    let value = 0;
    for (let i = 0; i < byteLength; i++) {
      const byte = this[offset + (little ? byteLength - 1 - i : i)];
      value = value * 256 + (signed && i === 0 ? byte << 24 >> 24 : byte);
    }
    return value;
  }

  /** @type {(this: Uint8Array, value: number, offset: number, byteLength: number) => number} */
  function write(value, offset, byteLength) {
    checkSize(byteLength);
    let rest = Math.trunc(Number(ranges[byteLength - 1](value)));
    checkOffset(this, offset, byteLength);
    for (let i = 0; i < byteLength; i++) {
      this[offset + (little ? i : byteLength - 1 - i)] = rest;
      rest = Math.floor(rest / 256);
    }
    return offset + byteLength;
  }

  add(`read${type}`, read);
  add(`write${type}`, write);
}

/**
 * Adds the methods for one byte order.
 * @param {'LE' | 'BE'} order
 * @param {typeof get32LE} get32
 * @param {Setter} set32
 */
function addByteOrder(order, get32, set32) {
  // The places of the more and the less significant half of a value, in halves.
  const high = order === 'LE' ? 1 : 0;
  const low = 1 - high;

  /** @type {(bytes: Uint8Array, at: number) => DataView} */
  const load64 = (bytes, at) => {
    scratch.setInt32(0, get32(bytes, at + high * 4));
    scratch.setInt32(4, get32(bytes, at + low * 4));
    return scratch;
  };
  /** @type {(bytes: Uint8Array, at: number) => void} */
  const store64 = (bytes, at) => {
    set32(bytes, at + high * 4, scratch.getInt32(0));
    set32(bytes, at + low * 4, scratch.getInt32(4));
  };
  /** @type {Setter} */
  const setBigInt = (bytes, at, value) => {
    scratch.setBigUint64(0, value & 0xffffffffffffffffn);
    store64(bytes, at);
  };
  /** @param {any} value */
  const toNumber = (value) => +value;

  addSmallIntegers(`16${order}`, 2, (b, at) => b[at + high] << 8 | b[at + low], (b, at, value) => {
    b[at + high] = value >> 8;
    b[at + low] = value;
  });
  addSmallIntegers(`32${order}`, 4, get32, set32);
  addSizedIntegers(order, false);
  addSizedIntegers(order, true);
  addFixed(`BigUInt64${order}`, 8, integerRange(8, false),
    (bytes, at) => load64(bytes, at).getBigUint64(0), setBigInt);
  addFixed(`BigInt64${order}`, 8, integerRange(8, true),
    (bytes, at) => load64(bytes, at).getBigInt64(0), setBigInt);
  addFixed(`Float${order}`, 4, toNumber, (bytes, at) => {
    scratch.setInt32(0, get32(bytes, at));
    return scratch.getFloat32(0);
  }, (bytes, at, value) => {
    scratch.setFloat32(0, value);
    set32(bytes, at, scratch.getInt32(0));
  });
  addFixed(`Double${order}`, 8, toNumber, (bytes, at) => load64(bytes, at).getFloat64(0),
    (bytes, at, value) => {
      scratch.setFloat64(0, value);
      store64(bytes, at);
    });
}

addSmallIntegers('8', 1, (bytes, at) => bytes[at], (bytes, at, value) => {
  bytes[at] = value;
});
addByteOrder('LE', get32LE, set32LE);
addByteOrder('BE', get32BE, set32BE);

module.exports = methods;
