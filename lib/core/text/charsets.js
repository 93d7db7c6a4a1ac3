'use strict';

// What TextDecoder reads besides UTF-8.

const { utf16le } = require('../buffer/encodings.js');
const { Buffer } = require('../buffer/index.js');

/** @typedef {import('./codecs.js').Decode} Decode */

const MULTI_BYTE = /^(?:big5|euc-|gb|iso-2022-jp|shift_jis)/;
const NO_BYTES = new Uint8Array(0);

/**
 * @param {boolean} isBigEndian
 * @param {boolean} fatal
 * @returns {Decode}
 */
function openUtf16(isBigEndian, fatal) {
  let held = NO_BYTES;
  return (chunk, last) => {
    let bytes = chunk;
    if (held.length > 0 || isBigEndian) {
      bytes = new Uint8Array(held.length + chunk.length);
      bytes.set(held);
      bytes.set(chunk, held.length);
    }
    let end = bytes.length & ~1;
    const endsInLeadSurrogate = (bytes[end - (isBigEndian ? 2 : 1)] & 0xfc) === 0xd8;
    if (endsInLeadSurrogate) end -= 2;
    const rest = new Uint8Array(bytes.subarray(end));
    if (isBigEndian) /** @type {any} */ (Buffer.from(bytes.buffer, 0, end)).swap16();
    const text = utf16le.read(bytes, 0, end);
    const isCutShort = last && rest.length > 0;
    const failed = fatal && (isCutShort || !text.isWellFormed());
    held = last || failed ? NO_BYTES : rest;
    return failed ? undefined : text.toWellFormed() + (isCutShort ? '\ufffd' : '');
  };
}

/**
 * @param {string} name
 * @param {boolean} fatal
 * @returns {Decode}
 */
function openCharset(name, fatal) {
  if (name.startsWith('utf-16')) return openUtf16(name === 'utf-16be', fatal);
  const create = MULTI_BYTE.test(name) ? 'createMultibyteDecoder' : 'createSinglebyteDecoder';
  /** @type {(bytes: Uint8Array, isPart: boolean) => string} */
  let decode;
  return (bytes, last) => {
    // Not before now, as the package itself makes a TextDecoder while it loads.
    decode ??= require('vendor:charsets')[create](name, !fatal);
    try {
      return decode(bytes, !last);
    } catch (error) {
      if (fatal && error instanceof TypeError) return undefined;
      throw error;
    }
  };
}

module.exports = { openCharset };
