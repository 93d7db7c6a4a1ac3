'use strict';

// The functions of node:buffer that check or convert between encodings.

const { isAnyArrayBuffer, isTypedArray } = require('../../base/types.js');
const { codedError, invalidArgType, missingArgs } = require('../../base/errors.js');
const { fromString } = require('./create.js');
const { ascii, base64, findEncoding, latin1, utf16le, utf8 } = require('./encodings.js');
const { notBytes } = require('./errors.js');
const { bytesOf, isBytes, newBuffer } = require('./memory.js');

const native = binding('buffer');

const ICU_ERRORS = { U_ILLEGAL_ARGUMENT_ERROR: 1, U_INVALID_CHAR_FOUND: 10 };
const TEXT_ENCODINGS = [ascii, latin1, utf16le, utf8];

/** @param {ArrayBufferView | ArrayBufferLike} input */
function checkedBytes(input) {
  if (isTypedArray(input) || isAnyArrayBuffer(input)) return bytesOf(input);
  throw invalidArgType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
}

/** @param {ArrayBufferView | ArrayBufferLike} input */
function isUtf8(input) {
  return native.isUtf8(checkedBytes(input));
}

/** @param {ArrayBufferView | ArrayBufferLike} input */
function isAscii(input) {
  return native.isAscii(checkedBytes(input));
}

/** @param {keyof typeof ICU_ERRORS} code */
function cannotTranscode(code) {
  return codedError(Error, code, `Unable to transcode Buffer [${code}]`, {
    errno: ICU_ERRORS[code],
  });
}

/**
 * @param {Uint8Array} source
 * @param {string} fromEncoding
 * @param {string} toEncoding
 */
function transcode(source, fromEncoding, toEncoding) {
  if (!isBytes(source)) throw notBytes('source', source);
  if (source.length === 0) return newBuffer(0);
  const [from, to] = [fromEncoding, toEncoding].map((name) => {
    const encoding = findEncoding(name || 'utf8');
    if (encoding !== undefined && TEXT_ENCODINGS.includes(encoding)) return encoding;
    throw cannotTranscode('U_ILLEGAL_ARGUMENT_ERROR');
  });
  let text = (from === ascii ? latin1 : from).read(source, 0, source.length);
  const malformed = from === utf8 ? to === utf16le && !isUtf8(source) :
    to === utf8 && !text.isWellFormed();
  if (malformed) throw cannotTranscode('U_INVALID_CHAR_FOUND');
  if (to === ascii) text = text.replace(/[\x80-\u{10ffff}]/gu, '?');
  if (to === latin1) text = text.replace(/[\u0100-\u{10ffff}]/gu, '?');
  return fromString(text, to);
}

function invalidCharacter(message = 'Invalid character') {
  const { DOMException } = require('../web/dom-exception.js');
  return new DOMException(message, 'InvalidCharacterError');
}

const SCRATCH_SIZE = 256 * 1024;
/** @type {Uint8Array | undefined} */
let scratch;

/** @param {number} size Of bytes that are done with at once. New memory costs more than base64. */
function borrow(size) {
  if (size > SCRATCH_SIZE) return new Uint8Array(size);
  scratch ??= new Uint8Array(SCRATCH_SIZE);
  return scratch;
}

/** @param {string} input */
function btoa(input) {
  if (arguments.length === 0) throw missingArgs('input');
  const text = `${input}`;
  if (/[\u0100-\uffff]/.test(text)) throw invalidCharacter();
  const bytes = borrow(text.length);
  return base64.read(bytes, 0, latin1.write(bytes, text, 0, text.length));
}

/** @param {string} input */
function atob(input) {
  if (arguments.length === 0) throw missingArgs('input');
  const text = `${input}`;
  const bytes = borrow(text.length);
  let size;
  try {
    size = /** @type {any} */ (bytes).setFromBase64(text).written;
  } catch {
    throw /[^a-z\d+/\t\n\f\r ]/i.test(text) ?
      invalidCharacter() :
      invalidCharacter('The string to be decoded is not correctly encoded.');
  }
  return latin1.read(bytes, 0, size);
}

module.exports = { atob, btoa, isAscii, isUtf8, transcode };
