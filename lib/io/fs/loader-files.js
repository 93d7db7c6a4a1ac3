'use strict';

// The module loader's view of the file system. It is in the snapshot, so it leaves all but the
// common case to files that load on demand.

const { fileError } = require('../../base/system-errors.js');

const native = binding('fs');

const READ_ONLY = 0;
const TYPE_MASK = 0o170000;
const DIRECTORY = 0o040000;
const LARGEST_FILE = 2 ** 31 - 1;

/**
 * Follows links. Whatever exists and is not a directory counts as a file, /dev/stdin for example.
 * @param {string} path
 * @returns {'file' | 'directory' | undefined}
 */
function fileKind(path) {
  const mode = native.modeOf(path);
  if (mode < 0) return undefined;
  return (mode & TYPE_MASK) === DIRECTORY ? 'directory' : 'file';
}

/**
 * @param {string} path
 * @returns {string}
 */
function readText(path) {
  const outcome = native.readFile(path, READ_ONLY, true, LARGEST_FILE);
  if (typeof outcome === 'string') return outcome;
  const { SYNC } = require('./styles.js');
  return require('./read-whole.js').finishReading(SYNC, outcome, path, { encoding: 'utf8' }).run();
}

/**
 * @param {string} path
 * @returns {string}
 */
function realPath(path) {
  const outcome = native.realpath(path, false);
  if (typeof outcome === 'string') return outcome;
  // A link in /proc to a pipe or a socket leads to no path, and yet it can be read.
  if (fileKind(path) !== undefined) return path;
  throw fileError(outcome, 'realpath', path);
}

module.exports = { fileKind, readText, realPath };
