'use strict';

// mock.module(): stands in for a module in later calls of require() and import.

const { invalidArgValue, invalidState } = require('../../base/errors.js');
const { isURL, pathToFileHref } = require('../../core/url/file-url.js');
const { isBuiltin } = require('../../loader/modules/builtins.js');
const { Module } = require('../../loader/modules/cjs.js');
const graph = require('../../loader/modules/esm/graph.js');
const { ModuleRecord } = require('../../loader/modules/esm/record.js');
const { readModule } = require('../../loader/modules/esm/source.js');
const { toHref } = require('../../loader/modules/href.js');
const { settings } = require('../../loader/modules/settings.js');
const { validateBoolean, validateObject, validateString } = require('../../base/validate.js');
const { warnExperimental } = require('../../base/warn-once.js');

/** @typedef {import('../../core/url/whatwg.js').URL} URL */

/**
 * @typedef {{ cache?: boolean, exports?: object, namedExports?: object, defaultExport?: unknown }}
 *   Options
 */

/** @type {Map<string, MockModuleContext>} By URL. */
const mocks = new Map();

/**
 * The exports that options ask for, the default among them.
 * @param {Options} options
 * @returns {Record<string, any>}
 */
function exportsOf(options) {
  const { exports, namedExports = {}, defaultExport } = options;
  if (exports === undefined) {
    validateObject(namedExports, 'options.namedExports');
    const named = Object.defineProperties({}, Object.getOwnPropertyDescriptors(namedExports));
    return Object.assign(named, 'defaultExport' in options && { default: defaultExport });
  }
  validateObject(exports, 'options.exports');
  for (const name of ['namedExports', 'defaultExport']) {
    if (!(name in options)) continue;
    throw invalidArgValue('options.exports', exports, `cannot be used with 'options.${name}'`);
  }
  return exports;
}

class MockModuleContext {
  #url;
  #exports;
  #cache;
  #isCommonJs;
  /** @type {{ value: unknown } | undefined} */
  #required;
  /** @type {ModuleRecord | undefined} */
  #imported;

  /**
   * @param {string} url
   * @param {Options} options
   */
  constructor(url, options) {
    const { cache = false } = options;
    validateBoolean(cache, 'options.cache');
    this.#url = url;
    this.#cache = cache;
    this.#exports = exportsOf(options);
    const attributes = url.endsWith('.json') ? { type: 'json' } : graph.NO_ATTRIBUTES;
    this.#isCommonJs = /^(builtin|commonjs)/.test(readModule(url, attributes).format);
  }

  /** What require() gives. @param {MockModuleContext} mock */
  static required(mock) {
    if (mock.#cache && mock.#required) return mock.#required;
    const { default: value = {} } = mock.#exports;
    for (const name of Object.keys(mock.#exports)) {
      if (name === 'default') continue;
      if (Object(value) !== value) {
        throw invalidState('Cannot create mock because named exports cannot be applied to the ' +
          'provided default export.');
      }
      Object.defineProperty(value, name, Object.getOwnPropertyDescriptor(mock.#exports, name));
    }
    return mock.#required = { value };
  }

  /** What import gives. @param {MockModuleContext} mock */
  static imported(mock) {
    if (mock.#cache && mock.#imported) return mock.#imported;
    const values = { ...mock.#exports };
    if (mock.#isCommonJs) values.default = MockModuleContext.required(mock).value;
    return mock.#imported = ModuleRecord.synthetic(mock.#url, Object.keys(values), (record) => {
      for (const [name, value] of Object.entries(values)) record.setExport(name, value);
    });
  }

  restore() {
    if (mocks.get(this.#url) === this) mocks.delete(this.#url);
    if (mocks.size === 0) settings.mocks = undefined;
  }
}

/**
 * @param {string} request
 * @param {CommonJs.Module | null | undefined} parent
 * @returns {{ value: unknown } | undefined}
 */
function mockedRequire(request, parent) {
  const id = request.startsWith('node:') ? request : Module._resolveFilename(request, parent);
  const mock = mocks.get(isBuiltin(id) ? id.replace(/^(node:)?/, 'node:') : pathToFileHref(id));
  return mock && MockModuleContext.required(mock);
}

/** @param {string} url */
function mockedImport(url) {
  const mock = mocks.get(url);
  return mock && MockModuleContext.imported(mock);
}

/**
 * @param {string | URL} specifier
 * @param {Options} options
 * @param {string} caller the file that `specifier` is relative to
 */
function mockModule(specifier, options, caller) {
  warnExperimental('Module mocking');
  if (!isURL(specifier)) validateString(specifier, 'specifier');
  validateObject(options, 'options');
  const { url } = graph.resolve(`${specifier}`, toHref(caller), graph.NO_ATTRIBUTES);
  if (mocks.has(url)) {
    throw invalidState(`Cannot mock '${specifier}'. The module is already mocked.`);
  }
  const mock = new MockModuleContext(url, options);
  mocks.set(url, mock);
  settings.mocks = module.exports;
  return mock;
}

module.exports = { mockModule, mockedImport, mockedRequire };
