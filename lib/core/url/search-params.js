'use strict';

const { codedError, invalidThis, missingArgs } = require('../../base/errors.js');
const { validateFunction } = require('../../base/validate.js');
const { kClone } = require('../web/clone-keys.js');
const { exposeInterface } = require('../web/interfaces.js');
const { FORM, percentEncode } = require('./encode-sets.js');

/** @typedef {[name: string, value: string]} Pair */
/** @typedef {{depth?: number | null, breakLength: number, stylize: Function}} InspectOptions */

const kInspect = Symbol.for('nodejs.util.inspect.custom');

/** @param {unknown} value */
const toText = (value) => `${value}`.toWellFormed();

/** @param {string} field */
function decodeField(field) {
  const spaced = field.includes('+') ? field.replaceAll('+', ' ') : field;
  if (!spaced.includes('%')) return spaced;
  try {
    return decodeURIComponent(spaced);
  } catch {
    return require('./percent.js').percentDecode(spaced).toString();
  }
}

/**
 * @param {string} query  with or without its `?`
 * @returns {Pair[]}
 */
function parseQuery(query) {
  /** @type {Pair[]} */
  const pairs = [];
  for (let start = query.startsWith('?') ? 1 : 0; start < query.length;) {
    const next = query.indexOf('&', start);
    const field = query.slice(start, next === -1 ? undefined : next);
    const split = field.indexOf('=');
    if (split !== -1)
      pairs.push([decodeField(field.slice(0, split)), decodeField(field.slice(split + 1))]);
    else if (field !== '') pairs.push([decodeField(field), '']);
    start += field.length + 1;
  }
  return pairs;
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

/** @type {(params: URLSearchParams, query: string) => void} */
let followQuery;
/** @type {(params: URLSearchParams) => string | undefined} Nothing if it is as when last asked. */
let takeChangedQuery;

class URLSearchParams {
  /** @type {Pair[]} */
  #pairs;
  #hasChanged = false;

  static {
    followQuery = (params, query) => {
      params.#pairs = parseQuery(query);
      params.#hasChanged = false;
    };
    takeChangedQuery = (params) => {
      if (!params.#hasChanged) return undefined;
      params.#hasChanged = false;
      return params.#serialize();
    };
  }

  /** @param {unknown} [init] */
  constructor(init = '') {
    this.#pairs = pairsFrom(init);
  }

  /**
   * @param {any} receiver
   * @returns {Pair[]}
   */
  static #pairsOf(receiver) {
    if (typeof receiver === 'object' && receiver !== null && #pairs in receiver)
      return receiver.#pairs;
    throw invalidThis('URLSearchParams');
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
    let query = '';
    for (let i = 0; i < this.#pairs.length; i++) {
      const pair = this.#pairs[i];
      if (i > 0) query += '&';
      query += `${percentEncode(pair[0], FORM)}=${percentEncode(pair[1], FORM)}`;
    }
    return query;
  }

  /** @param {Pair[]} pairs */
  #replace(pairs) {
    this.#pairs = pairs;
    this.#hasChanged = true;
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
    const pairs = URLSearchParams.#pairsOf(this);
    if (arguments.length < 2) throw missingArgs('name', 'value');
    pairs.push([toText(name), toText(value)]);
    this.#replace(pairs);
  }

  /**
   * @param {string} name
   * @param {string} [value]
   */
  delete(name, value = undefined) {
    const pairs = URLSearchParams.#pairsOf(this);
    if (arguments.length === 0) throw missingArgs('name');
    const matches = URLSearchParams.#matcher(name, value);
    this.#replace(pairs.filter((pair) => !matches(pair)));
  }

  /** @param {string} name */
  get(name) {
    const pairs = URLSearchParams.#pairsOf(this);
    if (arguments.length === 0) throw missingArgs('name');
    return pairs.find(URLSearchParams.#matcher(name))?.[1] ?? null;
  }

  /** @param {string} name */
  getAll(name) {
    const pairs = URLSearchParams.#pairsOf(this);
    if (arguments.length === 0) throw missingArgs('name');
    return pairs.filter(URLSearchParams.#matcher(name)).map((pair) => pair[1]);
  }

  /**
   * @param {string} name
   * @param {string} [value]
   */
  has(name, value = undefined) {
    const pairs = URLSearchParams.#pairsOf(this);
    if (arguments.length === 0) throw missingArgs('name');
    return pairs.some(URLSearchParams.#matcher(name, value));
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  set(name, value) {
    const pairs = URLSearchParams.#pairsOf(this);
    if (arguments.length < 2) throw missingArgs('name', 'value');
    /** @type {Pair} */
    const pair = [toText(name), toText(value)];
    const first = pairs.findIndex((other) => other[0] === pair[0]);
    pairs[first === -1 ? pairs.length : first] = pair;
    this.#replace(
      first === -1 ? pairs : pairs.filter((other) => other === pair || other[0] !== pair[0]),
    );
  }

  sort() {
    const sorted = URLSearchParams.#pairsOf(this).sort(
      (a, b) => Number(a[0] > b[0]) - Number(a[0] < b[0]),
    );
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
Object.defineProperty(URLSearchParams.prototype, kClone, { value: null });
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});
exposeInterface(Object.defineProperty(PairIterator, 'name', { value: 'URLSearchParams Iterator' }));
Object.setPrototypeOf(PairIterator.prototype, Iterator.prototype);
Reflect.deleteProperty(PairIterator.prototype, 'constructor');

module.exports = { URLSearchParams, followQuery, takeChangedQuery };
