'use strict';

// Finds test files and loads modules for the runner.

const { globSync, statSync } = require('../../node/fs.js');
const { basename, join, resolve } = require('../../node/path.js');
const { pathToFileHref } = require('../file-url.js');

const DEFAULT_PATTERNS = ['**/*[.\\-_]test', '**/test-*', '**/test', '**/test/**/*']
  .map((stem) => `${stem}.{js,cjs,mjs}`);

/**
 * @param {string} cwd
 * @param {string[]} patterns Globs or plain paths; none means the conventional names.
 * @returns {string[]} Sorted, and relative to `cwd` where the pattern was.
 */
function findTestFiles(cwd, patterns) {
  const exclude = (/** @type {string} */ path) => basename(path) === 'node_modules';
  const isFile = (/** @type {string} */ path) =>
    statSync(resolve(cwd, path), { throwIfNoEntry: false })?.isFile();
  // A path is tried as it stands first: a file may have brackets or stars in its name.
  const found = (patterns.length > 0 ? patterns : DEFAULT_PATTERNS).flatMap((pattern) =>
    isFile(pattern) ? [pattern] : globSync(pattern, { cwd, exclude }).filter(isFile));
  return [...new Set(found)].sort();
}

/**
 * @param {string} directory
 * @param {string} specifier
 * @returns {Promise<any>}
 */
function importFrom(directory, specifier) {
  const { Script, constants } = require('../../node/vm.js');
  const load = new Script('(specifier) => import(specifier)', {
    filename: join(directory, '[test]'),
    importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
  }).runInThisContext();
  const isPath = /^\.{0,2}\//.test(specifier);
  return load(isPath ? pathToFileHref(resolve(directory, specifier)) : specifier);
}

module.exports = { findTestFiles, importFrom };
