'use strict';

// Questions about a value that several modules ask.

/**
 * True for an error of any context, and for an object that inherits from Error without being one.
 * @param {unknown} value
 * @returns {value is Error}
 */
function isError(value) {
  return binding('values').isNativeError(value) || value instanceof Error;
}

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isObject(value) {
  return typeof value === 'function' || (typeof value === 'object' && value !== null);
}

/** @param {any} error Of any context. */
function isStackOverflow(error) {
  return error?.name === 'RangeError' && error.message === 'Maximum call stack size exceeded';
}

module.exports = { isError, isObject, isStackOverflow };
