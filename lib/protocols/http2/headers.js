'use strict';

// Headers as programs have them, and as the flat lists of names and values that the engine has.

const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { checkName } = require('../http/fields.js');
const { words } = require('./constants.js');
const { http2Error } = require('./errors.js');

/** @typedef {{ texts: string[], sensitive: number[] | undefined }} Block */

const sensitiveHeaders = Symbol('sensitiveHeaders');

/** The pseudo-headers that each kind of block may have. */
const PSEUDO = {
  request: new Set(words(':method :authority :scheme :path :protocol :status')),
  response: new Set([':status']),
  trailers: new Set(),
};

const SINGLE_VALUED = new Set([...PSEUDO.request, ...words(`access-control-allow-credentials
  access-control-max-age access-control-request-method age authorization content-encoding
  content-language content-length content-location content-md5 content-range content-type date dnt
  etag expires from host if-match if-modified-since if-none-match if-range if-unmodified-since
  last-modified location max-forwards proxy-authorization range referer retry-after tk
  upgrade-insecure-requests user-agent x-content-type-options`)]);

const HOP_BY_HOP =
  new Set(words('connection http2-settings keep-alive proxy-connection transfer-encoding upgrade'));

let dateSecond = 0;
let dateText = '';

function currentDate() {
  const second = Math.floor(Date.now() / 1000);
  if (second !== dateSecond) dateText = new Date(second * 1000).toUTCString();
  dateSecond = second;
  return dateText;
}

/** A program's headers, copied, to which defaults can be added before they are encoded. */
class Fields {
  /** Names and values in turn, if that is how they came. @type {any[] | null} */
  #list = null;

  /** @type {Http2Headers | null} */
  #object = null;

  /** @type {unknown[] | undefined} */
  #sensitive;

  /**
   * @param {any} headers
   * @param {boolean} [mayBeList]
   */
  constructor(headers = {}, mayBeList = false) {
    if (mayBeList && Array.isArray(headers)) {
      this.#list = [...headers];
    } else if (typeof headers === 'object' && headers !== null && !Array.isArray(headers)) {
      this.#object = Object.assign({ __proto__: null }, headers);
    } else {
      throw invalidArgType('headers', mayBeList ? ['Object', 'Array'] : 'Object', headers);
    }
    this.#sensitive = headers[sensitiveHeaders];
    if (this.#sensitive !== undefined && !Array.isArray(this.#sensitive)) {
      throw invalidArgValue('headers[http2.neverIndex]', this.#sensitive);
    }
  }

  /** @param {string} name In lower case. */
  #placeOf(name) {
    const list = this.#list ?? [];
    return list.findIndex((each, at) => at % 2 === 0 && `${each}`.toLowerCase() === name);
  }

  /** @param {string} name */
  get(name) {
    if (this.#object !== null) return this.#object[name];
    const at = this.#placeOf(name);
    return at < 0 ? undefined : this.#list?.[at + 1];
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    const at = this.#list === null ? -1 : this.#placeOf(name);
    if (this.#list === null) this.object[name] = value;
    else if (at >= 0) this.#list[at + 1] = value;
    else if (name[0] === ':') this.#list.splice(this.#countPseudo() * 2, 0, name, value);
    else this.#list.push(name, value);
  }

  #countPseudo() {
    let count = 0;
    while (`${this.#list?.[count * 2]}`[0] === ':') count++;
    return count;
  }

  /** What `sentHeaders` shows. @returns {Http2Headers} */
  get object() {
    if (this.#object !== null) return this.#object;
    /** @type {Http2Headers} */
    const object = { __proto__: null };
    const list = this.#list ?? [];
    for (let at = 0; at < list.length; at += 2) {
      const [name, value] = [list[at], list[at + 1]];
      object[name] = name in object ? [object[name], value].flat() : value;
    }
    if (this.#sensitive) object[sensitiveHeaders] = this.#sensitive;
    return object;
  }

  /**
   * @param {keyof typeof PSEUDO} kind
   * @param {boolean} isStrict Whether a second value for a single-valued field is an error.
   * @returns {Block}
   */
  encode(kind, isStrict) {
    const encoder = new Encoder(PSEUDO[kind], isStrict);
    const list = this.#list;
    if (list === null) {
      const { object } = this;
      for (const name in object) encoder.add(name, object[name]);
    } else {
      for (let at = 0; at < list.length; at += 2) encoder.add(list[at], list[at + 1]);
    }
    const { texts } = encoder;
    if (this.#sensitive === undefined) return { texts, sensitive: undefined };
    const names = new Set(this.#sensitive.map((name) => `${name}`.toLowerCase()));
    const sensitive = [...texts.keys()].filter((at) => at % 2 === 0 && names.has(texts[at]));
    return { texts, sensitive };
  }
}

class Encoder {
  /** @type {string[]} */
  texts = [];

  #pseudoEnd = 0;
  #allowed;
  #isStrict;

  /** @type {string[]} */
  #singles = [];

  /**
   * @param {Set<string>} allowed
   * @param {boolean} isStrict
   */
  constructor(allowed, isStrict) {
    this.#allowed = allowed;
    this.#isStrict = isStrict;
  }

  /**
   * @param {string} given
   * @param {unknown} value
   */
  add(given, value) {
    if (value === undefined || given === '') return;
    const isPseudo = given?.[0] === ':';
    const name = isPseudo ? given.toLowerCase() : checkName(given);
    if (isPseudo && !this.#allowed.has(name)) throw http2Error('INVALID_PSEUDOHEADER', name);
    if (Array.isArray(value)) for (const each of value) this.#addOne(name, String(each), isPseudo);
    else this.#addOne(name, String(value), isPseudo);
  }

  /**
   * @param {string} name
   * @param {string} value
   * @param {boolean} isPseudo
   */
  #addOne(name, value, isPseudo) {
    if ((this.#isStrict || isPseudo) && SINGLE_VALUED.has(name)) {
      if (this.#singles.includes(name)) throw http2Error('HEADER_SINGLE_VALUE', name);
      this.#singles.push(name);
    } else if (HOP_BY_HOP.has(name) || (name === 'te' && value !== 'trailers')) {
      throw http2Error('INVALID_CONNECTION_HEADERS', name);
    }
    if (isPseudo && this.#pseudoEnd < this.texts.length) {
      this.texts.splice(this.#pseudoEnd, 0, name, value);
    } else {
      this.texts.push(name, value);
    }
    if (isPseudo) this.#pseudoEnd += 2;
  }
}

/**
 * @param {string[]} texts
 * @param {number[]} [sensitive] The places of some of the names.
 * @returns {Http2Headers}
 */
function decode(texts, sensitive) {
  /** @type {Http2Headers} */
  const headers = { __proto__: null };
  for (let at = 0; at < texts.length; at += 2) {
    const name = texts[at];
    const value = texts[at + 1];
    if (name === 'set-cookie') {
      (headers[name] ??= []).push(value);
    } else if (headers[name] === undefined) {
      headers[name] = name === ':status' ? Number(value) : value;
    } else if (!SINGLE_VALUED.has(name)) {
      headers[name] += (name === 'cookie' ? '; ' : ', ') + value;
    }
  }
  headers[sensitiveHeaders] = sensitive === undefined ? [] : sensitive.map((at) => texts[at]);
  return headers;
}

module.exports = { Fields, currentDate, decode, sensitiveHeaders };
