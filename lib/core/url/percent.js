'use strict';

const { Buffer } = require('../buffer/buffer.js');
const { codedError } = require('../../base/errors.js');

/**
 * The bytes of a text with its `%XX` escapes undone. Malformed escapes stay as they are.
 * @param {string} text
 * @param {'utf8' | 'latin1'} [encoding]  for the characters that are not escaped
 */
function percentDecode(text, encoding = 'utf8') {
  const decoded = Buffer.from(text, encoding).toString('latin1')
    .replace(/%([\da-f]{2})/gi, (_, digits) => String.fromCharCode(parseInt(digits, 16)));
  return Buffer.from(decoded, 'latin1');
}

/**
 * As encodeURIComponent, but as in Node's older APIs, a surrogate pairs with whatever follows it.
 * @param {string} text
 */
function legacyEncode(text) {
  if (text.isWellFormed()) return encodeURIComponent(text);
  return encodeURIComponent(text.replace(/[\ud800-\udfff][^]?/g, (pair) => {
    if (pair.length < 2) throw codedError(URIError, 'ERR_INVALID_URI', 'URI malformed');
    return String.fromCharCode(
      0xd800 | pair.charCodeAt(0) & 0x3ff, 0xdc00 | pair.charCodeAt(1) & 0x3ff);
  }));
}

/** @param {string} character  in ASCII */
function escapeAscii(character) {
  return `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
}

module.exports = { escapeAscii, legacyEncode, percentDecode };
