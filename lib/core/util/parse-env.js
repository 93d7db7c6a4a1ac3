'use strict';

const { validateString } = require('../../base/validate.js');

// A quoted value may span lines. What follows its closing quote on that line is ignored, and a
// quote that is never closed is ordinary text.
const VALUE = String.raw`(?:(["'\x60])([^]*?)\2|(["'\x60][^\n]*|[^#\n]*))[^\n]*`;
const ASSIGNMENT = new RegExp(
  String.raw`^[ \t]*(?:export[ \t]+)?([^#=\s][^=\n]*)=[ \t]*${VALUE}`, 'gm');

/**
 * Reads the contents of a `.env` file.
 * @param {string} content
 * @returns {Record<string, string>}
 */
function parseEnv(content) {
  validateString(content, 'content');
  const variables = new Map();
  const text = content.replace(/^\ufeff|\r/g, '');
  for (const [, name, quote, quoted, plain] of text.matchAll(ASSIGNMENT)) {
    const value = quote === '"' ? quoted.replaceAll('\\n', '\n') : (quoted ?? plain.trim());
    variables.set(name.trim(), value);
  }
  const sorted = [...variables].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.setPrototypeOf(Object.fromEntries(sorted), null);
}

module.exports = { parseEnv };
