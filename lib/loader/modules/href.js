'use strict';

// URLs as strings. The plain cases that nearly all imports are never load the URL parser.

const { fileHrefToPath, pathToFileHref } = require('../../core/url/file-url.js');
const { dirname, join } = require('../../base/path/posix.js');

/** Path text that a URL parser would leave as it is. */
const PLAIN_PATH = /^(?!.*\/\/)[\w./@+$!,;=&-]*$/;
const SCHEME = /^[a-z][a-z\d+.-]*:/i;

/**
 * @param {string} input
 * @param {string} [base]
 */
function parseUrl(input, base) {
  const { URL } = require('../../core/url/index.js');
  return new URL(input, base);
}

/** @param {string} text */
function hasScheme(text) {
  return SCHEME.test(text);
}

/**
 * Splits a file: URL into its path part and its query and fragment.
 * @param {string} href
 * @returns {[string, string]}
 */
function splitSuffix(href) {
  const start = href.search(/[?#]/);
  return start === -1 ? [href, ''] : [href.slice(0, start), href.slice(start)];
}

/**
 * As `new URL(reference, base).href`.
 * @param {string} reference
 * @param {string} [base]
 * @returns {string}
 */
function resolveHref(reference, base) {
  if (reference.startsWith('file:///') && PLAIN_PATH.test(reference.slice(7))) {
    return resolveHref(reference.slice(7), 'file:///');
  }
  if (!base?.startsWith('file:///') || reference === '' || !PLAIN_PATH.test(reference)) {
    return parseUrl(reference, base).href;
  }
  const basePath = splitSuffix(base)[0].slice(7);
  const directory = reference[0] === '/' ? '/' : basePath.slice(0, basePath.lastIndexOf('/') + 1);
  const slash = /(^|\/)\.\.?$/.test(reference) ? '/' : '';
  return `file://${join(directory, reference + slash)}`;
}

/** @param {string} directory */
function directoryHref(directory) {
  return pathToFileHref(directory.endsWith('/') ? directory : `${directory}/`);
}

/** The current directory, or the executable's if it has been deleted. */
function workingDirectory() {
  try {
    return process.cwd();
  } catch {
    return dirname(process.execPath);
  }
}

/**
 * The URL that code's imports start from. Code with no place of its own uses the current directory.
 * @param {string} name a URL, a path, or a label such as '[eval]'
 */
function toHref(name) {
  if (name[0] === '/') return pathToFileHref(name);
  return hasScheme(name) ? name : directoryHref(workingDirectory());
}

/**
 * A file: URL as a path, and any other as it is.
 * @param {string} href
 */
function toPathOrHref(href) {
  return href.startsWith('file:') ? fileHrefToPath(href) : href;
}

module.exports = {
  hasScheme,
  splitSuffix,
  resolveHref,
  directoryHref,
  workingDirectory,
  toHref,
  toPathOrHref,
};
