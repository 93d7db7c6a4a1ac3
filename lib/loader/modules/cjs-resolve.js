'use strict';

// Finds the file that require() means. Tools replace these functions on Module, so they call each
// other through it.

const { invalidArgValue } = require('../../base/errors.js');
const { fileKind } = require('../../io/fs/loader-files.js');
const { option } = require('../../base/options.js');
const { dirname, resolve } = require('../../base/path/posix.js');
const { validateString } = require('../../base/validate.js');
const { handedOut, isBuiltin } = require('./builtins.js');
const { Module } = require('./module.js');
const { readPackage, findScope } = require('./package-json.js');
const { realFilePath } = require('./real-path.js');
const { settings } = require('./settings.js');

/** @typedef {import('./module.js').CommonJsModule} CommonJsModule */
/** @typedef {import('./package-json.js').Package} Package */

/** @type {string[]} Module.globalPaths is only a copy of these. */
let globalFolders = [];

/** @param {string} request */
function isRelative(request) {
  return request === '.' || request === '..' || request.startsWith('./') ||
    request.startsWith('../');
}

/** @param {string} request */
function namesDirectory(request) {
  const last = request.slice(request.lastIndexOf('/') + 1);
  return last === '' || last === '.' || last === '..';
}

/**
 * Splits a bare request into a package name and a subpath as "exports" spells it.
 * @param {string} request
 * @returns {[string, string]}
 */
function splitBareRequest(request) {
  const end = request.indexOf('/', request[0] === '@' ? request.indexOf('/') + 1 : 0);
  return end === -1 ? [request, '.'] : [request.slice(0, end), `.${request.slice(end)}`];
}

/** @param {string} path */
function stat(path) {
  const kind = path.includes('\0') ? undefined : fileKind(path);
  if (kind === undefined) return -2;
  return kind === 'file' ? 0 : 1;
}

/** @param {string} path */
function isFile(path) {
  return Module._stat(path) === 0;
}

/** @param {string} path */
function addExtension(path) {
  for (const extension of Object.keys(Module._extensions)) {
    if (isFile(path + extension)) return path + extension;
  }
  return undefined;
}

/**
 * @param {string} directory
 * @param {string} request
 */
function findInDirectory(directory, request) {
  const pkg = readPackage(directory);
  if (!pkg?.main) return addExtension(`${directory}/index`);
  const main = resolve(directory, pkg.main);
  const found = isFile(main) ? main : addExtension(main) ?? addExtension(`${main}/index`);
  if (found) return found;

  const index = addExtension(`${directory}/index`);
  if (!index) throw require('./errors.js').mainNotFound(main, pkg.path, request);
  process.emitWarning(
    `Invalid 'main' field in '${pkg.path}' of '${pkg.main}'. ` +
      'Please either fix that or report it to the module author',
    'DeprecationWarning',
    'DEP0128',
  );
  return index;
}

/**
 * @param {string} path
 * @param {boolean} [isMain]
 */
function identify(path, isMain) {
  const keepLinks = isMain ? settings.preserveSymlinksMain : settings.preserveSymlinks;
  if (keepLinks) return resolve(path);
  // Whoever replaces Module._stat has files of their own, which only their node:fs knows.
  const fs = Module._stat === stat ? undefined : handedOut.get('fs');
  return (fs?.realpathSync ?? realFilePath)(resolve(path));
}

/**
 * The file that an "exports" or "imports" entry leads to, which must exist as it is spelled.
 * @param {Package} pkg
 * @param {string} key an exported subpath, or a name that starts with #
 * @param {Iterable<string>} conditions
 * @param {string} [importer]
 */
function findMapped(pkg, key, conditions, importer) {
  const target = require('./package-maps.js').resolveForRequire(pkg, key, conditions, importer);
  if (isBuiltin(target)) return target;
  if (!isFile(target)) throw require('./errors.js').targetNotFound(target, pkg.directory);
  return identify(target);
}

/**
 * @param {string} request
 * @param {string} folder
 * @param {boolean | undefined} isMain
 * @param {Iterable<string>} conditions
 */
function findFrom(request, folder, isMain, conditions) {
  if (request[0] !== '/' && !isRelative(request)) {
    if (Module._stat(folder) !== 1 || request.includes('\0')) return undefined;
    const [name, subpath] = splitBareRequest(request);
    const pkg = readPackage(resolve(folder, name));
    if (pkg?.exports !== undefined) return findMapped(pkg, subpath, conditions);
  }
  const path = resolve(folder, request);
  const kind = Module._stat(path);
  let found;
  if (!namesDirectory(request)) found = kind === 0 ? path : addExtension(path);
  if (found === undefined && kind === 1) found = findInDirectory(path, request);
  return found && identify(found, isMain);
}

