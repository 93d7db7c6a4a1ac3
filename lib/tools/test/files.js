'use strict';

// Finds test files and loads modules for the runner.

const fs = require('../../io/fs/index.js');
const { basename, isAbsolute, join, resolve } = require('../../base/path/posix.js');
const { pathToFileHref } = require('../../core/url/file-url.js');
const { importDynamically } = require('../../loader/modules/esm/loader.js');
const { directoryHref } = require('../../loader/modules/href.js');
const { option } = require('../../base/options.js');

const EXTENSIONS = option('--no-strip-types') ? 'js,cjs,mjs' : 'js,cjs,mjs,ts,cts,mts';
const DEFAULT_PATTERNS = ['**/*{.,-,_}test', '**/test-*', '**/test', '**/test/**/*']
  .map((stem) => `${stem}.{${EXTENSIONS}}`);

/**
 * @param {string} cwd
 * @param {string[]} patterns Globs, files, or folders to search for the conventional names.
 * @returns {string[]} Sorted, and relative to `cwd` where the pattern was.
 */
function findTestFiles(cwd, patterns) {
  const exclude = (/** @type {string} */ path) => basename(path) === 'node_modules';
  const stat = (/** @type {string} */ path) =>
    fs.statSync(resolve(cwd, path), { throwIfNoEntry: false });
  /** @type {(pattern: string | string[], folder: string) => string[]} */
  const search = (pattern, folder) => fs.globSync(pattern, { cwd: resolve(cwd, folder), exclude })
    .map((/** @type {string} */ path) => (isAbsolute(path) ? path : join(folder, path)))
    .filter((/** @type {string} */ path) => stat(path)?.isFile());
  // A path is tried as it stands first: it may have brackets or stars in its name.
  const found = (patterns.length > 0 ? patterns : ['.']).flatMap((pattern) => {
    const stats = stat(pattern);
    if (!stats) return search(pattern, '.');
    return stats.isDirectory() ? search(DEFAULT_PATTERNS, pattern) : [pattern];
  });
  return [...new Set(found)].sort();
}

/**
 * @param {string} directory
 * @param {string} specifier
 * @returns {Promise<any>}
 */
function importFrom(directory, specifier) {
  const isPath = /^\.{0,2}\//.test(specifier);
  const request = isPath ? pathToFileHref(resolve(directory, specifier)) : specifier;
  return importDynamically(request, directoryHref(directory));
}

module.exports = { findTestFiles, importFrom };
