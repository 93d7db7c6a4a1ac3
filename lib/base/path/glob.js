'use strict';

// Glob patterns in Node's dialect: no comments, no negation, and a backslash separates.

const { Minimatch, GLOBSTAR } = require('vendor:minimatch');
const { validateString } = require('../validate.js');

/**
 * One segment of a pattern: a literal name, a test for a name, or GLOBSTAR.
 * @typedef {string | { test(name: string): boolean } | symbol} Segment
 * @typedef {{ set: Segment[][], match(path: string): boolean }} Glob
 */

/**
 * @param {string} pattern
 * @param {{ platform?: string, matchBase?: boolean }} [options]
 * @returns {Glob}
 */
function compileGlob(pattern, options) {
  return new Minimatch(pattern, {
    nocomment: true,
    nonegate: true,
    optimizationLevel: 2,
    windowsPathsNoEscape: true,
    platform: 'linux',
    ...options,
  });
}

/**
 * @param {string} path
 * @param {string} pattern
 * @param {boolean} windows
 */
function matchesGlob(path, pattern, windows) {
  validateString(path, 'path');
  validateString(pattern, 'pattern');
  return compileGlob(pattern, { platform: windows ? 'win32' : 'linux' }).match(path);
}

module.exports = { GLOBSTAR, compileGlob, matchesGlob };
