'use strict';

const { validateObject } = require('../../base/validate.js');

/** @typedef {Record<string, any>} Parts */

/**
 * How each option comes from a URL. One that gives null is left out.
 * @type {[name: string, derive: (url: Parts) => unknown][]}
 */
const OPTIONS = [
  ['protocol', (url) => url.protocol],
  ['hostname', (url) => url.hostname?.replace(/^\[(.*)\]$/, '$1')],
  ['hash', (url) => url.hash],
  ['search', (url) => url.search],
  ['pathname', (url) => url.pathname],
  ['path', (url) => [url.pathname, url.search].join('')],
  ['href', (url) => url.href],
  ['port', (url) => (url.port === '' ? null : Number(url.port))],
  ['auth', credentials],
];

/** @param {Parts} url */
function credentials({ username, password }) {
  return username || password ? [username, password].map(decodeURIComponent).join(':') : null;
}

/**
 * What a program has added to the URL is kept, so that it can carry options such as `headers`.
 * @param {Parts} url
 * @returns {Parts}
 */
function urlToHttpOptions(url) {
  validateObject(url, 'url');
  const options = Object.assign(Object.create(null), url);
  for (const [name, derive] of OPTIONS) {
    const value = derive(url);
    if (value !== null) options[name] = value;
  }
  return options;
}

module.exports = { urlToHttpOptions };
