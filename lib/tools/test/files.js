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
 * @param {string} path
 */
const statIn = (cwd, path) => fs.statSync(resolve(cwd, path), { throwIfNoEntry: false });

/**
 * @param {string} cwd
 * @param {string | string[]} pattern
 * @returns {string[]} The files that match, outside node_modules.
 */
function findFiles(cwd, pattern) {
  const exclude = (/** @type {string} */ path) => basename(path) === 'node_modules';
  return fs.globSync(pattern, { cwd, exclude })
    .filter((/** @type {string} */ path) => statIn(cwd, path)?.isFile());
}

/**
 * @param {string} cwd
 * @param {string[]} patterns Globs, files, or folders to search for the conventional names.
 * @returns {string[]} Sorted, and relative to `cwd` where the pattern was.
 */
function findTestFiles(cwd, patterns) {
  /** @type {(pattern: string | string[], folder: string) => string[]} */
  const search = (pattern, folder) => findFiles(resolve(cwd, folder), pattern)
    .map((path) => (isAbsolute(path) ? path : join(folder, path)));
  // A path is tried as it stands first: it may have brackets or stars in its name.
  const found = (patterns.length > 0 ? patterns : ['.']).flatMap((pattern) => {
    const stats = statIn(cwd, pattern);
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

module.exports = { DEFAULT_PATTERNS, EXTENSIONS, findFiles, findTestFiles, importFrom };
