'use strict';

// MIME types, parsed and serialised as the WHATWG MIME Sniffing standard says.

const { codedError } = require('../../base/errors.js');

const NOT_TOKEN = /[^!#$%&'*+\-.^_`|~A-Za-z0-9]/;
const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:\\[^]?|[^"\\])*)[^;]*|([^;]*)))?/gy;

/** @param {string} text */
function lowerAscii(text) {
  return text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

/** @param {string} text */
function trimEnd(text) {
  let end = text.length;
  while (end > 0 && '\t\n\r '.includes(text[end - 1])) end--;
  return text.slice(0, end);
}

/**
 * @param {string} part
 * @param {string} source
 * @param {number} index
 */
function syntaxError(part, source, index) {
  const where = index === -1 ? '' : ` at ${index}`;
  const message = `The MIME syntax for a ${part} in "${source}" is invalid${where}`;
  return codedError(TypeError, 'ERR_INVALID_MIME_SYNTAX', message);
}

/**
 * @param {string} text
 * @param {string} part
 * @param {string} [source]
 */
function checkToken(text, part, source = text) {
  const index = text.search(NOT_TOKEN);
  if (text === '' || index !== -1) throw syntaxError(part, source, index);
  return lowerAscii(text);
}

class MIMEParams {
  /** @type {Map<string, string>} */
  #values = new Map();

  /** @param {string} name */
  delete(name) {
    this.#values.delete(lowerAscii(`${name}`));
  }

  /** @param {string} name */
  get(name) {
    return this.#values.get(lowerAscii(`${name}`)) ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.#values.has(lowerAscii(`${name}`));
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    const key = checkToken(`${name}`, 'parameter name');
    const text = `${value}`;
    const index = text.search(NOT_QUOTABLE);
    if (index !== -1) throw syntaxError('parameter value', text, index);
    this.#values.set(key, text);
  }

  *entries() {
    yield* this.#values.entries();
  }

  *keys() {
    yield* this.#values.keys();
  }

  *values() {
    yield* this.#values.values();
  }

  toString() {
    return Array.from(this.#values, ([name, value]) => {
      const isToken = value !== '' && !NOT_TOKEN.test(value);
      return `${name}=${isToken ? value : `"${value.replace(/["\\]/g, '\\$&')}"`}`;
    }).join(';');
  }
}

class MIMEType {
  #type;
  #subtype;
  #params = new MIMEParams();

  /** @param {unknown} input */
  constructor(input) {
    const source = `${input}`;
    const text = trimEnd(source).replace(/^[\t\n\r ]+/, '');
    const slash = text.indexOf('/');
    if (slash === -1) throw syntaxError('type', source, -1);
    const end = `${text};`.indexOf(';', slash);
    this.#type = checkToken(text.slice(0, slash), 'type', source);
    this.#subtype = checkToken(trimEnd(text.slice(slash + 1, end)), 'subtype', source);
    // A malformed or repeated parameter is skipped.
    for (const [, name, quoted, plain = ''] of text.slice(end).matchAll(PARAMETER)) {
      const value = quoted?.replace(/\\([^])/g, '$1') ?? trimEnd(plain);
      const isMalformed = name === '' || NOT_TOKEN.test(name) || NOT_QUOTABLE.test(value);
      if (isMalformed || (value === '' && quoted === undefined) || this.#params.has(name)) continue;
      this.#params.set(name, value);
    }
  }

  /**
   * Null if `input` is no MIME type.
   * @param {unknown} input
   */
  static parse(input) {
    const source = `${input}`;
    try {
      return new MIMEType(source);
    } catch {
      return null;
    }
  }

  get type() {
    return this.#type;
  }

  set type(value) {
    this.#type = checkToken(`${value}`, 'type');
  }

  get subtype() {
    return this.#subtype;
  }

  set subtype(value) {
    this.#subtype = checkToken(`${value}`, 'subtype');
  }

  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }

  get params() {
    return this.#params;
  }

  toString() {
    const params = `${this.#params}`;
    return params === '' ? this.essence : `${this.essence};${params}`;
  }
}

for (const [prototype, alias, value] of /** @type {const} */ ([
  [MIMEParams.prototype, Symbol.iterator, MIMEParams.prototype.entries],
  [MIMEParams.prototype, 'toJSON', MIMEParams.prototype.toString],
  [MIMEType.prototype, 'toJSON', MIMEType.prototype.toString],
])) {
  Object.defineProperty(prototype, alias, { value, writable: true, configurable: true });
}

module.exports = { MIMEParams, MIMEType };
