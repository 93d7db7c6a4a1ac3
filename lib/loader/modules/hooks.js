'use strict';

// module.registerHooks(): chains of user functions around resolving and loading, for both loaders.

const { Buffer } = require('../../core/buffer/index.js');
const { isAnyArrayBuffer } = require('../../base/types.js');
const { codedError, invalidArgValue } = require('../../base/errors.js');
const { pathToFileHref } = require('../../core/url/file-url.js');
const { inspect } = require('../../core/inspect/inspect.js');
const { validateFunction, validateObject } = require('../../base/validate.js');
const { isBuiltin, loadBuiltin } = require('./builtins.js');
const { Module, loadFile, readSource } = require('./cjs.js');
const { unknownBuiltin } = require('./errors.js');
const { resolveSpecifier } = require('./esm/resolve.js');
const { formatOfPath, readModule, sourceText } = require('./esm/source.js');
const { hasScheme, toHref, toPathOrHref } = require('./href.js');
const { settings } = require('./settings.js');

/** @typedef {import('./module.js').CommonJsModule} CommonJsModule */
/** @typedef {import('./esm/source.js').Loaded} Loaded */

/**
 * @typedef {object} Context
 * @property {string} [parentURL]
 * @property {string | null} [format]
 * @property {Attributes} [importAttributes]
 * @property {string[]} [conditions]
 */

/**
 * @typedef {object} Result
 * @property {string} [url]
 * @property {string | null} [format]
 * @property {Loaded['source']} [source]
 * @property {string} [responseURL]
 * @property {Attributes} [importAttributes]
 * @property {Attributes} [importAssertions]
 * @property {boolean} [shortCircuit]
 */

/** @typedef {(input: string, context: Context) => Result} Step */
/** @typedef {(input: string, context: Context, next: Step) => Result} Hook */

/** @type {ModuleHooks[]} Newest first. Replaced, never changed, so a run is undisturbed. */
let registered = [];

/** @param {ModuleHooks[]} list */
function setRegistered(list) {
  registered = list;
  settings.hooks = list.length > 0 ? module.exports : undefined;
}

class ModuleHooks {
  /**
   * @param {Hook | undefined} resolve
   * @param {Hook | undefined} load
   */
  constructor(resolve, load) {
    this.resolve = resolve;
    this.load = load;
    Object.freeze(this);
  }

  deregister() {
    setRegistered(registered.filter((hooks) => hooks !== this));
  }

  [Symbol.dispose]() {
    this.deregister();
  }
}

/** @param {{ resolve?: Hook, load?: Hook }} hooks */
function registerHooks(hooks) {
  validateObject(hooks, 'hooks');
  const { resolve, load } = hooks;
  if (resolve !== undefined) validateFunction(resolve, 'hooks.resolve');
  if (load !== undefined) validateFunction(load, 'hooks.load');
  const added = new ModuleHooks(resolve, load);
  setRegistered([added, ...registered]);
  return added;
}

/**
 * @param {'resolve' | 'load'} kind
 * @param {string} property
 * @param {string} expected
 * @param {unknown} value
 */
function invalidResult(kind, property, expected, value) {
  const got = value === undefined || value === null
    ? value
    : `type ${typeof value} (${inspect(value, { depth: -1 })})`;
  return codedError(
    TypeError,
    'ERR_INVALID_RETURN_PROPERTY_VALUE',
    `Expected ${expected} to be returned for the "${property}" from the "${kind}" hook ` +
      `but got ${got}.`,
  );
}

/**
 * @param {'resolve' | 'load'} kind
 * @param {Result} result
 */
function checkResult(kind, { url, format, source }) {
  if (format !== undefined && format !== null && typeof format !== 'string') {
    throw invalidResult(kind, 'format', 'a string', format);
  }
  if (kind === 'resolve') {
    if (typeof url !== 'string') throw invalidResult(kind, 'url', 'a URL string', url);
    return;
  }
  const isData = typeof source === 'string' || ArrayBuffer.isView(source) ||
    isAnyArrayBuffer(source);
  const mayBeAbsent = format === 'builtin' || format === 'addon' || format === 'commonjs';
  if (!isData && !(mayBeAbsent && (source ?? null) === null)) {
    throw invalidResult(kind, 'source', 'a string, an ArrayBuffer, or a TypedArray', source);
  }
}

/**
 * @param {'resolve' | 'load'} kind
 * @param {string} input
 * @param {Context} context
 * @param {Step} last the loader's own step
 */
function runChain(kind, input, context, last) {
  /** @type {Hook[]} */
  const hooks = registered.map((entry) => entry[kind]).filter(Boolean);

  /**
   * @param {number} index
   * @param {string} value
   * @param {Context} current
   * @returns {Result}
   */
  function step(index, value, current) {
    if (index === hooks.length) return last(value, current);
    let passedOn = false;
    const result = hooks[index](value, current, (nextValue, changes) => {
      passedOn = true;
      return step(index + 1, nextValue, { ...current, ...changes });
    }) ?? {};
    if (!passedOn && result.shortCircuit !== true) {
      throw invalidResult(kind, 'shortCircuit', 'true', result.shortCircuit);
    }
    checkResult(kind, result);
    return result;
  }

  return step(0, input, context);
}

