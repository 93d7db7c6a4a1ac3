'use strict';

// fs.realpath and fs.realpathSync. Unlike realpath(3) they drop each ".." before following links,
// they take a trip for each component, and they can end at a pipe such as /dev/stdin.

const { resolve } = require('../../base/path/posix.js');
const { toOptions, toPath } = require('./arguments.js');
const { decodeName, isUtf8, rawName } = require('./encoding.js');
const { lstat, stat } = require('./metadata.js');
const { readlink } = require('./names.js');
const { known, throughExports } = require('./styles.js');
const { sequence } = require('./task.js');

/** @param {string} path Absolute and normalised. */
function componentsOf(path) {
  return path === '/' ? [] : path.slice(1).split('/');
}

/**
 * Only the callback form lets a mock of node:fs see its steps, as on Node.
 * @param {import('./styles.js').Style} style
 * @param {import('./styles.js').Operation} operation
 * @param {string} path
 */
function step(style, operation, path) {
  return style.sync ? operation.call(style, path) : throughExports(style, operation, path);
}

/**
 * @param {import('./styles.js').Style} style
 * @param {string} path
 * @param {string | undefined} encoding
 * @returns {import('./task.js').Steps<FsBinding.Path>}
 */
function* followLinks(style, path, encoding) {
  const notLinks = new Set();
  let remaining = componentsOf(path);
  let reached = '';
  yield known(style, undefined);
  while (remaining.length > 0) {
    const next = `${reached}/${remaining.shift()}`;
    if (notLinks.has(next) || !(yield step(style, lstat, next)).isSymbolicLink()) {
      notLinks.add(next);
      reached = next;
      continue;
    }
    // This fails for a dangling link and for a loop of links.
    const target = yield step(style, stat, next);
    const destination = resolve(reached || '/', yield step(style, readlink, next));
    // The last link to a pipe holds a label such as "pipe:[7]", which names no file.
    if ((target.isFIFO() || target.isSocket()) && /:\[\d+\]$/.test(destination)) {
      reached = destination;
      break;
    }
    remaining = [...componentsOf(destination), ...remaining];
    reached = '';
  }
  reached ||= '/';
  return isUtf8(encoding) ? reached : decodeName(rawName(reached), encoding);
}

/** @type {import('./styles.js').Operation} */
function realpath(path, options) {
  const { encoding } = toOptions(options);
  // Node reads any other value as text here.
  const text = `${toPath(typeof path === 'object' && path?.href ? path : `${path}`)}`;
  return sequence(followLinks(this, resolve(text), encoding));
}

module.exports = { realpath };
