'use strict';

const { codedError, missingArgs } = require('../../base/errors.js');
const { kClone } = require('../web/clone-keys.js');
const { exposeInterface } = require('../web/interfaces.js');
const { Parts, parseParts } = require('./parts.js');
const { URLSearchParams, followQuery, takeChangedQuery } = require('./search-params.js');
const setters = require('./setters.js');

const PRINTED = ['href', 'origin', 'protocol', 'username', 'password', 'host', 'hostname', 'port',
  'pathname', 'search', 'searchParams', 'hash'];

/**
 * @param {string} input
 * @param {string} [base]
 */
function invalidURL(input, base) {
  const details = base === undefined ? { input } : { input, base };
  return codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL', details);
}

/**
 * @param {number} given  how many arguments there were
 * @param {unknown} input
 * @param {unknown} base
 * @returns {[input: string, base: string | undefined]}
 */
function readArguments(given, input, base) {
  if (given === 0) throw missingArgs('url');
  return [`${input}`, base === undefined ? undefined : `${base}`];
}

class URL {
  /** @type {Parts} Its query may be behind `searchParams`: see #current. */
  #parts;
  /** @type {URLSearchParams | undefined} */
  #searchParams;

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  constructor(input, base = undefined) {
    if (input instanceof Parts) {
      this.#parts = input;
      return;
    }
    const texts = readArguments(arguments.length, input, base);
    const parts = parseParts(texts[0], texts[1]);
    if (parts === null) throw invalidURL(texts[0], texts[1]);
    this.#parts = parts;
  }

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  static parse(input, base = undefined) {
    const parts = parseParts(...readArguments(arguments.length, input, base));
    return parts && new URL(parts);
  }

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  static canParse(input, base = undefined) {
    return parseParts(...readArguments(arguments.length, input, base)) !== null;
  }

  /** @param {unknown} blob */
  static createObjectURL(blob) {
    return require('../buffer/object-urls.js').createObjectURL(blob);
  }

  /** @param {unknown} url */
  static revokeObjectURL(url) {
    if (arguments.length === 0) throw missingArgs('url');
    require('../buffer/object-urls.js').revokeObjectURL(url);
  }

  /** Changes to `searchParams` are written out only when they are read, so that many are cheap. */
  get #current() {
    const query = this.#searchParams && takeChangedQuery(this.#searchParams);
    if (query !== undefined) this.#parts.query = query && `?${query}`;
    return this.#parts;
  }

  #updateSearchParams() {
    if (this.#searchParams !== undefined) followQuery(this.#searchParams, this.#parts.query);
  }

  toString() { return this.#current.href; }

  get href() { return this.#current.href; }
  set href(value) {
    // A wrong receiver is refused before a wrong value.
    void this.#parts;
    const text = `${value}`;
    const parts = parseParts(text);
    if (parts === null) throw invalidURL(text);
    this.#parts = parts;
    this.#updateSearchParams();
  }

  get origin() { return this.#parts.origin; }

  get protocol() { return this.#parts.protocol; }
  set protocol(value) { setters.protocol(this.#parts, `${value}`); }

  get username() { return this.#parts.username; }
  set username(value) { setters.username(this.#parts, `${value}`); }

  get password() { return this.#parts.password; }
  set password(value) { setters.password(this.#parts, `${value}`); }

  get host() { return this.#parts.host; }
  set host(value) { setters.host(this.#parts, `${value}`); }

  get hostname() { return this.#parts.hostname ?? ''; }
  set hostname(value) { setters.hostname(this.#parts, `${value}`); }

  get port() { return this.#parts.port; }
  set port(value) { setters.port(this.#parts, `${value}`); }

  get pathname() { return this.#parts.pathname; }
  set pathname(value) { setters.pathname(this.#parts, `${value}`); }

  get search() {
    const { query } = this.#current;
    return query === '?' ? '' : query;
  }
  set search(value) {
    setters.search(this.#parts, `${value}`);
    this.#updateSearchParams();
  }

  get searchParams() {
    if (this.#searchParams === undefined) {
      this.#searchParams = new URLSearchParams();
      this.#updateSearchParams();
    }
    return this.#searchParams;
  }

  get hash() { return this.#parts.fragment === '#' ? '' : this.#parts.fragment; }
  set hash(value) { setters.hash(this.#parts, `${value}`); }

  toJSON() { return this.#current.href; }

  /**
   * @param {number} depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { name } = this.constructor;
    if (depth < 0) return `${name} {}`;
    const fields = Object.fromEntries(PRINTED.map((key) => [key, Reflect.get(this, key)]));
    return `${name} ${require('../inspect/inspect.js').inspect(fields, options)}`;
  }
}

exposeInterface(URL);
Object.defineProperty(URL.prototype, kClone, { value: null });
for (const name of ['parse', 'canParse', 'createObjectURL', 'revokeObjectURL']) {
  Object.defineProperty(URL, name, { enumerable: true });
}

/** @param {unknown} domain */
function domainToASCII(domain) {
  if (arguments.length === 0) throw missingArgs('domain');
  const url = Object.assign(new Parts('ws:'), { hostname: '' });
  setters.hostname(url, `${domain}`);
  return url.hostname;
}

/** @param {unknown} domain */
function domainToUnicode(domain) {
  if (arguments.length === 0) throw missingArgs('domain');
  const ascii = domainToASCII(domain);
  const result = require('vendor:idna').toUnicode(ascii);
  return /** @type {string} */ (result.error ? ascii : result.domain);
}

module.exports = { URL, URLSearchParams, domainToASCII, domainToUnicode, invalidURL };
