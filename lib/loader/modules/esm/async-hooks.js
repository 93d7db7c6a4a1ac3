'use strict';

// module.register() and --loader: hooks that may return promises. They run on this thread, so they
// serve import statements and import(), which can wait for them, but not require().

const { AsyncLocalStorage } = require('../../../core/async/index.js');
const { codedError } = require('../../../base/errors.js');
const { warnOnce } = require('../../../base/warn-once.js');
const { checkResult, loadByDefault, resolveByDefault } = require('../hooks.js');
const { toHref } = require('../href.js');
const { settings } = require('../settings.js');
const { builtinFacades } = require('./facades.js');
const graph = require('./graph.js');
const { importDynamically } = require('./loader.js');

/** @typedef {import('../../../core/url/whatwg.js').URL} URL */
/** @typedef {import('../hooks.js').Context} Context */
/** @typedef {import('../hooks.js').Result} Result */
/** @typedef {import('./record.js').ModuleRecord} ModuleRecord */
/** @typedef {{ resolve?: Function, load?: Function }} Hooks */

/** Newest first. Settles once all registered so far have started. @type {Promise<Hooks[]>} */
let registered = Promise.resolve([]);

/**
 * What a hooks module imports goes through the earlier ones only, or it would wait for itself.
 * @type {{ run: Function, getStore(): any }}
 */
const earlierHooks = new AsyncLocalStorage();

/** So that two importers load a module once. @type {Map<string, Promise<ModuleRecord>>} */
const loading = new Map();

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {unknown} [data] for the module's `initialize`
 */
function addHooks(specifier, parentURL, data) {
  settings.asyncHooks = module.exports;
  registered = registered.then((earlier) => earlierHooks.run(earlier, async () => {
    const { initialize, resolve, load } = await importDynamically(specifier, parentURL);
    await initialize?.(data);
    return [{ resolve, load }, ...earlier];
  }));
}

/**
 * @param {Hooks[]} chain
 * @param {'resolve' | 'load'} kind
 * @param {string} input
 * @param {Context} context
 * @param {import('../hooks.js').Step} last the loader's own step
 * @returns {Promise<Result>}
 */
async function runChain(chain, kind, input, context, last) {
  const index = chain.findIndex((hooks) => hooks[kind]);
  if (index === -1) return last(input, context);
  const rest = chain.slice(index + 1);
  let passedOn = false;
  const next = (/** @type {string} */ value, /** @type {Partial<Context>} */ changes) => {
    passedOn = true;
    return runChain(rest, kind, value, { ...context, ...changes }, last);
  };
  const result = await earlierHooks.run(rest, chain[index][kind], input, context, next) ?? {};
  if (!passedOn && result.shortCircuit !== true) {
    throw codedError(Error, 'ERR_LOADER_CHAIN_INCOMPLETE',
      `The '${kind}' hook did not call the next hook in its chain for ${input} and did not ` +
      'signal a short circuit. If that is meant, add `shortCircuit: true` to its result.');
  }
  checkResult(kind, result);
  return result;
}

/**
 * @param {string} specifier
 * @param {string | undefined} parentURL absent for the entry
 * @param {Attributes} requested
 */
async function fetchOne(specifier, parentURL, requested) {
  /** @type {Hooks[]} */
  const chain = earlierHooks.getStore() ?? await registered;
  const conditions = [...settings.importConditions];
  const resolved = await runChain(chain, 'resolve', specifier,
    { parentURL, conditions, importAttributes: requested }, resolveByDefault);
  const { format, importAttributes = requested } = resolved;
  const url = String(resolved.url);
  if (parentURL === undefined) graph.setMainUrl(url);
  const key = graph.recordKey(url, importAttributes);
  const known = settings.mocks?.mockedImport(url) ?? graph.knownRecord(key);
  if (known) return known;

  // A hook may import the very module that it is loading, so each chain has its own entry.
  const attempt = `${chain.length} ${key}`;
  const record = loading.get(attempt) ??
    runChain(chain, 'load', url, { format, conditions, importAttributes }, loadByDefault)
      .then(({ format, source }) => {
        return graph.knownRecord(key) ?? graph.addRecord(key, url, { format: `${format}`, source });
      })
      .finally(() => loading.delete(attempt));
  loading.set(attempt, record);
  return record;
}

/**
 * @param {ModuleRecord} record
 * @param {Set<ModuleRecord>} [seen]
 */
async function fetchImports(record, seen = new Set()) {
  builtinFacades.get(record.url)?.provide(() => true);
  if (seen.has(record) || record.status !== 'unlinked') return record;
  seen.add(record);
  const dependencies = record.dependencies ?? await Promise.all(record.requests.map((request) => {
    return fetchOne(request.specifier, record.url, request.attributes);
  }));
  if (record.dependencies === undefined) record.link(dependencies);
  await Promise.all(dependencies.map((dependency) => fetchImports(dependency, seen)));
  return record;
}

/**
 * Fetches a module and all that it leads to.
 * @param {string} specifier
 * @param {string | undefined} parentURL absent for the entry
 * @param {Attributes} attributes
 */
async function fetchGraph(specifier, parentURL, attributes) {
  return fetchImports(await fetchOne(specifier, parentURL, attributes));
}

/**
 * @param {string | URL} specifier
 * @param {string | URL | { parentURL?: string | URL, data?: unknown }} [parent]
 * @param {{ parentURL?: string | URL, data?: unknown }} [options]
 */
function register(specifier, parent, options) {
  const message = '`module.register()` is deprecated. Use `module.registerHooks()` instead.';
  warnOnce(message, 'DeprecationWarning', 'DEP0205');
  const isOptions = typeof parent === 'object' && parent !== null && !('href' in parent);
  const { parentURL = 'data:', data } = isOptions ? parent : { ...options, parentURL: parent };
  addHooks(`${specifier}`, toHref(`${parentURL}`), data);
}

module.exports = { addHooks, fetchGraph, fetchImports, register };
