'use strict';

// The chains of asynchronous hooks, on their own thread.

const {
  codedError, describeType, invalidArgType, invalidArgValue,
} = require('../../../base/errors.js');
const { warnOnce } = require('../../../base/warn-once.js');
const { importDynamically } = require('../esm/loader.js');
const { checkResult, invalidResult, loadByDefault, resolveByDefault } = require('../hooks.js');
const { hasScheme } = require('../href.js');
const { settings } = require('../settings.js');

/** @typedef {import('../hooks.js').Context} Context */
/** @typedef {import('../hooks.js').Result} Result */
/** @typedef {'resolve' | 'load'} Kind */

/**
 * Newest first. Replaced, never changed, so a run is undisturbed.
 * @type {Record<Kind, { hook: Function, label: string }[]>}
 */
const chains = { resolve: [], load: [] };

const NEXT_NAMES = { resolve: 'nextResolve', load: 'nextLoad' };

/**
 * @param {string} specifier
 * @param {string} parentURL
 * @param {unknown} [data] for the module's `initialize`
 */
async function addHooks(specifier, parentURL, data) {
  const namespace = await importDynamically(specifier, parentURL);
  for (const kind of /** @type {Kind[]} */ (['resolve', 'load'])) {
    const label = `${specifier} '${kind}' hook's ${NEXT_NAMES[kind]}()`;
    if (namespace[kind]) chains[kind] = [{ hook: namespace[kind], label }, ...chains[kind]];
  }
  settings.asyncHooks = require('./own-imports.js');
  if (namespace.globalPreload && !namespace.initialize) {
    warnOnce('`globalPreload` has been removed; use `initialize` instead.', 'UnsupportedWarning');
  }
  await namespace.initialize?.(data);
}

/**
 * What a hook gave to the next.
 * @param {Kind} kind
 * @param {string} label
 * @param {unknown} input
 * @param {unknown} context
 */
function checkArguments(kind, label, input, context) {
  const name = `${label} ${kind === 'resolve' ? 'specifier' : 'url'}`;
  if (typeof input !== 'string') throw invalidArgType(name, 'string', input);
  if (kind === 'load' && !hasScheme(input)) throw invalidArgValue(name, input, 'must be a URL');
  if (context && (typeof context !== 'object' || Array.isArray(context))) {
    throw invalidArgType(`${label} context`, 'Object', context);
  }
}

function warnOfAssertions() {
  warnOnce('Use `importAttributes` instead of `importAssertions`', 'ExperimentalWarning');
}

/** A context's old name for its attributes. @type {PropertyDescriptor & ThisType<Context>} */
const IMPORT_ASSERTIONS = {
  get() {
    warnOfAssertions();
    return this.importAttributes;
  },
  set(attributes) {
    warnOfAssertions();
    this.importAttributes = attributes;
  },
};

/**
 * @param {Kind} kind
 * @param {string} input
 * @param {Context} context shared by all the hooks
 * @param {import('../hooks.js').Step} last the loader's own step
 * @returns {Promise<Result>}
 */
async function runChain(kind, input, context, last) {
  const chain = chains[kind];
  let deepest = 0;
  let shortCircuited = false;
  Object.defineProperty(context, 'importAssertions', IMPORT_ASSERTIONS);

  /**
   * @param {number} index
   * @param {string} value
   */
  async function step(index, value) {
    deepest = Math.max(deepest, index);
    if (index === chain.length) return last(value, context);
    const { hook, label } = chain[index];
    const next = async (/** @type {string} */ nextValue, /** @type {unknown} */ changes) => {
      checkArguments(kind, label, nextValue, changes);
      Object.assign(context, changes);
      return step(index + 1, nextValue);
    };
    Object.defineProperty(next, 'name', { value: NEXT_NAMES[kind] });
    const result = await hook(value, context, next);
    if (typeof result !== 'object' || result === null) {
      throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', 'Expected an object to be returned ' +
        `from the "${label}" function but got ${describeType(result)}.`);
    }
    shortCircuited ||= result.shortCircuit === true;
    return result;
  }

  const result = await step(0, input);
  if (deepest < chain.length && !shortCircuited) {
    throw codedError(Error, 'ERR_LOADER_CHAIN_INCOMPLETE',
      `"${chain[deepest].label}" was not called for ${input}, and no hook signalled a short ` +
      'circuit. If that is meant, add `shortCircuit: true` to the result.');
  }
  checkResult(kind, result);
  return result;
}

/**
 * @param {string} specifier
 * @param {Context} context
 */
async function resolve(specifier, context) {
  const result = await runChain('resolve', specifier, context, resolveByDefault);
  const { url, format, importAssertions, importAttributes = importAssertions } = result;
  if (importAttributes !== result.importAttributes) warnOfAssertions();
  if (!hasScheme(`${url}`)) throw invalidResult('resolve', 'url', 'a URL string', url);
  return { url, format, importAttributes };
}

/**
 * Leaves out the source of CommonJS, which require()'s own loader reads unless a hook gives one.
 * @type {import('../hooks.js').Step}
 */
function loadAllButCommonJs(url, context) {
  if (context.format === 'commonjs') return { format: 'commonjs', responseURL: url, source: null };
  const loaded = loadByDefault(url, context);
  return loaded.format === 'commonjs' ? { ...loaded, source: null } : loaded;
}

/**
 * @param {string} url
 * @param {Context} context
 */
async function load(url, context) {
  const { format, responseURL, source } = await runChain('load', url, context, loadAllButCommonJs);
  return { format, responseURL, source };
}

module.exports = { addHooks, load, resolve };
