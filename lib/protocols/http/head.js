'use strict';

// Writes a message's head, and with it settles how the body is framed and whether the connection
// will be kept.

const { codedError } = require('../../base/errors.js');
const { checkValue } = require('./fields.js');

/** @typedef {import('./fields.js').Field} Field */

/** The names whose list of values goes on one line: a Set, or null. */
const kUniqueHeaders = Symbol('uniqueHeaders');

const [CONNECTION, LENGTH, CODING, DATE, EXPECT, TRAILER, KEEP_ALIVE] = [1, 2, 4, 8, 16, 32, 64];

let dateSecond = 0;
let dateLine = '';

function currentDateLine() {
  const second = Math.floor(Date.now() / 1000);
  if (second !== dateSecond) {
    dateSecond = second;
    dateLine = `Date: ${new Date(second * 1000).toUTCString()}\r\n`;
  }
  return dateLine;
}

/**
 * Lets a field that the program has set take effect.
 * @param {HttpOutgoing} message
 * @param {Field} field
 * @returns {number} Which of the automatic fields it replaces.
 */
function obey(message, { key, value }) {
  switch (key) {
    case 'connection':
      message._removedConnection = false;
      if (/\bclose\b/i.test(String(value))) message._last = true;
      else message.shouldKeepAlive = true;
      return CONNECTION;
    case 'transfer-encoding':
      message._removedTE = false;
      if (/\bchunked\b/i.test(String(value))) message.chunkedEncoding = true;
      return CODING;
    case 'content-length':
      message._removedContLen = false;
      message._contentLength = Number(value);
      return LENGTH;
    case 'date': return DATE;
    case 'expect': return EXPECT;
    case 'trailer': return TRAILER;
    case 'keep-alive': return KEEP_ALIVE;
    default: return 0;
  }
}

/**
 * @param {HttpOutgoing} message
 * @param {Field} field
 */
function fieldLines(message, { key, name, value }) {
  if (typeof value === 'string' || typeof value === 'number') return `${name}: ${value}\r\n`;
  let values = Array.isArray(value) ? value : [value];
  if (values.length > 1 && (key === 'cookie' || message[kUniqueHeaders]?.has(key))) {
    values = [values.join('; ')];
  }
  return values.map((each) => {
    // An array or an object may have changed since it was set.
    const text = String(each);
    checkValue(name, each === undefined ? each : text, message._isLenientHeaderValidation());
    return `${name}: ${text}\r\n`;
  }).join('');
}

/**
 * @param {HttpOutgoing} message
 * @param {number} given
 */
function connectionLines(message, given) {
  if (message._removedConnection) {
    message._last = !message.shouldKeepAlive;
    return '';
  }
  if (given & CONNECTION) return '';
  const delimited = given & LENGTH || message.useChunkedEncodingByDefault || message.agent;
  if (!message.shouldKeepAlive || !delimited) {
    message._last = true;
    return 'Connection: close\r\n';
  }
  if (message.maxRequestsOnConnectionReached) return 'Connection: close\r\n';
  const { _keepAliveTimeout: timeout, _maxRequestsPerSocket: max } = message;
  if (!timeout || given & KEEP_ALIVE) return 'Connection: keep-alive\r\n';
  return `Connection: keep-alive\r\nKeep-Alive: timeout=${Math.floor(timeout / 1000)}${
    max > 0 ? `, max=${max}` : ''}\r\n`;
}

/**
 * @param {HttpOutgoing} message
 * @param {number} given
 */
function framingLine(message, given) {
  if (given & (LENGTH | CODING) || !message._hasBody) return '';
  if (message.useChunkedEncodingByDefault) {
    if (message._contentLength !== null && !(given & TRAILER) && !message._removedContLen) {
      return `Content-Length: ${message._contentLength}\r\n`;
    }
    if (!message._removedTE) {
      message.chunkedEncoding = true;
      return 'Transfer-Encoding: chunked\r\n';
    }
  }
  // Only closing the connection can mark the end of this body.
  message._last = true;
  return '';
}

/**
 * @param {HttpOutgoing} message
 * @param {string} startLine
 * @param {Field[] | null} fields
 * @returns {boolean} Whether the head has an Expect field, and so must not wait for the body.
 */
function composeHead(message, startLine, fields) {
  let head = startLine;
  let given = 0;
  for (let i = 0; fields !== null && i < fields.length; i++) {
    const lines = fieldLines(message, fields[i]);
    if (lines !== '') given |= obey(message, fields[i]);
    head += lines;
  }
  if (message.sendDate && !(given & DATE)) head += currentDateLine();
  if (message.chunkedEncoding && (message.statusCode === 204 || message.statusCode === 304)) {
    // No last chunk may follow, yet a peer might wait for one.
    message.chunkedEncoding = false;
    message.shouldKeepAlive = false;
  }
  head += connectionLines(message, given) + framingLine(message, given);
  if (given & TRAILER && !message.chunkedEncoding) {
    throw codedError(Error, 'ERR_HTTP_TRAILER_INVALID',
      'Trailers are invalid with this transfer encoding');
  }
  message._header = `${head}\r\n`;
  message._headerSent = false;
  return (given & EXPECT) !== 0;
}

/** @param {unknown} names */
function toUniqueHeaders(names) {
  return Array.isArray(names) ? new Set(names.map((name) => name.toLowerCase())) : null;
}

module.exports = { composeHead, kUniqueHeaders, toUniqueHeaders };
