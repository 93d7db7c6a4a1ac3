'use strict';

const { defineLazy } = require('../../base/lazy.js');
const { fileURLToPath, fileURLToPathBuffer, pathToFileURL } = require('./file-url.js');
const { urlToHttpOptions } = require('./http-options.js');
const { Url, formatLegacy, parse, resolve, resolveObject } = require('./legacy.js');
const { parseParts } = require('./parts.js');
const {
  URL,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
} = require('./whatwg.js');
const { validateObject } = require('../../base/validate.js');

/**
 * @param {any} urlObject
 * @param {{auth?: boolean, fragment?: boolean, search?: boolean, unicode?: boolean}} [options]
 */
function format(urlObject, options) {
  if (!(urlObject instanceof URL)) return formatLegacy(urlObject);
  if (!options) return urlObject.href;
  validateObject(options, 'options');
  const parts = /** @type {import('./parts.js').Parts} */ (
    parseParts(urlObject.href)
  );
  if (!(options.auth ?? true)) parts.username = parts.password = '';
  if (!(options.fragment ?? true)) parts.fragment = '';
  if (!(options.search ?? true)) parts.query = '';
  if (options.unicode && parts.hostname?.includes('xn--')) {
    parts.hostname = domainToUnicode(parts.hostname) || parts.hostname;
  }
  return parts.href;
}

module.exports = {
  Url,
  parse,
  resolve,
  resolveObject,
  format,
  URL,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  pathToFileURL,
  fileURLToPath,
  fileURLToPathBuffer,
  urlToHttpOptions,
};
defineLazy(module.exports, 'URLPattern', () => require('./pattern.js').URLPattern);
