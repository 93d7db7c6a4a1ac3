'use strict';

// Conversions between paths and `file:` URLs. The URL parser is loaded only when a URL object
// is asked for or an href is not already in its parsed form.

const { codedError, invalidArgType, invalidArgValue } = require('../../base/errors.js');
const posix = require('../../base/path/posix.js');
const { validateString } = require('../../base/validate.js');

/** @typedef {{href: string, protocol: string, hostname: string, pathname: string}} UrlLike */
/** @typedef {{windows?: boolean} | null} PlatformOptions */

const NEEDS_ESCAPE = /[^\w!$&'()*+,\-./:;=@]+/g;
const PLAIN_FILE_HREF = /^file:\/\/(\/[\w!$&'()*+,\-./:;=@~%]*)(?:[?#]|$)/;
const NEEDS_PARSER = /\/\.\.?(?:\/|$)|%2[ef]/i;

/** @param {string} href */
function parseURL(href) {
  const { URL } = require('./whatwg.js');
  return new URL(href);
}

/**
 * Recognises a WHATWG URL from any implementation; a legacy `Url` has `auth` and `path`.
 * @param {any} value
 * @returns {value is UrlLike}
 */
function isURL(value) {
  return Boolean(value?.href && value.protocol) &&
    value.auth === undefined && value.path === undefined;
}

/** @param {string} path */
function escapePath(path) {
  return path.replace(NEEDS_ESCAPE,
    (run) => encodeURIComponent(run.toWellFormed()).replaceAll('~', '%7E'));
}

/** @param {string} path */
function pathToFileHref(path) {
  const full = posix.resolve(path);
  return `file://${escapePath(full)}${path.endsWith('/') && full !== '/' ? '/' : ''}`;
}

/** @param {string} path */
function windowsPathToFileHref(path) {
  const full = path.startsWith('\\\\') ? path : require('../../base/path/win32.js').resolve(path);
  const slashed = full
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/(UNC\/)?/, (_, unc) => (unc ? '//' : ''));
  if (!slashed.startsWith('//')) {
    const trailing = /[\\/]$/.test(path) && !slashed.endsWith('/') ? '/' : '';
    return `file:///${escapePath(slashed.replace(/^\//, ''))}${trailing}`;
  }
  const hostEnd = slashed.indexOf('/', 2);
  if (hostEnd === -1) throw invalidArgValue('path', full, 'Missing UNC resource path');
  if (hostEnd === 2) throw invalidArgValue('path', full, 'Empty UNC servername');
  return `file:${slashed.slice(0, hostEnd)}${escapePath(slashed.slice(hostEnd))}`;
}

/**
 * @param {string} path
 * @param {PlatformOptions} [options]
 */
function pathToFileURL(path, options) {
  validateString(path, 'path');
  return parseURL(options?.windows ? windowsPathToFileHref(path) : pathToFileHref(path));
}

/**
 * @param {string | UrlLike} input
 * @returns {UrlLike}
 */
function toFileURL(input) {
  const url = typeof input === 'string' ? parseURL(input) : input;
  if (!isURL(url)) throw invalidArgType('path', ['string', 'URL'], input);
  if (url.protocol !== 'file:') {
    throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  }
  return url;
}

/**
 * @param {UrlLike} input
 * @param {string} fault
 */
function invalidPath(input, fault) {
  return codedError(TypeError, 'ERR_INVALID_FILE_URL_PATH', `File URL path ${fault}`, { input });
}

/**
 * The path that a file URL names, still percent-encoded.
 * @param {UrlLike} url
 * @param {boolean} [windows]
 */
function escapedPathOf(url, windows) {
  const { hostname, pathname } = url;
  if (!windows) {
    if (hostname === '') return pathname;
    throw codedError(TypeError, 'ERR_INVALID_FILE_URL_HOST',
      `File URL host must be "localhost" or empty on ${process.platform}`);
  }
  const path = pathname.replaceAll('/', '\\');
  if (hostname !== '') return `\\\\${require('./whatwg.js').domainToUnicode(hostname)}${path}`;
  if (!/^\\[a-z](?::|%3a)/i.test(path)) throw invalidPath(url, 'must be absolute');
  return path.slice(1);
}

/**
 * @param {string | UrlLike} path
 * @param {PlatformOptions} [options]
 * @returns {string}
 */
function fileURLToPath(path, options) {
  const url = toFileURL(path);
  const windows = options?.windows;
  if (windows && /%2f|%5c/i.test(url.pathname)) {
    throw invalidPath(url, 'must not include encoded \\ or / characters');
  }
  const escaped = escapedPathOf(url, windows);
  if (/%2f/i.test(escaped)) throw invalidPath(url, 'must not include encoded / characters');
  return decodeURIComponent(escaped);
}

/**
 * @param {string | UrlLike} path
 * @param {PlatformOptions} [options]
 */
function fileURLToPathBuffer(path, options) {
  const { percentDecode } = require('./percent.js');
  return percentDecode(escapedPathOf(toFileURL(path), options?.windows));
}

/** @param {string} href */
function fileHrefToPath(href) {
  const path = PLAIN_FILE_HREF.exec(href)?.[1];
  if (path === undefined || NEEDS_PARSER.test(path)) return fileURLToPath(href);
  return decodeURIComponent(path);
}

module.exports = {
  fileHrefToPath,
  fileURLToPath,
  fileURLToPathBuffer,
  isURL,
  pathToFileHref,
  pathToFileURL,
};