/** @param {unknown} conditions */
function checkConditions(conditions) {
  if (conditions === undefined || Array.isArray(conditions)) return;
  throw invalidArgValue('context.conditions', conditions, 'expected an array');
}

/** The last step of resolving an import. @type {Step} */
function resolveByDefault(specifier, { parentURL, conditions }) {
  checkConditions(conditions);
  const isMain = parentURL === undefined;
  const url = resolveSpecifier(`${specifier}`, parentURL ?? toHref(''), conditions, isMain);
  return url.startsWith('file:') ? { url, format: formatOfPath(toPathOrHref(url)) } : { url };
}

/** The last step of loading an import. @type {Step} */
function loadByDefault(responseURL, { importAttributes = {}, format: knownFormat }) {
  const { format, source } = readModule(responseURL, importAttributes, knownFormat);
  return { format, responseURL, source: typeof source === 'string' ? Buffer.from(source) : source };
}

/**
 * @param {string} specifier
 * @param {string} base
 * @param {Attributes} importAttributes
 * @param {boolean} isMain
 * @returns {import('./esm/graph.js').Resolved}
 */
function resolveImported(specifier, base, importAttributes, isMain) {
  const parentURL = isMain ? undefined : base;
  const context = { parentURL, importAttributes, conditions: [...settings.importConditions] };
  const last = settings.hooksThread?.resolve ?? resolveByDefault;
  const result = runChain('resolve', specifier, context, last);
  return { ...result, url: String(result.url) };
}

/**
 * @param {string} url
 * @param {Attributes} importAttributes
 * @param {string | null | undefined} format
 * @returns {Loaded}
 */
function loadImported(url, importAttributes, format) {
  const context = { format, importAttributes, conditions: [...settings.importConditions] };
  let isRouted = false;
  const result = runChain('load', url, context, (value, current) => {
    if (settings.hooksThread === undefined) return loadByDefault(value, current);
    const loaded = settings.hooksThread.load(value, current);
    isRouted = (loaded.source ?? null) !== null;
    return loaded;
  });
  const { source, responseURL } = result;
  return { format: String(result.format), source, responseURL, isRouted };
}

/**
 * @param {string} request
 * @param {CommonJsModule | null | undefined} parent
 * @param {boolean | undefined} isMain
 * @param {CommonJs.ResolveOptions} [options]
 * @returns {{ id: string, url: string, format?: string | null }} `id` is what require.resolve gives
 */
function resolveRequired(request, parent, isMain, options) {
  const parentURL = parent?.filename ? toHref(parent.filename) : undefined;
  const context = { parentURL, conditions: [...settings.requireConditions] };
  const result = runChain('resolve', request, context, (value, { conditions }) => {
    checkConditions(conditions);
    const wanted = value.startsWith('file:') ? toPathOrHref(value) : value;
    if (wanted.startsWith('node:')) return { url: wanted };
    const found = Module._resolveFilename(wanted, parent, isMain, { ...options, conditions });
    if (isBuiltin(found)) return { url: found.replace(/^(node:)?/, 'node:') };
    return { url: hasScheme(found) ? found : pathToFileHref(found) };
  });
  const url = String(result.url);
  const bare = url.slice('node:'.length);
  const id = url !== request && isBuiltin(url) && isBuiltin(bare) ? bare : toPathOrHref(url);
  return { id, url, format: result.format };
}

/**
 * @param {string} url
 * @param {Context} context
 * @returns {Result}
 */
function readRequired(url, { format }) {
  if (url.startsWith('node:') && !isBuiltin(url)) throw unknownBuiltin(url);
  if (format === 'builtin' || format === 'addon') return { source: null, format };
  return { source: readSource(toPathOrHref(url)), format };
}

/**
 * require() while hooks are registered.
 * @param {string} request
 * @param {CommonJsModule | null | undefined} parent
 * @param {boolean | undefined} isMain
 */
function requireWithHooks(request, parent, isMain) {
  const { id, url, format: resolvedFormat } = resolveRequired(request, parent, isMain);
  if (!isBuiltin(url) && Module._cache[id] !== undefined) return loadFile(id, parent, isMain);

  const ownFormat = id[0] === '/' ? formatOfPath(id) ?? undefined : undefined;
  const expected = resolvedFormat ?? (isBuiltin(url) ? 'builtin' : ownFormat);
  const context = { format: expected, conditions: [...settings.requireConditions] };
  const { source, format } = runChain('load', url, context, readRequired);
  if (format === 'builtin') return loadBuiltin(url);
  if (source === undefined || source === null) return loadFile(id, parent, isMain);
  const known = { source: sourceText(source), format: format ?? undefined };
  try {
    return loadFile(id, parent, isMain, known);
  } finally {
    // What stands in for a built-in does so only while its hook says.
    if (isBuiltin(url)) delete Module._cache[id];
  }
}

module.exports = {
  registerHooks,
  checkResult,
  invalidResult,
  resolveByDefault,
  loadByDefault,
  resolveImported,
  loadImported,
  resolveRequired,
  requireWithHooks,
};
