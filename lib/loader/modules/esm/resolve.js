'use strict';

// Finds the URL that an import specifier means.

const { codedError } = require('../../../base/errors.js');
const { fileHrefToPath, pathToFileHref } = require('../../../core/url/file-url.js');
const { fileKind } = require('../../../io/fs/loader-files.js');
const { dirname, join, relative, resolve } = require('../../../base/path/posix.js');
const { isBuiltin } = require('../builtins.js');
const { isRelative, splitBareRequest } = require('../cjs-resolve.js');
const errors = require('../errors.js');
const { directoryHref, hasScheme, resolveHref, splitSuffix, toPathOrHref } = require('../href.js');
const { Module } = require('../module.js');
const { findScope, readPackage } = require('../package-json.js');
const { rejectEncodedSeparators, resolveExport, resolveImport } = require('../package-maps.js');
const { realFilePath } = require('../real-path.js');
const { settings } = require('../settings.js');

/** @typedef {import('../package-json.js').Package} Package */

const MAIN_ENDINGS = ['', '.js', '.json', '.node', '/index.js', '/index.json', '/index.node'];
const INDEX_FILES = ['index.js', 'index.json', 'index.node'];

/**
 * @param {Package} pkg
 * @param {string} found the main file, relative to the package
 * @param {string} importer
 */
function warnOfGuessedMain({ directory, main }, found, importer) {
  const message = main
    ? `Package ${directory}/ has a "main" field set to ${JSON.stringify(main)}, excluding the ` +
      `full filename and extension to the resolved file at "${found}", imported from ${importer}.` +
      '\n Automatic extension resolution of the "main" field is deprecated for ES modules.'
    : `No "main" or "exports" field defined in the package.json for ${directory}/ resolving the ` +
      `main entry point "${found}", imported from ${importer}.` +
      '\nDefault "index" lookups for the main are deprecated for ES modules.';
  process.emitWarning(message, 'DeprecationWarning', 'DEP0151');
}

/**
 * The main file of a package that has no "exports".
 * @param {string} directory
 * @param {Package | undefined} pkg
 * @param {string} importer
 */
function resolveMain(directory, pkg, importer) {
  const main = pkg?.main;
  const candidates = [...(main ? MAIN_ENDINGS.map((ending) => main + ending) : []), ...INDEX_FILES];
  const found = candidates.find((candidate) => fileKind(resolve(directory, candidate)) === 'file');
  if (!found) throw errors.packageNotFound(join(directory, candidates[0]), importer);
  if (pkg?.type === 'module' && found !== main && found.endsWith('.js')) {
    warnOfGuessedMain(pkg, found, importer);
  }
  return pathToFileHref(resolve(directory, found));
}

/**
 * The folder of an installed package, as seen from a directory.
 * @param {string} name
 * @param {string} from
 * @param {string} importer
 */
function findPackageDirectory(name, from, importer) {
  for (let directory = from; !name.includes('\0'); directory = dirname(directory)) {
    const candidate = join(directory, 'node_modules', name);
    if (fileKind(candidate) === 'directory') return candidate;
    if (directory === '/') break;
  }
  throw errors.packageNotFound(name, importer, suggestSpelling(name, directoryHref(from)));
}

/**
 * @param {string} specifier a bare one
 * @param {string} from the directory to search from
 * @param {Iterable<string>} conditions
 * @param {string} importer for messages
 * @returns {string} a URL
 */
function resolvePackage(specifier, from, conditions, importer) {
  if (isBuiltin(specifier)) return `node:${specifier}`;
  const [name, subpath] = splitBareRequest(specifier);
  if (/^$|^\.|^@[^/]*$|[%\\]/.test(name)) {
    throw errors.invalidSpecifier(specifier, 'is not a valid package name', importer);
  }
  const own = findScope(from);
  if (own?.name === name && own.exports !== undefined) {
    return resolveExport(own, subpath, conditions, importer);
  }
  const directory = findPackageDirectory(name, from, importer);
  const pkg = readPackage(directory, `"${specifier}" from ${importer}`);
  if (pkg?.exports !== undefined) return resolveExport(pkg, subpath, conditions, importer);
  if (subpath === '.') return resolveMain(directory, pkg, importer);
  return resolveHref(subpath, directoryHref(directory));
}

