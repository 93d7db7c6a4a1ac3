'use strict';

// The small functions of node:module.

const { invalidArgValue, missingArgs } = require('../../base/errors.js');
const { fileHrefToPath, fileURLToPath, isURL } = require('../../core/url/file-url.js');
const { validateString } = require('../../base/validate.js');
const { Module, makeRequire } = require('./cjs.js');
const { isRelative, splitBareRequest } = require('./cjs-resolve.js');
const { hasScheme, resolveHref, toHref } = require('./href.js');
const { findScope, readPackage } = require('./package-json.js');

/** @typedef {import('../../core/url/whatwg.js').URL} URL */

/** @param {unknown} filename */
function requirerPath(filename) {
  if (typeof filename === 'string' && filename[0] === '/') return filename;
  try {
    if (typeof filename === 'string') return fileHrefToPath(resolveHref(filename));
    if (isURL(filename)) return fileURLToPath(filename);
  } catch {
    // The one error below says what is accepted.
  }
  const reason = 'must be a file URL object, file URL string, or absolute path string';
  throw invalidArgValue('filename', filename, reason);
}

/** @param {string | URL} filename of a file, or of a directory with its slash */
function createRequire(filename) {
  const path = requirerPath(filename);
  const owner = new Module(path.endsWith('/') ? `${path}noop.js` : path);
  owner.filename = owner.id;
  owner.paths = Module._nodeModulePaths(owner.path);
  return makeRequire(owner);
}

/**
 * @param {string | URL} specifier
 * @param {string | URL} [base]
 * @returns {string | undefined} a bare specifier's root package.json, or else the nearest
 */
function findPackageJSON(specifier, base = 'data:') {
  if (arguments.length === 0) throw missingArgs('specifier');
  if (typeof specifier === 'symbol') validateString(specifier, 'specifier');
  if (!isURL(base)) validateString(base, 'base');
  const { directoryOf, findPackageDirectory, resolveSpecifier } = require('./esm/resolve.js');
  const request = `${specifier}`;
  const parentURL = request[0] === '/' ? 'file:///' : toHref(`${base}`);

  const isBare = !/^[/#]/.test(request) && !isRelative(request) && !hasScheme(request);
  if (isBare && parentURL.startsWith('file:')) {
    const [name] = splitBareRequest(request);
    const from = directoryOf(parentURL);
    const own = findScope(from);
    if (own?.name === name && own.exports !== undefined) return own.path;
    return readPackage(findPackageDirectory(name, from, fileHrefToPath(parentURL)))?.path;
  }
  let url;
  try {
    url = resolveSpecifier(request, parentURL);
  } catch (error) {
    if (Object(error).code !== 'ERR_UNSUPPORTED_DIR_IMPORT') throw error;
    url = Object(error).url;
  }
  return findScope(directoryOf(url))?.path;
}

function syncBuiltinESMExports() {
  for (const facade of require('./esm/facades.js').builtinFacades.values()) facade.sync();
}

module.exports = { createRequire, findPackageJSON, syncBuiltinESMExports };
