'use strict';

const { invalidArgType } = require('../../base/errors.js');
const { validateString } = require('../../base/validate.js');
const { formatFields, parseFields, splitHost } = require('./legacy-syntax.js');

/** @typedef {import('./legacy-syntax.js').Fields} Fields */

/** @constructor */
function Url() {
  /** @type {string | null} */
  const none = null;
  this.protocol = none;
  /** @type {boolean | null} */
  this.slashes = null;
  this.auth = none;
  this.host = none;
  this.port = none;
  this.hostname = none;
  this.hash = none;
  this.search = none;
  this.query = none;
  this.pathname = none;
  this.path = none;
  this.href = none;
}

/**
 * @param {string} url
 * @param {boolean} [parseQueryString]
 * @param {boolean} [slashesDenoteHost]
 */
Url.prototype.parse = function parse(url, parseQueryString, slashesDenoteHost) {
  validateString(url, 'url');
  parseFields(this, url, parseQueryString, slashesDenoteHost);
  return this;
};

Url.prototype.format = function format() {
  return formatFields(this);
};

/** @param {string | Url} relative */
Url.prototype.resolve = function resolve(relative) {
  return this.resolveObject(toUrl(relative, false, true)).format();
};

/**
 * @param {string | Fields} relative
 * @returns {Url}
 */
Url.prototype.resolveObject = function resolveObject(relative) {
  const reference = typeof relative === 'string' ? toUrl(relative, false, true) : relative;
  return require('./legacy-resolve.js').resolveFields(Object.assign(new Url(), this), reference);
};

Url.prototype.parseHost = function parseHost() {
  splitHost(this);
};

/**
 * @param {string | Url} url
 * @param {boolean} [parseQueryString]
 * @param {boolean} [slashesDenoteHost]
 * @returns {Url}
 */
function toUrl(url, parseQueryString, slashesDenoteHost) {
  return url instanceof Url ? url : new Url().parse(url, parseQueryString, slashesDenoteHost);
}

let callerChecked = false;

/** @type {typeof toUrl} */
function parse(url, parseQueryString, slashesDenoteHost) {
  // Only the first call is looked at: servers call this for every request.
  if (!callerChecked) {
    callerChecked = true;
    if (!require('../../base/caller.js').calledFromPackage()) {
      process.emitWarning('`url.parse()` behavior is not standardized and prone to errors that ' +
        'have security implications. Use the WHATWG URL API instead. CVEs are not issued for ' +
        '`url.parse()` vulnerabilities.', 'DeprecationWarning', 'DEP0169');
    }
  }
  return toUrl(url, parseQueryString, slashesDenoteHost);
}

/**
 * @param {string} from
 * @param {string} to
 */
function resolve(from, to) {
  return parse(from, false, true).resolve(to);
}

/**
 * @param {string | Url} from
 * @param {string | Url} to
 */
function resolveObject(from, to) {
  return from ? parse(from, false, true).resolveObject(to) : to;
}

/** @param {string | Partial<Fields>} urlObject */
function formatLegacy(urlObject) {
  if (typeof urlObject === 'string') return parse(urlObject).format();
  if (typeof urlObject !== 'object' || urlObject === null) {
    throw invalidArgType('urlObject', ['Object', 'string'], urlObject);
  }
  return formatFields(urlObject);
}

module.exports = { Url, formatLegacy, parse, resolve, resolveObject };