/** @param {string} href of a file, or of a directory with its slash */
function directoryOf(href) {
  return dirname(`${fileHrefToPath(href)}_`);
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {unknown} [cause]
 */
function unresolvable(specifier, parentURL, cause) {
  return codedError(
    TypeError,
    'ERR_UNSUPPORTED_RESOLVE_REQUEST',
    `Failed to resolve module specifier "${specifier}" from "${parentURL}": ` +
      'Invalid relative URL or base scheme is not hierarchical.',
    cause ? { cause } : undefined,
  );
}

/**
 * The URL that a specifier spells, whether or not a file is there.
 * @param {string} specifier
 * @param {string} parentURL
 * @param {Iterable<string>} conditions
 */
function locate(specifier, parentURL, conditions) {
  if (specifier.startsWith('node:')) return specifier;
  if (isBuiltin(specifier)) return `node:${specifier}`;
  if (hasScheme(specifier)) return resolveHref(specifier);
  if (specifier[0] === '/' || isRelative(specifier)) {
    try {
      return resolveHref(specifier, parentURL);
    } catch (cause) {
      throw unresolvable(specifier, parentURL, cause);
    }
  }
  if (!parentURL.startsWith('file:')) {
    const cause = codedError(TypeError, 'ERR_INVALID_URL', 'Invalid URL', { input: specifier });
    throw unresolvable(specifier, parentURL, cause);
  }
  const from = directoryOf(parentURL);
  const importer = fileHrefToPath(parentURL);
  return specifier[0] === '#'
    ? resolveImport(findScope(from), specifier, conditions, importer)
    : resolvePackage(specifier, from, conditions, importer);
}

/**
 * Suggests the spelling of the file that require() would have found.
 * @param {string} specifier
 * @param {string} parentURL
 */
function suggestSpelling(specifier, parentURL) {
  if (!parentURL.startsWith('file:')) return '';
  const from = directoryOf(parentURL);
  const request = specifier.startsWith('file:') ? fileHrefToPath(specifier) : specifier;
  let found;
  try {
    found = Module._findPath(request, isRelative(request) ? [from] : Module._nodeModulePaths(from));
  } catch {
    return '';
  }
  if (!found) return '';
  const href = pathToFileHref(found);
  const [name] = splitBareRequest(specifier);
  const inPackage = href.lastIndexOf(`/node_modules/${name}/`);
  let spelling = href.slice('file://'.length);
  if (isRelative(specifier)) {
    spelling = relative(pathToFileHref(from).slice('file://'.length), spelling)
      .replace(/^(?!\.\.\/)/, './');
  } else if (inPackage !== -1) {
    spelling = href.slice(inPackage + '/node_modules/'.length);
  }
  return `\nDid you mean to import ${JSON.stringify(spelling)}?`;
}

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {Iterable<string>} [conditions]
 * @param {boolean} [isMain]
 * @returns {string} the URL that identifies the module
 */
function resolveSpecifier(specifier, parentURL, conditions = settings.importConditions, isMain) {
  const url = locate(specifier, parentURL, conditions);
  if (!url.startsWith('file:')) return url;

  const [location, suffix] = splitSuffix(url);
  if (location.includes('%')) {
    rejectEncodedSeparators(location, location.slice('file://'.length), toPathOrHref(parentURL));
  }
  let path;
  try {
    path = fileHrefToPath(location);
  } catch (error) {
    throw Object.assign(/** @type {Error} */ (error), { input: url, module: parentURL });
  }
  const kind = path.includes('\0') ? undefined : fileKind(path);
  if (kind === 'file') {
    const keepLinks = isMain ? settings.preserveSymlinksMain : settings.preserveSymlinks;
    return keepLinks ? url : pathToFileHref(realFilePath(path)) + suffix;
  }

  const [code, problem] = kind === 'directory' || path.endsWith('/')
    ? ['ERR_UNSUPPORTED_DIR_IMPORT',
      `Directory import '${path}' is not supported resolving ES modules`]
    : ['ERR_MODULE_NOT_FOUND', `Cannot find module '${path}'`];
  const message = problem + errors.importedFrom(toPathOrHref(parentURL)) +
    suggestSpelling(specifier, parentURL);
  // Not assigned, since programs put a `url` accessor on Error.prototype.
  const property = { value: url, writable: true, enumerable: true, configurable: true };
  throw Object.defineProperty(codedError(Error, code, message), 'url', property);
}

module.exports = { resolveSpecifier, resolvePackage, findPackageDirectory, directoryOf };
