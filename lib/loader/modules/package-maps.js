'use strict';

// The "exports" and "imports" fields of package.json, which both loaders follow.

const { codedError } = require('../../base/errors.js');
const { fileHrefToPath } = require('../../core/url/file-url.js');
const errors = require('./errors.js');
const { directoryHref, hasScheme, resolveHref } = require('./href.js');

/** @typedef {import('./package-json.js').Package} Package */

const FORBIDDEN_SEGMENTS = new Set(['.', '..', 'node_modules']);
const ENCODED_SEPARATOR = /%2f|%5c/i;

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isRecord(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * Whether a path could leave its package or enter another, however it is spelled.
 * @param {string} path
 */
function hasForbiddenSegment(path) {
  // A URL parser drops tabs and line breaks, so they must not hide a segment.
  return path.replace(/[\t\n\r]/g, '').split(/[/\\]/).some((segment) => {
    const decoded = segment.replace(/%([\da-f]{2})/gi, (_, hex) => {
      return String.fromCharCode(parseInt(hex, 16));
    });
    return FORBIDDEN_SEGMENTS.has(decoded.toLowerCase());
  });
}

/**
 * The entry for a request: an exact one, or else the most specific pattern that fits.
 * @param {Record<string, unknown>} map
 * @param {string} request
 * @returns {{ key: string, star?: string } | undefined} `star` is what the * stood for
 */
function findEntry(map, request) {
  if (Object.hasOwn(map, request) && !request.includes('*') && !request.endsWith('/')) {
    return { key: request };
  }
  let best;
  let bestPrefix = -1;
  for (const key of Object.keys(map)) {
    const at = key.indexOf('*');
    if (at === -1 || at !== key.lastIndexOf('*') || request.length < key.length) continue;
    if (!request.startsWith(key.slice(0, at)) || !request.endsWith(key.slice(at + 1))) continue;
    if (best === undefined || at > bestPrefix ||
        (at === bestPrefix && key.length > best.key.length)) {
      best = { key, star: request.slice(at, request.length - (key.length - at - 1)) };
      bestPrefix = at;
    }
  }
  return best;
}

/** One look-up of a request in a package's map. */
class Lookup {
  #pkg;
  #request;
  #conditions;
  #importer;
  #field;
  #key = '';
  /** @type {string | undefined} */
  #star;

  /**
   * @param {Package} pkg
   * @param {string} request a subpath for "exports", or a #name for "imports"
   * @param {Iterable<string>} conditions
   * @param {string | undefined} importer for messages
   */
  constructor(pkg, request, conditions, importer) {
    this.#pkg = pkg;
    this.#request = request;
    this.#conditions = [...conditions];
    this.#importer = importer;
    this.#field = request[0] === '#' ? 'imports' : 'exports';
  }

  /** @returns {string | null | undefined} a URL, if the map gives the request one */
  run() {
    const map = this.#field === 'imports' ? this.#pkg.imports : this.#exportsBySubpath();
    const entry = isRecord(map) ? findEntry(map, this.#request) : undefined;
    if (entry === undefined) return undefined;
    this.#key = entry.key;
    this.#star = entry.star;
    if (this.#request.endsWith('/')) {
      this.#deprecate(
        'DEP0155',
        `trailing slash pattern mapping "${this.#request}"`,
        ' Mapping specifiers ending in "/" is no longer supported.',
      );
    }
    return this.#choose(/** @type {Record<string, unknown>} */ (map)[entry.key]);
  }

  /** Undoes the shorthand in which "exports" describes only the main entry. */
  #exportsBySubpath() {
    const { exports } = this.#pkg;
    if (typeof exports === 'string' || Array.isArray(exports)) return { '.': exports };
    if (!isRecord(exports)) return undefined;
    const keys = Object.keys(exports);
    const subpaths = keys.filter((key) => key[0] === '.').length;
    if (subpaths === keys.length) return exports;
    if (subpaths === 0) return { '.': exports };
    throw this.#invalidConfig(
      '"exports" cannot contain some keys starting with \'.\' and some not. The exports object ' +
        'must either be an object of package subpath keys or an object of main entry condition ' +
        'name keys only.',
    );
  }

  /**
   * @param {unknown} target
   * @returns {string | null | undefined} null if excluded, undefined if no condition matched
   */
  #choose(target) {
    if (target === null) return null;
    if (typeof target === 'string') return this.#locate(target);
    if (Array.isArray(target)) return this.#chooseFallback(target);
    if (!isRecord(target)) throw this.#invalidTarget(String(target));

    const names = Object.keys(target);
    // An object lists its integer keys first, so they would lose their place in the order.
    if (/^(0|[1-9]\d*)$/.test(names[0] ?? '')) {
      throw this.#invalidConfig('"exports" cannot contain numeric property keys.');
    }
    for (const name of names) {
      if (name !== 'default' && !this.#conditions.includes(name)) continue;
      const chosen = this.#choose(target[name]);
      if (chosen !== undefined) return chosen;
    }
    return undefined;
  }

  /** @param {unknown[]} targets */
  #chooseFallback(targets) {
    /** @type {Error | null | undefined} */
    let refusal = targets.length === 0 ? null : undefined;
    for (const target of targets) {
      try {
        const chosen = this.#choose(target);
        if (chosen) return chosen;
        if (chosen === null) refusal = null;
      } catch (error) {
        refusal = /** @type {Error} */ (error);
        if (Reflect.get(refusal, 'code') !== 'ERR_INVALID_PACKAGE_TARGET') throw error;
      }
    }
    if (refusal) throw refusal;
    return /** @type {null | undefined} */ (refusal);
  }

  /** @param {string} target */
  #locate(target) {
    const star = this.#star;
    const filled = star === undefined ? target : target.split('*').join(star);
    if (!target.startsWith('./')) {
      const isBare = !target.startsWith('../') && target[0] !== '/' && !hasScheme(target);
      if (this.#field === 'exports' || !isBare) throw this.#invalidTarget(target);
      const { resolvePackage } = require('./esm/resolve.js');
      return resolvePackage(filled, this.#pkg.directory, this.#conditions, this.#pkg.path);
    }
    if (hasForbiddenSegment(target.slice(2))) throw this.#invalidTarget(target);
    if (star !== undefined && hasForbiddenSegment(star)) {
      throw errors.invalidSpecifier(
        this.#request,
        `request is not a valid match in pattern "${this.#key}" for the "${this.#field}" ` +
          `resolution of ${this.#pkg.path}`,
        this.#importer,
      );
    }
    if (/[/\\]{2}/.test(`${filled} ${this.#request}`)) {
      const match = star === undefined ? '' : ` matched to "${this.#key}"`;
      this.#deprecate(
        'DEP0166',
        `double slash resolving "${filled}" for module request "${this.#request}"${match}`,
      );
    }
    return resolveHref(filled, directoryHref(this.#pkg.directory));
  }

  /**
   * @param {string} code
   * @param {string} what
   * @param {string} [advice]
   */
  #deprecate(code, what, advice = '') {
    process.emitWarning(
      `Use of deprecated ${what} in the "${this.#field}" field module resolution of the package ` +
        `at ${this.#pkg.path}${errors.importedFrom(this.#importer)}.${advice}`,
      'DeprecationWarning',
      code,
    );
  }

  /** @param {string} reason */
  #invalidConfig(reason) {
    return errors.invalidPackageConfig(this.#pkg.path, this.#importer, reason);
  }

  /** @param {string} target */
  #invalidTarget(target) {
    const quoted = JSON.stringify(target);
    const what = this.#key === '.'
      ? `main target ${quoted} defined`
      : `target ${quoted} defined for '${this.#key}'`;
    const needsDot = this.#field === 'exports' && target !== '' && !target.startsWith('./');
    return codedError(
      Error,
      'ERR_INVALID_PACKAGE_TARGET',
      `Invalid "${this.#field}" ${what} in the package config ${this.#pkg.path}` +
        errors.importedFrom(this.#importer) + (needsDot ? '; targets must start with "./"' : ''),
    );
  }
}

