'use strict';

const { codedError } = require('../../base/errors.js');

/** @param {string} verb */
const headersSent = (verb) => codedError(Error, 'ERR_HTTP_HEADERS_SENT',
  `Cannot ${verb} headers after they are sent to the client`);

/**
 * @param {string} label
 * @param {unknown} token
 */
const invalidToken = (label, token) => codedError(TypeError, 'ERR_INVALID_HTTP_TOKEN',
  `${label} must be a valid HTTP token ["${String(token)}"]`);

/**
 * @param {string} where
 * @param {string} [name]
 */
const invalidChar = (where, name) => codedError(TypeError, 'ERR_INVALID_CHAR',
  `Invalid character in ${where}${name === undefined ? '' : ` ["${name}"]`}`);

/** @param {unknown} status */
const invalidStatusCode = (status) => codedError(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE',
  `Invalid status code: ${require('../../core/inspect/format.js').format('%s', status)}`);

/**
 * @param {number} actual
 * @param {number} declared
 */
const lengthMismatch = (actual, declared) => codedError(Error, 'ERR_HTTP_CONTENT_LENGTH_MISMATCH',
  `Response body's content-length of ${actual} byte(s) does not match the content-length of ` +
  `${declared} byte(s) set in header`);

module.exports = {
  headersSent, invalidChar, invalidStatusCode, invalidToken, lengthMismatch,
};
