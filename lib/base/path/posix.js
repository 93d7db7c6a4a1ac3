'use strict';

const { defineLazy } = require('../lazy.js');
const { validateString } = require('../validate.js');
const segments = require('./segments.js');

const { collapse, lastSegment } = segments;

/** @param {string} path */
const rootLength = (path) => (path[0] === '/' ? 1 : 0);

/** @param {string[]} paths */
function resolve(...paths) {
  let joined = '';
  for (let i = paths.length - 1; i >= 0 && joined[0] !== '/'; i--) {
    const path = paths[i];
    if (typeof path !== 'string') validateString(path, `paths[${i}]`);
    if (path !== '') joined = joined === '' ? path : `${path}/${joined}`;
  }
  if (joined[0] !== '/') {
    const cwd = process.cwd();
    joined = joined === '' ? cwd : `${cwd}/${joined}`;
  }
  return joined[0] === '/' ? `/${collapse(joined.slice(1), true)}` : collapse(joined, false) || '.';
}

/** @param {string} path */
function normalize(path) {
  validateString(path, 'path');
  const trailing = path[path.length - 1] === '/' ? '/' : '';
  if (path[0] !== '/') return (collapse(path, false) || '.') + trailing;
  const body = collapse(path.slice(1), true);
  return body === '' ? '/' : `/${body}${trailing}`;
}

/** @param {string} path */
function isAbsolute(path) {
  validateString(path, 'path');
  return path[0] === '/';
}

/** @param {string[]} paths */
function join(...paths) {
  let joined = '';
  for (let i = 0; i < paths.length; i++) {
    const path = paths[i];
    validateString(path, 'path');
    if (path !== '') joined = joined === '' ? path : `${joined}/${path}`;
  }
  return normalize(joined);
}

/** @param {string} path A resolved one. */
const withSlash = (path) => (path === '/' ? path : `${path}/`);

/**
 * @param {string} from
 * @param {string} to
 */
function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const source = withSlash(resolve(from));
  const target = withSlash(resolve(to));
  let shared = 0;
  for (let i = 0; i < source.length && source.charCodeAt(i) === target.charCodeAt(i); i++) {
    if (source[i] === '/') shared = i + 1;
  }
  let up = '';
  for (let i = shared; i < source.length; i++) {
    if (source[i] === '/') up += '../';
  }
  return (up + target.slice(shared)).slice(0, -1);
}

/** @param {string} path */
function toNamespacedPath(path) {
  return path;
}

/** @param {string} path */
function dirname(path) {
  validateString(path, 'path');
  const length = segments.directoryLength(path, rootLength(path));
  // POSIX lets exactly two leading slashes mean something of their own.
  if (length === 1 && /^\/\/[^/]/.test(path)) return '//';
  return path.slice(0, length) || '.';
}

/**
 * @param {string} path
 * @param {string} [suffix]
 */
function basename(path, suffix) {
  if (suffix !== undefined) validateString(suffix, 'suffix');
  validateString(path, 'path');
  return path === suffix ? '' : segments.withoutSuffix(lastSegment(path, 0), suffix);
}

/** @param {string} path */
function extname(path) {
  validateString(path, 'path');
  return segments.extensionOf(lastSegment(path, 0));
}

/** @param {Partial<import('./segments.js').ParsedPath>} pathObject */
function format(pathObject) {
  return segments.formatParts(pathObject, '/');
}

/** @param {string} path */
function parse(path) {
  validateString(path, 'path');
  return segments.parseParts(path, path, rootLength(path));
}

/**
 * @param {string} path
 * @param {string} pattern
 * @returns {boolean}
 */
function matchesGlob(path, pattern) {
  validateString(path, 'path');
  validateString(pattern, 'pattern');
  return require('./glob.js').matchesGlob(path, pattern, false);
}

const posix = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  dirname,
  basename,
  extname,
  format,
  parse,
  matchesGlob,
  sep: '/',
  delimiter: ':',
};
defineLazy(posix, 'win32', () => require('./win32.js'));
Object.assign(posix, { posix, _makeLong: toNamespacedPath });

module.exports = posix;
