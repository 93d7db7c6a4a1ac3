'use strict';

const { codedError, missingArgs } = require('../../base/errors.js');
const { kClone } = require('../web/clone-keys.js');
const { exposeInterface } = require('../web/interfaces.js');
const { hostOf, hrefOf, originOf, parseParts, withProperty } = require('./parts.js');
const { URLSearchParams, followQuery } = require('./search-params.js');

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
  /** @type {import('./parts.js').Parts} */
  #parts;
  /** @type {URLSearchParams | undefined} */
  #searchParams;

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  constructor(input, base = undefined) {
    const texts = readArguments(arguments.length, input, base);
    const parts = parseParts(texts[0], texts[1]);
    if (parts === null) throw invalidURL(...texts);
    this.#parts = parts;
  }

  /**
   * @param {unknown} input
   * @param {unknown} [base]
   */
  static parse(input, base = undefined) {
    const texts = readArguments(arguments.length, input, base);
    return parseParts(...texts) && new URL(...texts);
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

  /**
   * @param {string} property
   * @param {unknown} value
   */
  #set(property, value) {
    const text = `${value}`;
    this.#parts = withProperty(this.#parts, property, text);
  }

  #updateSearchParams() {
    if (this.#searchParams === undefined) return;
    followQuery(this.#searchParams, this.#parts.query, (query) => {
      this.#parts.query = query && `?${query}`;
    });
  }

  toString() { return hrefOf(this.#parts); }

  get href() { return hrefOf(this.#parts); }
  set href(value) {
    const text = `${value}`;
    const parts = parseParts(text);
    if (parts === null) throw invalidURL(text);
    this.#parts = parts;
    this.#updateSearchParams();
  }

  get origin() { return originOf(this.#parts); }

  get protocol() { return this.#parts.protocol; }
  set protocol(value) { this.#set('protocol', value); }

  get username() { return this.#parts.username; }
  set username(value) { this.#set('username', value); }

  get password() { return this.#parts.password; }
  set password(value) { this.#set('password', value); }

  get host() { return hostOf(this.#parts); }
  set host(value) { this.#set('host', value); }

  get hostname() { return this.#parts.hostname ?? ''; }
  set hostname(value) { this.#set('hostname', value); }

  get port() { return this.#parts.port; }
  set port(value) { this.#set('port', value); }

  get pathname() { return this.#parts.pathname; }
  set pathname(value) { this.#set('pathname', value); }

  get search() { return this.#parts.query === '?' ? '' : this.#parts.query; }
  set search(value) {
    this.#set('search', value);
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
  set hash(value) { this.#set('hash', value); }

  toJSON() { return hrefOf(this.#parts); }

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
  // The setter leaves the host alone if the new one is invalid, so two hosts tell when it was.
  const [first, second] = ['ws://a', 'ws://b'].map(
    (href) => Object.assign(new URL(href), { hostname: domain }).hostname);
  return first === second ? first : '';
}

/** @param {unknown} domain */
function domainToUnicode(domain) {
  if (arguments.length === 0) throw missingArgs('domain');
  const ascii = domainToASCII(domain);
  const result = require('vendor:whatwg-url').idna.toUnicode(ascii);
  return /** @type {string} */ (result.error ? ascii : result.domain);
}

module.exports = { URL, URLSearchParams, domainToASCII, domainToUnicode, invalidURL };
