'use strict';

const { isNativeError } = binding('values');

/**
 * True for an error of any context, and for an object that inherits from Error without being one.
 * @param {unknown} value
 * @returns {value is Error}
 */
function isError(value) {
  return isNativeError(value) || value instanceof Error;
}

module.exports = { isError };
