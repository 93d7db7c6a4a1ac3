'use strict';

const { codedError, invalidArgType } = require('../../base/errors.js');

/** @param {string} [name] */
function outOfBounds(name) {
  const message = name ?
    `"${name}" is outside of buffer bounds` :
    'Attempt to access memory outside buffer bounds';
  return codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', message);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function notBytes(name, value) {
  return invalidArgType(name, ['Buffer', 'Uint8Array'], value);
}

/** @param {'string' | 'buffer'} kind */
function wrongArgument(kind) {
  return codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `argument must be a ${kind}`);
}

function indexOutOfRange() {
  return codedError(RangeError, 'ERR_OUT_OF_RANGE', 'Index out of range');
}

/** @param {number} limit */
function stringTooLong(limit) {
  return codedError(Error, 'ERR_STRING_TOO_LONG',
    `Cannot create a string longer than 0x${limit.toString(16)} characters`);
}

module.exports = { indexOutOfRange, notBytes, outOfBounds, stringTooLong, wrongArgument };
