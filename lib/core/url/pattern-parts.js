'use strict';

// Gets URLPattern's eight parts out of a string or an object, and makes each canonical.

const { CONTROLS, FRAGMENT, QUERY, USERINFO, percentEncode } = require('./encode-sets.js');
const { Parts, defaultPortOf, parseParts, withoutBreaks } = require('./parts.js');
const { Component, escapePattern, tokenize } = require('./pattern-syntax.js');
const setters = require('./setters.js');

/** @typedef {Record<string, string | undefined>} Init */

const NAMES = [
  'protocol',
  'username',
  'password',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
];
const SPECIAL_SCHEMES = ['ftp', 'file', 'http', 'https', 'ws', 'wss'];

/** @type {(name: string, value: string) => never} */
function refuse(name, value) {
  throw new TypeError(`Invalid ${name} '${value}'`);
}

/** @type {Record<string, (value: string, protocol?: string) => string>} None is given ''. */
const canonical = {
  protocol: (value) =>
    parseParts(`${value}://dummy.invalid/`)?.protocol.slice(0, -1) ?? refuse('protocol', value),
  username: (value) => percentEncode(value, USERINFO),
  password: (value) => percentEncode(value, USERINFO),

  hostname(value) {
    const url = Object.assign(new Parts('https:'), { hostname: 'dummy.invalid' });
    return setters.hostname(url, value) ? url.hostname : refuse('hostname', value);
  },

  ipv6: (value) =>
    /^[\da-f:[\]]*$/i.test(value) ? value.toLowerCase() : refuse('hostname', value),

  port(value, protocol = '') {
    const url = new Parts(`${protocol}:`);
    const digits = /^\d+/.exec(withoutBreaks(value))?.[0];
    return digits && url.setPort(digits) ? url.port : refuse('port', value);
  },

  pathname(value) {
    // The stand-in for what goes before keeps `..` and the first slash from being changed.
    const stand = value.startsWith('/') ? '' : '/-';
    const url = new Parts('https:');
    url.setPath(withoutBreaks(stand + value));
    return url.pathname.slice(stand.length);
  },

  opaquePath: (value) => percentEncode(withoutBreaks(value).split(/[?#]/, 1)[0], CONTROLS),
  search: (value) => percentEncode(withoutBreaks(value), QUERY),
  hash: (value) => percentEncode(withoutBreaks(value), FRAGMENT),
};

/** @param {Component} protocol */
const matchesSpecialScheme = ({ expression }) =>
  SPECIAL_SCHEMES.some((scheme) => expression.test(scheme));

/**
 * @param {Parts} url
 * @returns {Record<string, string>}
 */
function partsOfUrl({ protocol, username, password, hostname, port, pathname, query, fragment }) {
  return {
    protocol: protocol.slice(0, -1), username, password, hostname: hostname ?? '', port, pathname,
    search: query.slice(1), hash: fragment.slice(1),
  };
}

/**
 * Fills in from `init.baseURL`, and takes off the marks that set parts apart.
 * @param {Init} init
 * @param {boolean} isPattern If not, it is to be matched, and is made canonical.
 * @returns {Init}
 */
function complete(init, isPattern) {
  const base =
    init.baseURL === undefined
      ? undefined
      : (parseParts(init.baseURL) ?? refuse('baseURL', init.baseURL));
  const inherited = base && partsOfUrl(base);
  /** @param {string} text */
  const literal = (text) => (isPattern ? escapePattern(text) : text);
  /** @type {Init} */
  const result = Object.create(null);
  // A part is inherited only while nothing more significant has been given.
  const ranked = NAMES.filter((name) => name !== 'username' && name !== 'password');
  for (const order of isPattern
    ? [ranked]
    : [ranked, ['protocol', 'hostname', 'port', 'username', 'password']]) {
    for (const name of order) {
      if (inherited === undefined || init[name] !== undefined) break;
      result[name] = literal(inherited[name]);
    }
  }
  for (const name of NAMES) {
    let value = init[name];
    if (value === undefined) continue;
    if (name === 'protocol') value = value.replace(/:$/, '');
    if (name === 'search') value = value.replace(/^\?/, '');
    if (name === 'hash') value = value.replace(/^#/, '');
    if (
      name === 'pathname' &&
      base &&
      !base.hasOpaquePath &&
      !(isPattern ? /^[\\{]?\// : /^\//).test(value)
    ) {
      value = literal(base.pathname.slice(0, base.pathname.lastIndexOf('/') + 1)) + value;
    }
    const isOpaque =
      name === 'pathname' && result.protocol && defaultPortOf(`${result.protocol}:`) === undefined;
    result[name] =
      isPattern || !value
        ? value
        : canonical[isOpaque ? 'opaquePath' : name](value, result.protocol);
  }
  return result;
}

/** Cuts a pattern that is written as a whole URL into its parts. */
class Splitter {
  /** @type {Init} */
  #result = Object.create(null);
  #text;
  #tokens;
  #start = 0;

  /** @param {string} text */
  constructor(text) {
    this.#text = text;
    this.#tokens = tokenize(text);
  }

  /**
   * @param {number} at
   * @param {string} character
   */
  #isPlain(at, character) {
    const { type, value } = this.#tokens[Math.min(at, this.#tokens.length - 1)];
    if (value !== character) return false;
    if (type !== 'modifier') return ['char', 'escaped', 'invalid'].includes(type);
    // A `?` that has nothing to modify starts the search.
    return !['name', 'regexp', '}', '*'].includes(this.#tokens[at - 1]?.type);
  }

  /**
   * The first of the characters outside braces, or else the end, as '' and its place.
   * @param {string} characters
   * @param {boolean} [skipsAddress] Whether a colon between square brackets does not count.
   * @returns {[character: string, at: number]}
   */
  #find(characters, skipsAddress = false) {
    let braces = 0;
    let brackets = 0;
    for (let at = this.#start; ; at++) {
      const { type, value } = this.#tokens[at];
      if (type === 'end') return ['', at];
      if (type === '{') braces++;
      else if (type === '}' && braces > 0) braces--;
      if (braces > 0 || value.length !== 1 || !this.#isPlain(at, value)) continue;
      if (skipsAddress && '[]'.includes(value)) brackets += value === '[' ? 1 : -1;
      if (characters.includes(value) && !(value === ':' && brackets !== 0)) return [value, at];
    }
  }

  /**
   * Takes a part up to one of the characters, and gives that.
   * @param {string} name
   * @param {string} characters
   */
  #take(name, characters) {
    const [character, at] = this.#find(characters, name === 'hostname');
    this.#result[name] = this.#text.slice(this.#tokens[this.#start].index, this.#tokens[at].index);
    this.#start = character === '/' ? at : at + 1;
    return character;
  }

  #takeAuthority() {
    if (this.#find('@/?#')[0] === '@' && this.#take('username', ':@') === ':')
      this.#take('password', '@');
    this.#result.port = '';
    const next = this.#take('hostname', ':/?#');
    return next === ':' ? this.#take('port', '/?#') : next;
  }

  split() {
    const result = this.#result;
    let next = '/';
    let isSpecial = false;
    if (this.#find(':')[0] === ':') {
      this.#take('protocol', ':');
      isSpecial = matchesSpecialScheme(new Component(`${result.protocol}`, canonical.protocol));
      const hasSlashes = this.#isPlain(this.#start, '/') && this.#isPlain(this.#start + 1, '/');
      if (hasSlashes) this.#start += 2;
      if (hasSlashes || isSpecial) next = this.#takeAuthority();
      else Object.assign(result, { hostname: '', port: '' });
    } else if (this.#isPlain(0, '#') || this.#isPlain(0, '?')) {
      next = this.#tokens[this.#start++].value;
    }
    if (next === '/') next = this.#take('pathname', '?#');
    else if (next && result.protocol !== undefined) result.pathname = isSpecial ? '/' : '';
    if (next === '?') next = this.#take('search', '#');
    else if (next && result.pathname !== undefined) result.search = '';
    if (next === '#') this.#take('hash', '');
    return result;
  }
}

/**
 * @param {string | Init} input
 * @param {string | undefined} baseURL
 * @param {boolean} ignoresCase
 * @returns {Record<string, Component>}
 */
function compile(input, baseURL, ignoresCase) {
  const init = typeof input === 'string' ? { ...new Splitter(input).split(), baseURL } : input;
  if (
    typeof input === 'string' ? (baseURL ?? init.protocol) === undefined : baseURL !== undefined
  ) {
    throw new TypeError('A relative pattern needs a base URL, and only a string may have one');
  }
  const given = complete(init, true);
  if (given.port === defaultPortOf(`${given.protocol}:`) && given.port) given.port = '';
  const protocol = new Component(given.protocol ?? '*', canonical.protocol);
  const isAddress =
    /^[{\\]?\[./.test(given.hostname ?? '') || /^[{\\]\[/.test(given.hostname ?? '');
  const isHierarchical = matchesSpecialScheme(protocol);
  return Object.fromEntries(NAMES.map((name) => {
    const text = given[name] ?? '*';
    if (name === 'protocol') return [name, protocol];
    if (name === 'hostname') {
      return [
        name,
        new Component(text, canonical[isAddress ? 'ipv6' : name], { delimiter: '.', prefix: '' }),
      ];
    }
    const isPath = name === 'pathname';
    const encode = canonical[isPath && !isHierarchical ? 'opaquePath' : name];
    const dialect = isPath && isHierarchical ? { delimiter: '/', prefix: '/' } : undefined;
    return [
      name,
      new Component(
        text,
        encode,
        dialect,
        ignoresCase && NAMES.indexOf(name) > NAMES.indexOf('port'),
      ),
    ];
  }));
}

module.exports = { NAMES, compile, complete, partsOfUrl };
