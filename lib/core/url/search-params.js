'use strict';

const { codedError, invalidThis, missingArgs } = require('../../base/errors.js');
const { validateFunction } = require('../../base/validate.js');
const { exposeInterface } = require('../web/interfaces.js');
const { escapeAscii, percentDecode } = require('./percent.js');

/** @typedef {[name: string, value: string]} Pair */
/** @typedef {{depth?: number | null, breakLength: number, stylize: Function}} InspectOptions */

const kInspect = Symbol.for('nodejs.util.inspect.custom');

/** @param {unknown} value */
const toText = (value) => `${value}`.toWellFormed();

/** @param {string} field */
function decodeField(field) {
  const spaced = field.replaceAll('+', ' ');
  if (!spaced.includes('%')) return spaced;
  try {
    return decodeURIComponent(spaced);
  } catch {
    return percentDecode(spaced).toString();
  }
}

/** @param {string} text */
function encodeField(text) {
  return encodeURIComponent(text).replace(/[!'()~]/g, escapeAscii).replaceAll('%20', '+');
}

/**
 * @param {string} query  with or without its `?`
 * @returns {Pair[]}
 */
function parseQuery(query) {
  return query.slice(query[0] === '?' ? 1 : 0).split('&').filter(Boolean).map((field) => {
    const split = field.indexOf('=');
    if (split === -1) return [decodeField(field), ''];
    return [decodeField(field.slice(0, split)), decodeField(field.slice(split + 1))];
  });
}

/**
 * @param {any} pair
 * @returns {Pair}
 */
function toPair(pair) {
  const iterable = Object(pair) === pair && typeof pair[Symbol.iterator] === 'function';
  const items = iterable ? [...pair] : [];
  if (items.length !== 2) {
    throw codedError(TypeError, 'ERR_INVALID_TUPLE',
      'Each query pair must be an iterable [name, value] tuple');
  }
  return [toText(items[0]), toText(items[1])];
}

/**
 * @param {any} init
 * @returns {Pair[]}
 */
function pairsFrom(init) {
  if (Object(init) !== init) return parseQuery(toText(init));
  const iterate = init[Symbol.iterator];
  if (typeof iterate === 'function') return Array.from(init, toPair);
  if (iterate !== undefined && iterate !== null) {
    throw codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', 'Query pairs must be iterable');
  }
  // Distinct keys may become one when made well formed.
  const record = new Map();
  for (const key of Reflect.ownKeys(init)) {
    const { enumerable } = Reflect.getOwnPropertyDescriptor(init, key) ?? {};
    if (enumerable) record.set(toText(key), toText(init[key]));
  }
  return [...record];
}

/** @param {InspectOptions} options */
function innerInspector(options) {
  const { inspect } = require('../inspect/inspect.js');
  const depth = options.depth === null ? null : (options.depth ?? 2) - 1;
  return (/** @type {unknown} */ value) => inspect(value, { ...options, depth });
}

/**
 * @param {string} label
 * @param {string[]} items
 * @param {boolean} oneLine
 */
function braced(label, items, oneLine) {
  return oneLine ? `${label} { ${items.join(', ')} }` : `${label} {\n  ${items.join(',\n  ')} }`;
}

class PairIterator {
  #pairs;
  #pick;
  #index = 0;

  /**
   * @param {() => Pair[]} pairs  read at each step, as the list may change
   * @param {(pair: Pair) => unknown} pick
   */
  constructor(pairs, pick) {
    this.#pairs = pairs;
    this.#pick = pick;
  }

  next() {
    if (!(#pairs in Object(this))) throw invalidThis('URLSearchParamsIterator');
    const pair = this.#pairs()[this.#index];
    if (pair === undefined) return { value: undefined, done: true };
    this.#index++;
    return { value: this.#pick(pair), done: false };
  }

  /**
   * @param {number} depth
   * @param {InspectOptions} options
   */
  [kInspect](depth, options) {
    if (depth < 0) return options.stylize('[Object]', 'special');
    const show = innerInspector(options);
    const rest = this.#pairs().slice(this.#index).map(this.#pick);
    return braced('URLSearchParams Iterator', rest.map(show), !show(rest).includes('\n'));
  }
}

/** @type {(params: URLSearchParams, query: string, onChange: (query: string) => void) => void} */
let followQuery;

class URLSearchParams {
  /** @type {Pair[]} */
  #pairs;
  /** @type {((query: string) => void) | undefined} */
  #onChange;

  static {
    followQuery = (params, query, onChange) => {
      params.#pairs = parseQuery(query);
      params.#onChange = onChange;
    };
  }

  /** @param {unknown} [init] */
  constructor(init = '') {
    this.#pairs = pairsFrom(init);
  }

  /**
   * The receiver's pairs, once it and the number of arguments have been checked.
   * @param {any} receiver
   * @param {number} [given]
   * @param {string[]} required
   * @returns {Pair[]}
   */
  static #pairsOf(receiver, given = 0, ...required) {
    if (!(#pairs in Object(receiver))) throw invalidThis('URLSearchParams');
    if (given < required.length) throw missingArgs(...required);
    return receiver.#pairs;
  }

  /**
   * @param {unknown} name
   * @param {unknown} [value]
   * @returns {(pair: Pair) => boolean}
   */
  static #matcher(name, value) {
    const key = toText(name);
    const text = value === undefined ? undefined : toText(value);
    return (pair) => pair[0] === key && (text === undefined || pair[1] === text);
  }

  #serialize() {
    return this.#pairs
      .map(([name, value]) => `${encodeField(name)}=${encodeField(value)}`)
      .join('&');
  }

  /** @param {Pair[]} pairs */
  #replace(pairs) {
    this.#pairs = pairs;
    this.#onChange?.(this.#serialize());
  }

  /** @param {(pair: Pair) => unknown} pick */
  #iterate(pick) {
    return new PairIterator(() => this.#pairs, pick);
  }

  get size() {
    return URLSearchParams.#pairsOf(this).length;
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  append(name, value) {
    const pairs = URLSearchParams.#pairsOf(this, arguments.length, 'name', 'value');
    pairs.push([toText(name), toText(value)]);
    this.#replace(pairs);
  }

  /**
   * @param {string} name
   * @param {string} [value]
   */
  delete(name, value = undefined) {
    const pairs = URLSearchParams.#pairsOf(this, arguments.length, 'name');
    const matches = URLSearchParams.#matcher(name, value);
    this.#replace(pairs.filter((pair) => !matches(pair)));
  }

  /** @param {string} name */
  get(name) {
    const pairs = URLSearchParams.#pairsOf(this, arguments.length, 'name');
    return pairs.find(URLSearchParams.#matcher(name))?.[1] ?? null;
  }

  /** @param {string} name */
  getAll(name) {
    const pairs = URLSearchParams.#pairsOf(this, arguments.length, 'name');
    return pairs.filter(URLSearchParams.#matcher(name)).map((pair) => pair[1]);
  }

  /**
   * @param {string} name
   * @param {string} [value]
   */
  has(name, value = undefined) {
    const pairs = URLSearchParams.#pairsOf(this, arguments.length, 'name');
    return pairs.some(URLSearchParams.#matcher(name, value));
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    const pairs = URLSearchParams.#pairsOf(this, arguments.length, 'name', 'value');
    /** @type {Pair} */
    const pair = [toText(name), toText(value)];
    const first = pairs.findIndex(([key]) => key === pair[0]);
    const others = pairs.filter(([key]) => key !== pair[0]);
    this.#replace(others.toSpliced(first === -1 ? others.length : first, 0, pair));
  }

  sort() {
    const sorted = URLSearchParams.#pairsOf(this).sort(([a], [b]) => Number(a > b) - Number(a < b));
    this.#replace(sorted);
  }

  entries() {
    URLSearchParams.#pairsOf(this);
    return this.#iterate(([name, value]) => [name, value]);
  }

  /**
   * @param {(value: string, name: string, params: URLSearchParams) => void} callback
   * @param {unknown} [thisArg]
   */
  forEach(callback, thisArg = undefined) {
    URLSearchParams.#pairsOf(this);
    validateFunction(callback, 'callback');
    for (let i = 0; i < this.#pairs.length; i++) {
      const [name, value] = this.#pairs[i];
      callback.call(thisArg, value, name, this);
    }
  }

  keys() {
    URLSearchParams.#pairsOf(this);
    return this.#iterate((pair) => pair[0]);
  }

  values() {
    URLSearchParams.#pairsOf(this);
    return this.#iterate((pair) => pair[1]);
  }

  toString() {
    URLSearchParams.#pairsOf(this);
    return this.#serialize();
  }

  /**
   * @param {number} depth
   * @param {InspectOptions} options
   */
  [kInspect](depth, options) {
    const pairs = URLSearchParams.#pairsOf(this);
    if (depth < 0) return options.stylize('[Object]', 'special');
    if (pairs.length === 0) return `${this.constructor.name} {}`;
    const show = innerInspector(options);
    const items = pairs.map(([name, value]) => `${show(name)} => ${show(value)}`);

    const width = items.join(', ').replace(/\x1b\[\d+m/g, '').length;
    return braced(this.constructor.name, items, !(width > options.breakLength));
  }
}

exposeInterface(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});
exposeInterface(Object.defineProperty(PairIterator, 'name', { value: 'URLSearchParams Iterator' }));
Object.setPrototypeOf(PairIterator.prototype, Iterator.prototype);
Reflect.deleteProperty(PairIterator.prototype, 'constructor');

module.exports = { URLSearchParams, followQuery };
