'use strict';

// The checks of a compatible response's headers and trailers, which it keeps by lower-case name.

const { validateString } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');
const { checkName } = require('../http/fields.js');
const { http2Error } = require('./errors.js');

/** @param {string} name */
function toKey(name) {
  validateString(name, 'name');
  return name.trim().toLowerCase();
}

/**
 * @param {Http2Headers} headers
 * @param {string} name
 * @param {unknown} value
 * @param {boolean} [appends]
 */
function putField(headers, name, value, appends = false) {
  const key = toKey(name);
  if (key[0] === ':') throw http2Error('PSEUDOHEADER_NOT_ALLOWED');
  checkName(key);
  if (value == null) throw http2Error('INVALID_HEADER_VALUE', value, key);
  if (key === 'connection' && value !== 'trailers') {
    warnOnce('The provided connection header is not valid, the value will be dropped from the ' +
      'header and will never be in use.', 'UnsupportedWarning');
  } else {
    headers[key] = appends && key in headers ? [headers[key], value].flat() : value;
  }
}

function warnOfStatusMessage() {
  warnOnce('Status message is not supported by HTTP/2 (RFC7540 8.1.2.4)', 'UnsupportedWarning');
}

module.exports = { putField, toKey, warnOfStatusMessage };
