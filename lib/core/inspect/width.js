'use strict';

// How text occupies a terminal. Plain ASCII, the usual case, loads no tables.

/** @type {RegExp | undefined} */
let escapeSequence;

/** @param {string} text */
function stripEscapes(text) {
  if (!text.includes('\x1b') && !text.includes('\x9b')) return text;
  escapeSequence ??= /** @type {RegExp} */ (require('vendor:terminal-text').ansiRegex());
  return text.replace(escapeSequence, '');
}

/** @param {string} char One code point. */
function charWidth(char) {
  const code = /** @type {number} */ (char.codePointAt(0));
  if (code < 0x7f) return code < 0x20 ? 0 : 1;
  // A soft hyphen is a format character that terminals draw.
  if (code !== 0xad && /[\p{Cc}\p{Cf}\p{Me}\p{Mn}\p{Emoji_Modifier}]/u.test(char)) return 0;
  if (/\p{Emoji_Presentation}/u.test(char)) return 2;
  return /** @type {number} */ (require('vendor:terminal-text').eastAsianWidth(code));
}

/**
 * The number of columns that `text` takes on one line.
 * @param {string} text
 */
function textWidth(text) {
  let plain = 0;
  while (plain < text.length && text.charCodeAt(plain) >= 0x20 && text.charCodeAt(plain) < 0x7f) {
    plain++;
  }
  if (plain === text.length) return plain;
  let width = 0;
  for (const char of stripEscapes(text).normalize()) width += charWidth(char);
  return width;
}

module.exports = { charWidth, stripEscapes, textWidth };
