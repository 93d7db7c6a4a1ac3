'use strict';

// vm.Module and its two kinds, which --experimental-vm-modules turns on.

const {
  codedError, invalidArgType, invalidArgValue, invalidThis,
} = require('../../base/errors.js');
const { ModuleRecord } = require('../modules/esm/record.js');
const { importers } = require('../modules/referrers.js');
const { validateArray, validateFunction, validateObject, validateString } =
  require('../../base/validate.js');
const { warnExperimental } = require('../../base/warn-once.js');
const { hasOwnMicrotasks, realms, runLimited } = require('./contexts.js');
const { importerFor } = require('./imports.js');
const { createCachedData, unitFromOptions } = require('./script.js');

/** @typedef {{ context?: object, identifier?: string }} ModuleOptions */
/** @typedef {(specifier: string, importer: Module, extra: object) => unknown} Linker */

/**
 * @typedef {object} State
 * @property {ModuleRecord} record
 * @property {object | undefined} context
 * @property {Promise<void>} [linking] of its direct imports, begun by link()
 * @property {boolean} [isLinking]
 * @property {{ error: unknown }} [failure] of linking
 */

const engine = binding('modules');

/** @type {WeakMap<object, State>} */
const states = new WeakMap();

/** @type {WeakMap<ModuleRecord, Module>} */
const owners = new WeakMap();

/** @type {WeakMap<symbol, Module>} By the referrer that its code holds, for a late import.meta. */
const retained = new WeakMap();

/** @type {WeakMap<object, number>} How many modules each context has named by default. */
const unnamedCounts = new WeakMap();

/** @param {string} problem */
function wrongStatus(problem) {
  return codedError(Error, 'ERR_VM_MODULE_STATUS', `Module status ${problem}`);
}

/** @param {unknown} self */
function stateOf(self, type = 'Module') {
  const state = states.get(/** @type {object} */ (self));
  if (!state) throw invalidThis(type);
  return state;
}

/** @param {unknown} given as a module by a callback */
function givenState(given) {
  const state = states.get(/** @type {object} */ (given));
  if (state) return state;
  const message = 'Provided module is not an instance of Module';
  throw codedError(Error, 'ERR_VM_MODULE_NOT_MODULE', message);
}

/** @param {State} state */
function statusOf({ failure, isLinking, record }) {
  if (failure) return 'errored';
  return isLinking ? 'linking' : record.status;
}

/** @param {State} state */
function errorOf({ failure, record }) {
  return failure ? failure.error : record.error;
}

/**
 * @param {State} importer
 * @param {unknown} given
 */
function dependencyState(importer, given) {
  const state = givenState(given);
  if (state.context === importer.context) return state;
  const message = 'Linked modules must use the same context';
  throw codedError(Error, 'ERR_VM_MODULE_DIFFERENT_CONTEXT', message);
}

/**
 * @param {State} state
 * @param {Linker} linker
 */
async function linkImports(state, linker) {
  const { record } = state;
  const owner = /** @type {Module} */ (owners.get(record));
  record.link(await Promise.all(record.requests.map(async ({ specifier, attributes }) => {
    const given = await linker(specifier, owner, { attributes, assert: attributes });
    const dependency = dependencyState(state, given);
    if (statusOf(dependency) !== 'errored') return dependency.record;
    const message = `request for '${specifier}' resolved to an errored module`;
    throw codedError(Error, 'ERR_VM_MODULE_LINK_FAILURE', message, { cause: errorOf(dependency) });
  })));
}

/**
 * Asks the linker for the imports of each module that the root leads to.
 * @param {State} state
 * @param {Linker} linker
 * @param {Set<State>} seen
 */
async function linkGraph(state, linker, seen) {
  if (seen.has(state) || state.record.status !== 'unlinked') return;
  seen.add(state);
  state.isLinking = true;
  if (state.record.dependencies === undefined) await (state.linking ??= linkImports(state, linker));
  await Promise.all((state.record.dependencies ?? []).map((record) => {
    return linkGraph(stateOf(owners.get(record)), linker, seen);
  }));
}

/**
 * Checks the options that both kinds of module take.
 * @param {ModuleOptions} options
 */
