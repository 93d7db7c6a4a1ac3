'use strict';

// Contexts, and running code in one under the limits that the caller has set.

const { abandonLoads } = require('../../base/builtins.js');
const { option } = require('../../base/options.js');
const { isNativeError } = require('../../base/types.js');
const { formatStack } = require('../../prelude/stack-text.js');
const { codedError, invalidArgType } = require('../../base/errors.js');
const { showLocationInStack } = require('../modules/errors.js');
const { importers } = require('../modules/referrers.js');
const {
  validateBoolean,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} = require('../../base/validate.js');
const { importerFor } = require('./imports.js');

const contexts = binding('contexts');

/**
 * @typedef {object} ContextOptions
 * @property {string} [name]
 * @property {string} [origin]
 * @property {{ strings?: boolean, wasm?: boolean }} [codeGeneration]
 * @property {'afterEvaluate'} [microtaskMode]
 * @property {unknown} [importModuleDynamically]
 */

/** @typedef {{ timeout?: number, displayErrors?: boolean, breakOnSigint?: boolean }} RunOptions */

const DONT_CONTEXTIFY = Symbol('vm_context_no_contextify');

/** @type {WeakMap<object, object>} Each contextified object, to its context's global object. */
const realms = new WeakMap();
const withOwnMicrotasks = new WeakSet();

/** @type {WeakSet<Error>} */
const located = new WeakSet();

let unnamedContexts = 0;

/**
 * A context's errors go to its own Error.prepareStackTrace, or else to the program's. Left alone,
 * V8 would ask only the first.
 * @param {any} realm
 * @param {Error} error
 * @param {object[]} sites
 */
function formatRealmStack(realm, error, sites) {
  const owner = [realm === globalThis ? Error : realm.Error, Error]
    .find((candidate) => typeof candidate?.prepareStackTrace === 'function');
  return owner ? owner.prepareStackTrace(error, sites) : formatStack(error, sites);
}

/** @param {unknown} object */
function isContext(object) {
  if (typeof object !== 'object' || object === null) {
    throw invalidArgType('object', 'Object', object);
  }
  return realms.has(object);
}

/**
 * @param {unknown} codeGeneration
 * @param {string} name
 */
function readCodeGeneration(codeGeneration = {}, name) {
  validateObject(codeGeneration, name);
  const { strings = true, wasm = true } = /** @type {ContextOptions['codeGeneration'] & {}} */ (
    codeGeneration
  );
  validateBoolean(strings, `${name}.strings`);
  validateBoolean(wasm, `${name}.wasm`);
  return { strings, wasm };
}

/**
 * @param {object | symbol} [contextObject]
 * @param {ContextOptions} [options]
 * @returns {object}
 */
function createContext(contextObject = {}, options = {}) {
  const sandbox =
    contextObject === DONT_CONTEXTIFY ? undefined : /** @type {object} */ (contextObject);
  if (sandbox !== undefined && isContext(sandbox)) return sandbox;
  validateObject(options, 'options');
  const { origin = '', codeGeneration, microtaskMode, importModuleDynamically } = options;
  const { name = `VM Context ${++unnamedContexts}` } = options;
  validateString(name, 'options.name');
  validateString(origin, 'options.origin');
  const { strings, wasm } = readCodeGeneration(codeGeneration, 'options.codeGeneration');
  validateOneOf(microtaskMode, 'options.microtaskMode', ['afterEvaluate', undefined]);
  const importer = importerFor(importModuleDynamically, '', () => context);

  contexts.formatStacksWith(formatRealmStack);
  const realm = contexts.create(sandbox, strings, wasm, microtaskMode === 'afterEvaluate');
  if (microtaskMode === 'afterEvaluate') withOwnMicrotasks.add(realm);
  contexts.announce(realm, name, origin);
  if (option('--disable-proto')) require('./proto.js').disableProto(realm);
  /** @type {object} */
  const context = sandbox ?? realm;
  realms.set(context, realm);
  importers.set(realm, importer);
  return context;
}

/**
 * The options of createContext(), from the longer names that runInNewContext() gives them.
 * @param {Record<string, any> | undefined} options
 * @returns {ContextOptions}
 */
function newContextOptions(options) {
  const { contextName, contextOrigin = '', contextCodeGeneration, microtaskMode } =
    options ?? {};
  if (contextName !== undefined) validateString(contextName, 'options.contextName');
  validateString(contextOrigin, 'options.contextOrigin');
  if (microtaskMode !== undefined) validateString(microtaskMode, 'options.microtaskMode');
  const codeGeneration = readCodeGeneration(contextCodeGeneration, 'options.contextCodeGeneration');
  return { name: contextName, origin: contextOrigin, codeGeneration, microtaskMode };
}

/** @param {object} contextifiedObject */
function realmOf(contextifiedObject) {
  if (!isContext(contextifiedObject)) {
    throw invalidArgType('contextifiedObject', 'vm.Context', contextifiedObject);
  }
  return realms.get(contextifiedObject);
}

/**
 * Puts the line at fault at the top of an error's stack, once however many scripts it leaves.
 * @param {unknown} error
 * @param {string} [location] where it was thrown, if not where it was made
 */
function locate(error, location) {
  if (isNativeError(error) && !located.has(error)) {
    located.add(error);
    showLocationInStack(error, '\n', location);
  }
  return error;
}

/**
 * Runs `task`, then the microtasks of a context that has its own, all within the limits.
 * @template T
 * @param {(onThrow?: typeof locate) => T} task
 * @param {Realm} realm
 * @param {RunOptions} [options]
 * @returns {T}
 */
function runLimited(task, realm, options = {}) {
  validateObject(options, 'options');
  const { timeout, displayErrors = true, breakOnSigint = false } = options;
  if (timeout !== undefined) validateUint32(timeout, 'options.timeout', 1);
  validateBoolean(displayErrors, 'options.displayErrors');
  validateBoolean(breakOnSigint, 'options.breakOnSigint');

  let result;
  const run = () => {
    result = task(displayErrors ? locate : undefined);
    if (realm) contexts.drain(realm);
  };
  const isLimited = timeout !== undefined || breakOnSigint;
  const stopped = isLimited ? binding('watchdog').guard(run, timeout, breakOnSigint) : run();
  if (stopped) abandonLoads();
  if (stopped === 'timeout') {
    const message = `Script execution timed out after ${timeout}ms`;
    throw codedError(Error, 'ERR_SCRIPT_EXECUTION_TIMEOUT', message);
  }
  if (stopped === 'interrupt') {
    const message = 'Script execution was interrupted by `SIGINT`';
    throw codedError(Error, 'ERR_SCRIPT_EXECUTION_INTERRUPTED', message);
  }
  return /** @type {T} */ (result);
}

/** @param {object | undefined} context */
function hasOwnMicrotasks(context) {
  return withOwnMicrotasks.has(context && realms.get(context));
}

module.exports = {
  hasOwnMicrotasks,
  DONT_CONTEXTIFY,
  realms,
  isContext,
  createContext,
  newContextOptions,
  realmOf,
  locate,
  runLimited,
};
