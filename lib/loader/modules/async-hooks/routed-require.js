'use strict';

// A CommonJS module whose source came from a hook of module.register(). As on Node, its require()
// goes through those hooks too, and through none of the replaceable parts of Module but resolving.

const { dirname } = require('../../../base/path/posix.js');
const { isBuiltin, loadBuiltin } = require('../builtins.js');
const { Module } = require('../cjs.js');
const { compileCommonJs } = require('../compile.js');
const graph = require('../esm/graph.js');
const { requireRecord } = require('../esm/require.js');
const { toHref, toPathOrHref } = require('../href.js');
const { settings } = require('../settings.js');

/** @typedef {import('../module.js').CommonJsModule} CommonJsModule */

/**
 * @param {CommonJsModule} owner
 * @param {string} url
 */
function makeRoutedRequire(owner, url) {
  /**
   * First as any require() would, and then by the hooks' thread.
   * @param {string} request
   */
  function locate(request) {
    const id = settings.hooks?.resolveRequired(request, owner, false).id ??
      Module._resolveFilename(request, owner);
    const importAttributes = id.endsWith('.json') ? { type: 'json' } : graph.NO_ATTRIBUTES;
    const context = { parentURL: url, importAttributes, conditions: settings.importConditions };
    const resolved = settings.hooksThread?.resolve(isBuiltin(id) ? id : toHref(id), context);
    const attributes = resolved?.importAttributes ?? importAttributes;
    return { url: `${resolved?.url}`, format: resolved?.format, importAttributes: attributes };
  }

  /** @param {string} request */
  function routedRequire(request) {
    const resolved = locate(request);
    if (resolved.url.endsWith('.node')) return Module._load(toPathOrHref(resolved.url), owner);
    const record = graph.recordFor(resolved, resolved.importAttributes, false);
    if (isBuiltin(record.url)) return loadBuiltin(record.url);
    const name = toPathOrHref(record.url);
    if (!graph.isCommonJs(record) && resolved.importAttributes.type === undefined) {
      return requireRecord(record, name, owner);
    }
    if (record.status === 'evaluating') return Module._cache[name].exports;
    record.instantiate();
    record.evaluateNow();
    return record.namespace.default;
  }

  /** @param {string} request */
  function resolve(request) {
    return toPathOrHref(locate(request).url);
  }

  return Object.assign(routedRequire, { resolve, main: process.mainModule });
}

/**
 * @param {string} url
 * @param {string} source
 * @param {boolean} isMain
 * @returns {unknown} the value of module.exports
 */
function runRouted(url, source, isMain) {
  const filename = toPathOrHref(url);
  const cached = Module._cache[filename];
  if (cached !== undefined) return cached.exports;
  const body = /** @type {Function} */ (compileCommonJs(source, filename, false));
  const owner = new Module(filename);
  owner.filename = filename;
  owner.paths = Module._nodeModulePaths(owner.path);
  if (isMain) process.mainModule = owner;
  Module._cache[filename] = owner;
  const { exports } = owner;
  const args = [exports, makeRoutedRequire(owner, url), owner, filename, dirname(filename)];
  Reflect.apply(body, exports, args);
  owner.loaded = true;
  return owner.exports;
}

module.exports = { runRouted };