function readOptions(options) {
  validateObject(options, 'options');
  const { context } = options;
  if (context !== undefined) {
    validateObject(context, 'context');
    if (!realms.has(context)) throw invalidArgType('options.context', 'vm.Context', context);
  }
  let { identifier } = options;
  if (identifier === undefined) {
    const count = unnamedCounts.get(context ?? globalThis) ?? 0;
    unnamedCounts.set(context ?? globalThis, count + 1);
    identifier = `vm:module(${count})`;
  }
  validateString(identifier, 'options.identifier');
  return { context, identifier, realm: context && realms.get(context) };
}

class Module {
  constructor() {
    if (new.target === Module) throw new TypeError('Module is not a constructor');
    warnExperimental('VM Modules');
  }

  get identifier() {
    return stateOf(this).record.url;
  }

  get context() {
    return stateOf(this).context;
  }

  get status() {
    return statusOf(stateOf(this));
  }

  get namespace() {
    const { record } = stateOf(this);
    if (record.status === 'unlinked') throw wrongStatus('must not be unlinked or linking');
    return record.namespace;
  }

  get error() {
    const state = stateOf(this);
    if (statusOf(state) !== 'errored') throw wrongStatus('must be errored');
    return errorOf(state);
  }

  /** @param {Linker} linker */
  async link(linker) {
    const state = stateOf(this);
    validateFunction(linker, 'linker');
    if (statusOf(state) === 'linked') {
      throw codedError(Error, 'ERR_VM_MODULE_ALREADY_LINKED', 'Module has already been linked');
    }
    if (statusOf(state) !== 'unlinked') throw wrongStatus('must be unlinked');
    /** @type {Set<State>} */
    const seen = new Set();
    try {
      await linkGraph(state, linker, seen);
    } catch (error) {
      state.failure = { error };
      throw error;
    } finally {
      for (const member of seen) member.isLinking = false;
    }
    state.record.instantiate();
  }

  /** @param {import('./contexts.js').RunOptions} [options] */
  evaluate(options = {}) {
    try {
      const { record, context } = stateOf(this);
      validateObject(options, 'options');
      if (record.status === 'unlinked' || record.findRunning()) {
        throw wrongStatus('must be one of linked, evaluated, or errored');
      }
      const outcome = runLimited(() => record.evaluate(), context && realms.get(context), options);
      if (!hasOwnMicrotasks(context)) return outcome;
      // To await that context's promise would take a job in its queue, which may never run again.
      return new Promise((resolve, reject) => {
        Promise.prototype.then.call(outcome, resolve, reject);
      });
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    stateOf(this);
    const { status, identifier, context } = this;
    const { name } = this.constructor;
    return depth < 0 ? `[${name}]` : `${name} ${inspect({ status, identifier, context }, options)}`;
  }
}

/**
 * @param {Module} owner
 * @param {ModuleRecord} record
 * @param {object | undefined} context
 */
function attach(owner, record, context) {
  states.set(owner, { record, context });
  owners.set(record, owner);
}

/**
 * @param {ModuleRequest[]} requests
 * @param {ModuleRecord[]} records one for each, and the same for two phases of one module
 */
function checkLinks(requests, records) {
  const mismatch = (/** @type {string} */ message) =>
    codedError(TypeError, 'ERR_MODULE_LINK_MISMATCH', message);
  if (records.length !== requests.length) {
    throw mismatch(`Expected ${requests.length} modules, got ${records.length}`);
  }
  /** @type {Map<string, number>} */
  const firsts = new Map();
  requests.forEach(({ specifier, attributes }, index) => {
    const key = JSON.stringify([specifier, attributes]);
    const first = firsts.get(key) ?? index;
    firsts.set(key, first);
    if (records[first] === records[index]) return;
    throw mismatch(`Module request '${specifier}' at index ${index} must be linked to the same ` +
      `module requested at index ${first}`);
  });
}

class SourceTextModule extends Module {
  #source;
  /** @type {readonly object[]} */
  #requests;
  /** @type {readonly string[]} */
  #specifiers;

