'use strict';

// Header fields on their way out: checking them, and keeping them until the head is written.

const { codedError, invalidArgValue } = require('../../base/errors.js');
const { invalidChar, invalidToken } = require('./errors.js');

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const FORBIDDEN = /[^\t -~\x80-\xff]/;
const FORBIDDEN_IF_LENIENT = /[\0\r\n\u0100-\uffff]/;

/** Names that have passed, with their lower-case forms. Programs use the same few throughout. */
const knownNames = new Map();
const MAX_KNOWN_NAMES = 512;

/** @param {unknown} text */
const isToken = (text) => typeof text === 'string' && TOKEN.test(text);

/**
 * @param {string} name
 * @param {string} [label]
 * @returns {string} The name in lower case.
 */
function checkName(name, label) {
  let key = knownNames.get(name);
  if (key !== undefined) return key;
  if (!isToken(name)) throw invalidToken(label || 'Header name', name);
  key = name.toLowerCase();
  if (knownNames.size < MAX_KNOWN_NAMES) knownNames.set(name, key);
  return key;
}

/**
 * @param {unknown} value
 * @param {boolean} [lenient]
 */
function hasForbiddenChar(value, lenient) {
  return (lenient ? FORBIDDEN_IF_LENIENT : FORBIDDEN).test(/** @type {string} */ (value));
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {boolean} [lenient]
 */
function checkValue(name, value, lenient) {
  if (value === undefined) {
    throw codedError(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE',
      `Invalid value "undefined" for header "${name}"`);
  }
  if (hasForbiddenChar(value, lenient)) throw invalidChar('header content', name);
}

/**
 * @param {HttpHeaderList} headers
 * @returns {[string, HttpHeaderValue][]}
 */
function toPairs(headers) {
  if (!Array.isArray(headers)) return Object.entries(headers);
  if (Array.isArray(headers[0])) return headers;
  if (headers.length % 2 !== 0) throw invalidArgValue('headers', headers);
  return Array.from({ length: headers.length / 2 }, (_, i) => [headers[2 * i], headers[2 * i + 1]]);
}

/**
 * A message has few enough fields that a list beats a map.
 * @typedef {{ key: string, name: string, value: HttpHeaderValue }} Field
 */

/**
 * @param {Field[] | null | undefined} fields
 * @param {string} key
 */
function findField(fields, key) {
  if (!fields) return undefined;
  for (let i = 0; i < fields.length; i++) {
    if (fields[i].key === key) return fields[i];
  }
  return undefined;
}

/**
 * @param {HttpHeaderList} headers
 * @param {boolean} lenient
 * @returns {Field[]}
 */
function toFields(headers, lenient) {
  return toPairs(headers).map(([name, value]) => {
    const key = checkName(name);
    checkValue(name, value, lenient);
    return { key, name, value };
  });
}

module.exports = { checkName, checkValue, findField, hasForbiddenChar, isToken, toFields, toPairs };
