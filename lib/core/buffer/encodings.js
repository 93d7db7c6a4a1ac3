'use strict';

// Buffer's encodings. Callers have checked that offsets lie within the bytes.

const { unknownEncoding } = require('../../base/errors.js');
const { stringTooLong } = require('./errors.js');

const native = binding('buffer');

/**
 * @typedef {object} Encoding
 * @property {string} name  the canonical one
 * @property {(text: string) => number} byteLength  an upper bound for malformed base64 or hex
 * @property {(bytes: Uint8Array, text: string, offset: number, room: number) => number} write
 * @property {(bytes: Uint8Array, start: number, end: number) => string} read
 */

const MAX_STRING_LENGTH = native.maxStringLength();
// Up to this many characters, a loop here is quicker than a call into C++.
const SHORT_TEXT = 24;
const EQUALS_SIGN = 0x3d;

/** @param {string | undefined} text  undefined when V8 could not make it */
function made(text) {
  if (text === undefined) throw stringTooLong(MAX_STRING_LENGTH);
  return text;
}

/** @param {string} text */
function isShortAscii(text) {
  if (text.length > SHORT_TEXT) return false;
  let bits = 0;
  for (let i = 0; i < text.length; i++) bits |= text.charCodeAt(i);
  return bits < 0x80;
}

/**
 * V8's base64 and hex built-ins take no range, and are missing while the snapshot is made.
 * @param {Uint8Array} bytes
 * @param {number} start
 * @param {number} end
 * @returns {any}
 */
function range(bytes, start, end) {
  if (start === 0 && end === bytes.length) return bytes;
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}

/**
 * Base64 and hex look only at the low byte of each character.
 * @param {string} text
 */
function lowBytes(text) {
  return text.replace(/[\u0100-\uffff]/g, (char) => String.fromCharCode(char.charCodeAt(0) & 0xff));
}

/**
 * @param {Uint8Array} bytes
 * @param {Uint8Array} decoded
 * @param {number} offset
 * @param {number} room
 */
function writeWhatFits(bytes, decoded, offset, room) {
  const fitting = decoded.subarray(0, room);
  bytes.set(fitting, offset);
  return fitting.length;
}

/** @type {Encoding['write']} */
function writeLatin1(bytes, text, offset, room) {
  const length = Math.min(text.length, room);
  if (length > SHORT_TEXT) return native.writeLatin1(bytes, text, offset, room);
  for (let i = 0; i < length; i++) bytes[offset + i] = text.charCodeAt(i);
  return length;
}

/** @type {Encoding} */
const utf8 = {
  name: 'utf8',
  byteLength: (text) => (isShortAscii(text) ? text.length : native.utf8Length(text)),
  write: (bytes, text, offset, room) => (isShortAscii(text) ?
    writeLatin1(bytes, text, offset, room) :
    native.writeUtf8(bytes, text, offset, room)),
  read: (bytes, start, end) => made(native.readUtf8(bytes, start, end)),
};

/** @type {Encoding} */
const latin1 = {
  name: 'latin1',
  byteLength: (text) => text.length,
  write: writeLatin1,
  read: (bytes, start, end) => made(native.readLatin1(bytes, start, end)),
};

/** @type {Encoding} */
const ascii = {
  name: 'ascii',
  byteLength: latin1.byteLength,
  write: writeLatin1,
  read: (bytes, start, end) => made(native.readAscii(bytes, start, end)),
};

/** @type {Encoding} */
const utf16le = {
  name: 'utf16le',
  byteLength: (text) => text.length * 2,
  write: (bytes, text, offset, room) => native.writeUtf16(bytes, text, offset, room),
  read: (bytes, start, end) => made(native.readUtf16(bytes, start, end)),
};

/** @param {string} text */
function base64Length(text) {
  let digits = text.length;
  if (text.charCodeAt(digits - 1) === EQUALS_SIGN) digits--;
  if (digits > 1 && text.charCodeAt(digits - 1) === EQUALS_SIGN) digits--;
  return Math.floor(digits * 3 / 4);
}

/**
 * Takes both alphabets, skips what is in neither, and stops at padding.
 * @param {string} text
 * @returns {Uint8Array}
 */
function decodeSloppyBase64(text) {
  const digits = lowBytes(text).split('=', 1)[0]
    .replace(/[^\w+/-]+/g, '').replaceAll('-', '+').replaceAll('_', '/');
  const whole = digits.length % 4 === 1 ? digits.slice(0, -1) : digits;
  return /** @type {any} */ (Uint8Array).fromBase64(whole);
}

/**
 * @param {'base64' | 'base64url'} alphabet
 * @returns {Encoding}
 */
function base64With(alphabet) {
  const options = { alphabet, omitPadding: alphabet === 'base64url' };
  return {
    name: alphabet,
    byteLength: base64Length,
    write(bytes, text, offset, room) {
      if (base64Length(text) <= room) {
        try {
          return range(bytes, offset, offset + room).setFromBase64(text, options).written;
        } catch {
          // Not canonical base64, which Buffer accepts all the same.
        }
      }
      return writeWhatFits(bytes, decodeSloppyBase64(text), offset, room);
    },
    read(bytes, start, end) {
      if ((end - start) / 3 * 4 > MAX_STRING_LENGTH) throw stringTooLong(MAX_STRING_LENGTH);
      return range(bytes, start, end).toBase64(options);
    },
  };
}

/** @type {Encoding} */
const hex = {
  name: 'hex',
  byteLength: (text) => text.length >>> 1,
  write(bytes, text, offset, room) {
    const target = range(bytes, offset, offset + room);
    try {
      return target.setFromHex(text).written;
    } catch {
      // Buffer decodes the pairs that come before the first fault.
      const digits = lowBytes(text).split(/[^\da-f]/i, 1)[0];
      return target.setFromHex(digits.slice(0, digits.length & ~1)).written;
    }
  },
  read(bytes, start, end) {
    if ((end - start) * 2 > MAX_STRING_LENGTH) throw stringTooLong(MAX_STRING_LENGTH);
    return range(bytes, start, end).toHex();
  },
};

const base64 = base64With('base64');
const base64url = base64With('base64url');

const BY_NAME = new Map(Object.entries({
  utf8,
  'utf-8': utf8,
  latin1,
  'binary': latin1,
  ascii,
  utf16le,
  'utf-16le': utf16le,
  'ucs2': utf16le,
  'ucs-2': utf16le,
  base64,
  base64url,
  hex,
}));

/** @param {any} name */
function findEncoding(name) {
  if (name === 'utf8') return utf8;
  return BY_NAME.get(name) ?? BY_NAME.get(`${name}`.toLowerCase());
}

/** @param {unknown} name */
function getEncoding(name) {
  const encoding = findEncoding(name);
  if (encoding === undefined) throw unknownEncoding(name);
  return encoding;
}

module.exports = {
  MAX_STRING_LENGTH,
  ascii,
  base64,
  base64url,
  findEncoding,
  getEncoding,
  hex,
  latin1,
  utf16le,
  utf8,
};