  /**
   * @param {string} source
   * @param {ModuleOptions & import('./script.js').CompileOptions &
   *   { initializeImportMeta?: (meta: object, module: Module) => void }} [options]
   */
  constructor(source, options = {}) {
    super();
    validateString(source, 'sourceText');
    const { context, identifier, realm } = readOptions(options);
    const { initializeImportMeta } = options;
    if (initializeImportMeta !== undefined) {
      validateFunction(initializeImportMeta, 'options.initializeImportMeta');
    }
    this.#source = source;
    const unit = unitFromOptions(source, identifier, options, () => this);
    unit.referrer = Symbol(identifier);
    const importer = importerFor(options.importModuleDynamically, identifier, () => this);
    importers.set(unit.referrer, importer);
    retained.set(unit.referrer, this);
    const record =
      ModuleRecord.fromSource(unit, (meta) => initializeImportMeta?.(meta, this), realm);
    if (unit.cachedDataRejected) {
      const message = 'cachedData buffer was rejected';
      throw codedError(Error, 'ERR_VM_MODULE_CACHED_DATA_REJECTED', message);
    }
    attach(this, record, context);
    this.#specifiers = Object.freeze(record.requests.map(({ specifier }) => specifier));
    this.#requests = Object.freeze(record.requests.map(({ specifier, attributes, isSource }) => {
      const phase = isSource ? 'source' : 'evaluation';
      return Object.freeze({
        __proto__: null, specifier, attributes: Object.freeze(attributes), phase,
      });
    }));
  }

  get moduleRequests() {
    return this.#requests;
  }

  get dependencySpecifiers() {
    return this.#specifiers;
  }

  /** @param {Module[]} modules one for each of moduleRequests */
  linkRequests(modules) {
    const state = stateOf(this);
    if (statusOf(state) !== 'unlinked') throw wrongStatus('must be unlinked');
    validateArray(modules, 'modules');
    const records = Array.from(modules, (given) => dependencyState(state, given).record);
    checkLinks(state.record.requests, records);
    state.record.link(records);
  }

  instantiate() {
    const state = stateOf(this);
    if (statusOf(state) !== 'unlinked') throw wrongStatus('must be unlinked');
    if (state.record.dependencies === undefined && state.record.requests.length > 0) {
      throw codedError(Error, 'ERR_VM_MODULE_LINK_FAILURE', 'module is not linked');
    }
    for (const { dependencies, requests, url } of state.record.unfinishedGraph()) {
      if (dependencies !== undefined || requests.length === 0) continue;
      const message = `request for '${requests[0].specifier}' can not be resolved on module ` +
        `'${url}' that is not linked`;
      throw codedError(Error, 'ERR_VM_MODULE_LINK_FAILURE', message);
    }
    state.record.instantiate();
  }

  hasAsyncGraph() {
    const { record } = stateOf(this);
    if (record.status === 'unlinked') throw wrongStatus('must be instantiated');
    return engine.isGraphAsync(record.handle);
  }

  hasTopLevelAwait() {
    return engine.hasTopLevelAwait(stateOf(this).record.handle);
  }

  createCachedData() {
    const { record } = stateOf(this);
    if (record.status !== 'unlinked' && record.status !== 'linked') {
      const message = 'Cached data cannot be created for a module which has been evaluated';
      throw codedError(Error, 'ERR_VM_MODULE_CANNOT_CREATE_CACHED_DATA', message);
    }
    return createCachedData(record.handle, this.#source);
  }
}

class SyntheticModule extends Module {
  /**
   * @param {string[]} exportNames
   * @param {(this: SyntheticModule) => void} evaluateCallback
   * @param {ModuleOptions} [options]
   */
  constructor(exportNames, evaluateCallback, options = {}) {
    super();
    const names = Array.isArray(exportNames) ? Array.from(exportNames) : undefined;
    if (!names?.every((name) => typeof name === 'string')) {
      throw invalidArgType('exportNames', 'Array of unique strings', exportNames);
    }
    const repeated = names.find((name, index) => names.indexOf(name, index + 1) !== -1);
    if (repeated !== undefined) {
      throw invalidArgValue(`exportNames.${repeated}`, repeated, 'is duplicated');
    }
    validateFunction(evaluateCallback, 'evaluateCallback');
    const { context, identifier, realm } = readOptions(options);
    const record =
      ModuleRecord.synthetic(identifier, names, () => evaluateCallback.call(this), realm);
    record.instantiate();
    attach(this, record, context);
  }

  /** It imports nothing, so it is linked from the start. */
  async link() {}

  /**
   * @param {string} name
   * @param {unknown} value
   */
  setExport(name, value) {
    const { record } = stateOf(this, 'SyntheticModule');
    validateString(name, 'name');
    record.setExport(name, value);
  }
}

/** @param {unknown} given by an importModuleDynamically callback */
function namespaceOf(given) {
  const state = givenState(given);
  if (statusOf(state) === 'errored') throw errorOf(state);
  return /** @type {Module} */ (given).namespace;
}

module.exports = { Module, SourceTextModule, SyntheticModule, namespaceOf };