/**
 * @param {string} request
 * @param {string[] | null} paths
 * @param {boolean} [isMain]
 * @param {Iterable<string>} [conditions]
 * @returns {string | false}
 */
function findPath(request, paths, isMain, conditions = settings.requireConditions) {
  const folders = request[0] === '/' ? [''] : paths ?? [];
  const cacheable = conditions === settings.requireConditions;
  const key = `${request}\0${folders.join('\0')}`;
  if (cacheable && Module._pathCache[key]) return Module._pathCache[key];
  for (const folder of folders) {
    const found = findFrom(request, folder, isMain, conditions);
    if (!found) continue;
    if (cacheable) Module._pathCache[key] = found;
    return found;
  }
  return false;
}

/**
 * The node_modules folders that serve a directory, nearest first.
 * @param {string} from
 */
function nodeModulePaths(from) {
  const folders = [];
  for (let directory = resolve(from); directory !== '/'; directory = dirname(directory)) {
    if (!directory.endsWith('/node_modules')) folders.push(`${directory}/node_modules`);
  }
  folders.push('/node_modules');
  return folders;
}

/**
 * @param {string} request
 * @param {Partial<CommonJsModule> | null} [parent]
 * @returns {string[] | null}
 */
function resolveLookupPaths(request, parent) {
  if (isBuiltin(request)) return null;
  if (isRelative(request)) return [parent?.id && parent.filename ? dirname(parent.filename) : '.'];
  const folders = [...(parent?.paths ?? []), ...globalFolders];
  return folders.length > 0 ? folders : null;
}

/**
 * The folders to search under the `paths` option of require.resolve().
 * @param {string} request
 * @param {string[]} starts
 */
function lookupPathsFrom(request, starts) {
  if (!Array.isArray(starts)) throw invalidArgValue('options.paths', starts);
  starts.forEach((start, index) => validateString(start, `paths[${index}]`));
  if (isRelative(request)) return starts.map((start) => resolve(start));
  const folders = starts.flatMap((start) => {
    return Module._resolveLookupPaths(request, { paths: Module._nodeModulePaths(start) }) ?? [];
  });
  return [...new Set(folders)];
}

/**
 * Resolves what the requiring file's own package maps: its #imports and its own name.
 * @param {string} request
 * @param {string} filename of the requiring module
 * @param {Iterable<string>} conditions
 */
function findInOwnPackage(request, filename, conditions) {
  const scope = findScope(dirname(filename));
  if (scope === undefined) return undefined;
  if (request[0] === '#' && scope.imports !== undefined) {
    return findMapped(scope, request, conditions, filename);
  }
  if (scope.exports === undefined) return undefined;
  const [name, subpath] = splitBareRequest(request);
  return name === scope.name ? findMapped(scope, subpath, conditions, filename) : undefined;
}

/**
 * @param {string} request
 * @param {CommonJsModule | null} [parent]
 * @param {boolean} [isMain]
 * @param {CommonJs.ResolveOptions} [options]
 * @returns {string}
 */
function resolveFilename(request, parent, isMain, options) {
  if (isBuiltin(request)) return request;
  const conditions = options?.conditions ?? settings.requireConditions;
  const folders = options?.paths === undefined
    ? Module._resolveLookupPaths(request, parent)
    : lookupPathsFrom(request, options.paths);

  if (parent && request[0] !== '/' && !isRelative(request)) {
    const from = parent.filename ?? (parent.path && resolve(parent.path, 'unnamed'));
    const own = from && findInOwnPackage(request, from, conditions);
    if (own) return own;
  }
  const found = Module._findPath(request, folders, isMain, conditions);
  if (found) return found;
  throw require('./errors.js').requireNotFound(request, parent);
}

function initPaths() {
  const { NODE_PATH, HOME } = process.env;
  globalFolders = [];
  if (!option('--no-global-search-paths')) {
    if (NODE_PATH) globalFolders.push(...NODE_PATH.split(':').filter(Boolean));
    if (HOME) globalFolders.push(resolve(HOME, '.node_modules'), resolve(HOME, '.node_libraries'));
    globalFolders.push(resolve(process.execPath, '../../lib/node'));
  }
  Module.globalPaths = [...globalFolders];
}

module.exports = {
  stat,
  findPath,
  nodeModulePaths,
  resolveLookupPaths,
  resolveFilename,
  initPaths,
  isRelative,
  splitBareRequest,
};
