'use strict';

// Reads and remembers the fields of package.json that steer module loading.

const { fileKind, readText } = require('../../io/fs/loader-files.js');
const { dirname, extname } = require('../../base/path/posix.js');
const { settings } = require('./settings.js');

const { parse } = JSON;

/**
 * @typedef {object} Package
 * @property {string} path of the package.json file
 * @property {string} directory
 * @property {string | undefined} name
 * @property {string | undefined} main
 * @property {'module' | 'commonjs' | undefined} type
 * @property {unknown} exports undefined unless a string, an array or an object
 * @property {unknown} imports
 */

/** @type {Map<string, Package>} A missing file is not remembered: it may be installed later. */
const packages = new Map();

/** @type {Map<string, Package | undefined>} */
const scopes = new Map();

/** @param {string} text */
function stripBom(text) {
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/**
 * @param {string} path
 * @param {string} [importing] what needed the file, for the error message
 * @returns {Record<string, unknown>}
 */
function readFields(path, importing) {
  const text = readText(path);
  let fields;
  try {
    fields = parse(stripBom(text));
  } catch (cause) {
    const reason = /** @type {Error} */ (cause).message;
    throw require('./errors.js').invalidPackageConfig(path, importing, reason);
  }
  if (typeof fields !== 'object' || fields === null || Array.isArray(fields)) {
    throw require('./errors.js').invalidPackageConfig(path, importing, 'It must hold an object.');
  }
  return { __proto__: null, ...fields };
}

/** @param {unknown} field */
function asPackageMap(field) {
  return typeof field === 'string' || typeof field === 'object' ? field ?? undefined : undefined;
}

/**
 * @param {string} directory
 * @param {string} [importing] what needs the package, for the error message
 * @returns {Package | undefined}
 */
function readPackage(directory, importing) {
  const known = packages.get(directory);
  if (known) return known;
  const path = directory === '/' ? '/package.json' : `${directory}/package.json`;
  if (fileKind(path) !== 'file') return undefined;
  const { name, main, type, exports, imports } = readFields(path, importing);
  /** @type {Package} */
  const found = {
    path,
    directory,
    name: typeof name === 'string' ? name : undefined,
    main: typeof main === 'string' ? main : undefined,
    type: type === 'module' || type === 'commonjs' ? type : undefined,
    exports: asPackageMap(exports),
    imports: asPackageMap(imports),
  };
  packages.set(directory, found);
  return found;
}

/**
 * The nearest package at or above a directory. The search stops at a node_modules folder.
 * @param {string} directory
 * @returns {Package | undefined}
 */
function findScope(directory) {
  if (scopes.has(directory)) return scopes.get(directory);
  if (directory.endsWith('/node_modules')) return undefined;
  const above = dirname(directory);
  const scope = readPackage(directory) ?? (above === directory ? undefined : findScope(above));
  scopes.set(directory, scope);
  return scope;
}

/**
 * The format that a file's extension and package give it; undefined if its syntax must decide.
 * @param {string} filename
 * @returns {string | undefined}
 */
function declaredFormat(filename) {
  const extension = extname(filename);
  if (extension === '.js') return findScope(dirname(filename))?.type;
  if (extension === '.mjs') return 'module';
  if (extension === '.cjs') return 'commonjs';
  if (!settings.stripTypes) return undefined;
  if (extension === '.mts') return 'module-typescript';
  if (extension === '.cts') return 'commonjs-typescript';
  if (extension !== '.ts') return undefined;
  const type = findScope(dirname(filename))?.type;
  return type ? `${type}-typescript` : 'typescript';
}

module.exports = { readFields, readPackage, findScope, declaredFormat, stripBom };
