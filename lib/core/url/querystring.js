'use strict';

const { legacyEncode, percentDecode } = require('./percent.js');

const DEFAULT_MAX_KEYS = 1000;
const HAS_ESCAPE = /%[\da-f]{2}/i;

/**
 * @param {string} text
 * @param {boolean} [decodeSpaces]
 */
function unescapeBuffer(text, decodeSpaces) {
  return percentDecode(decodeSpaces ? text.replaceAll('+', ' ') : text, 'latin1');
}

/**
 * @param {string} text
 * @param {boolean} [decodeSpaces]
 * @returns {string}
 */
function unescape(text, decodeSpaces) {
  try {
    return decodeURIComponent(text);
  } catch {
    return querystring.unescapeBuffer(text, decodeSpaces).toString();
  }
}

/** @param {unknown} value */
function escape(value) {
  return legacyEncode(`${value}`);
}

/** @param {unknown} value */
function textOf(value) {
  const printable = typeof value === 'number' ? Number.isFinite(value) :
    typeof value === 'string' || typeof value === 'bigint' || typeof value === 'boolean';
  return printable ? `${value}` : '';
}

/**
 * @param {unknown} object
 * @param {string | null} [sep]
 * @param {string | null} [eq]
 * @param {{encodeURIComponent?: (text: string) => string}} [options]
 * @returns {string}
 */
function stringify(object, sep, eq, options) {
  if (typeof object !== 'object' || object === null) return '';
  const custom = options?.encodeURIComponent;
  const encode = typeof custom === 'function' ? custom : querystring.escape;
  const fields = [];
  for (const [key, values] of Object.entries(object)) {
    const start = `${encode(key)}${eq || '='}`;
    for (const value of Array.isArray(values) ? values : [values]) {
      fields.push(start + encode(textOf(value)));
    }
  }
  return fields.join(sep || '&');
}

/** @param {string} text */
function decodeField(text) {
  const spaced = text.replaceAll('+', ' ');
  return HAS_ESCAPE.test(spaced) ? unescape(spaced) : spaced;
}

/**
 * A program's decoder sees each `+` as `%20`, and ours takes over if it throws.
 * @param {(text: string) => string} decode
 * @returns {(text: string) => string}
 */
function decodeFieldWith(decode) {
  return (text) => {
    if (text === '') return text;
    const escaped = text.replaceAll('+', '%20');
    try {
      return decode(escaped);
    } catch {
      return querystring.unescape(escaped, true);
    }
  };
}

/**
 * @param {unknown} text
 * @param {string | null} [sep]
 * @param {string | null} [eq]
 * @param {{maxKeys?: number, decodeURIComponent?: (text: string) => string}} [options]
 * @returns {Record<string, string | string[]>}
 */
function parse(text, sep, eq, options) {
  const result = Object.create(null);
  if (typeof text !== 'string') return result;
  const separator = sep ? String(sep) : '&';
  const assignment = eq ? String(eq) : '=';
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : DEFAULT_MAX_KEYS;
  const custom = options?.decodeURIComponent;
  const chosen = typeof custom === 'function' ? custom : querystring.unescape;
  const decode = chosen === unescape ? decodeField : decodeFieldWith(chosen);

  const limit = maxKeys > 0 && maxKeys < text.length ? maxKeys : undefined;
  for (const field of separator === '' ? [text] : text.split(separator, limit)) {
    if (field === '') continue;
    const split = field.indexOf(assignment);
    const key = decode(split === -1 ? field : field.slice(0, split));
    const value = split === -1 ? '' : decode(field.slice(split + assignment.length));
    const earlier = result[key];
    if (Array.isArray(earlier)) earlier.push(value);
    else result[key] = earlier === undefined ? value : [earlier, value];
  }
  return result;
}

// `escape` and `unescape` are looked up here on each use, as programs may replace them.
const querystring = {
  unescapeBuffer,
  unescape,
  escape,
  stringify,
  encode: stringify,
  parse,
  decode: parse,
};

module.exports = querystring;
