'use strict';

// Argument checks that throw Node's coded errors. `name` is how the message refers to the value.

const { invalidArgType, invalidArgValue, outOfRange } = require('./errors.js');

const { isArray } = Array;
const { isView } = ArrayBuffer;
const { isInteger, isNaN, MAX_SAFE_INTEGER, MIN_SAFE_INTEGER } = Number;

/**
 * @param {unknown} value
 * @param {string} name
 */
function validateString(value, name) {
  if (typeof value !== 'string') throw invalidArgType(name, 'string', value);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function validateFunction(value, name) {
  if (typeof value !== 'function') throw invalidArgType(name, 'Function', value);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function validateBoolean(value, name) {
  if (typeof value !== 'boolean') throw invalidArgType(name, 'boolean', value);
}

/**
 * Null, arrays and functions do not count as objects.
 * @param {unknown} value
 * @param {string} name
 */
function validateObject(value, name) {
  if (value === null || typeof value !== 'object' || isArray(value)) {
    throw invalidArgType(name, 'Object', value);
  }
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function validateArray(value, name) {
  if (!isArray(value)) throw invalidArgType(name, 'Array', value);
}

/**
 * @param {unknown} value
 * @param {string} [name]
 */
function validateBuffer(value, name = 'buffer') {
  if (!isView(value)) throw invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], value);
}

/**
 * A signal is always optional, so `undefined` passes.
 * @param {unknown} value
 * @param {string} name
 */
function validateAbortSignal(value, name) {
  if (value === undefined) return;
  if (value === null || typeof value !== 'object' || !('aborted' in value)) {
    throw invalidArgType(name, 'AbortSignal', value);
  }
}

/**
 * NaN passes only when there are no bounds.
 * @param {unknown} value
 * @param {string} name
 * @param {number} [min]
 * @param {number} [max]
 */
function validateNumber(value, name, min, max) {
  if (typeof value !== 'number') throw invalidArgType(name, 'number', value);
  if (min === undefined && max === undefined) return;
  if (isNaN(value) || value < (min ?? -Infinity) || value > (max ?? Infinity)) {
    const bounds = [];
    if (min !== undefined) bounds.push(`>= ${min}`);
    if (max !== undefined) bounds.push(`<= ${max}`);
    throw outOfRange(name, bounds.join(' && '), value);
  }
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {number} [min]
 * @param {number} [max]
 */
function validateInteger(value, name, min = MIN_SAFE_INTEGER, max = MAX_SAFE_INTEGER) {
  if (typeof value !== 'number') throw invalidArgType(name, 'number', value);
  if (!isInteger(value)) throw outOfRange(name, 'an integer', value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min} && <= ${max}`, value);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {number} [min]
 * @param {number} [max]
 */
function validateInt32(value, name, min = -0x80000000, max = 0x7fffffff) {
  validateInteger(value, name, min, max);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {number} [min]
 * @param {number} [max]
 */
function validateUint32(value, name, min = 0, max = 0xffffffff) {
  validateInteger(value, name, min, max);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {readonly unknown[]} choices
 */
function validateOneOf(value, name, choices) {
  if (choices.includes(value)) return;
  const shown = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : `${choice}`));
  throw invalidArgValue(name, value, `must be one of: ${shown.join(', ')}`);
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function refuseNullBytes(value, name) {
  if (typeof value === 'string' && value.includes('\0')) {
    throw invalidArgValue(name, value, 'must be a string without null bytes');
  }
}

module.exports = {
  refuseNullBytes,
  validateAbortSignal,
  validateArray,
  validateBoolean,
  validateBuffer,
  validateFunction,
  validateInt32,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
};