/**
 * @param {Package} pkg
 * @param {string} subpath
 * @param {Iterable<string>} conditions
 * @param {string | undefined} importer
 * @returns {string} a URL
 */
function resolveExport(pkg, subpath, conditions, importer) {
  const url = new Lookup(pkg, subpath, conditions, importer).run();
  if (url) return url;
  const problem = subpath === '.'
    ? 'No "exports" main defined'
    : `Package subpath '${subpath}' is not defined by "exports"`;
  const message = `${problem} in ${pkg.path}${errors.importedFrom(importer)}`;
  throw codedError(Error, 'ERR_PACKAGE_PATH_NOT_EXPORTED', message);
}

/**
 * @param {Package | undefined} pkg
 * @param {string} name starting with #
 * @param {Iterable<string>} conditions
 * @param {string | undefined} importer
 * @returns {string} a URL
 */
function resolveImport(pkg, name, conditions, importer) {
  if (name === '#' || name.endsWith('/')) {
    throw errors.invalidSpecifier(name, 'is not a valid internal imports specifier name', importer);
  }
  const url = pkg && new Lookup(pkg, name, conditions, importer).run();
  if (url) return url;
  throw codedError(
    TypeError,
    'ERR_PACKAGE_IMPORT_NOT_DEFINED',
    `Package import specifier "${name}" is not defined${pkg ? ` in package ${pkg.path}` : ''}` +
      errors.importedFrom(importer),
  );
}

/**
 * @param {string} href
 * @param {string} shown how the message names it
 * @param {string} [importer]
 */
function rejectEncodedSeparators(href, shown, importer) {
  if (!ENCODED_SEPARATOR.test(href)) return;
  throw errors.invalidSpecifier(shown, 'must not include encoded "/" or "\\" characters', importer);
}

/**
 * @param {Package} pkg
 * @param {string} key an exported subpath, or a name that starts with #
 * @param {Iterable<string>} conditions
 * @param {string | undefined} importer
 * @returns {string} a path, or the name of a built-in module
 */
function resolveForRequire(pkg, key, conditions, importer) {
  let url;
  try {
    url = (key[0] === '#' ? resolveImport : resolveExport)(pkg, key, conditions, importer);
  } catch (error) {
    if (Reflect.get(Object(error), 'code') !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw errors.targetNotFound(key, pkg.directory);
  }
  if (url.startsWith('node:')) return url;
  rejectEncodedSeparators(url, url);
  return fileHrefToPath(url);
}

module.exports = { resolveExport, resolveImport, resolveForRequire, rejectEncodedSeparators };
