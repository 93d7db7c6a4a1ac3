'use strict';

const { option } = require('../internal/options.js');
const { validateObject, validateOneOf } = require('../internal/validate.js');
const contexts = require('../internal/vm/contexts.js');
const { USE_MAIN_CONTEXT_DEFAULT_LOADER } = require('../internal/vm/imports.js');
const { Script, compileFunction } = require('../internal/vm/script.js');
const { warnExperimental } = require('../internal/warn-once.js');

const { DONT_CONTEXTIFY, createContext, isContext } = contexts;

/**
 * @typedef {import('../internal/vm/script.js').CompileOptions &
 *   import('../internal/vm/contexts.js').RunOptions} Options
 */

/**
 * @param {Options | string | undefined} options a string is the file name
 * @returns {Options | undefined}
 */
function expand(options) {
  return typeof options === 'string' ? { filename: options } : options;
}

/**
 * @param {string} code
 * @param {Options | string} [options]
 */
function createScript(code, options) {
  return new Script(code, options);
}

/**
 * @param {string} code
 * @param {object} contextifiedObject
 * @param {Options | string} [options]
 */
function runInContext(code, contextifiedObject, options) {
  contexts.realmOf(contextifiedObject);
  const given = { ...expand(options) };
  return new Script(code, given).runInContext(contextifiedObject, given);
}

/**
 * @param {string} code
 * @param {object | symbol} [contextObject]
 * @param {Options | string} [options]
 */
function runInNewContext(code, contextObject, options) {
  const context = createContext(contextObject, contexts.newContextOptions(expand(options)));
  return runInContext(code, context, options);
}

/**
 * @param {string} code
 * @param {Options | string} [options]
 */
function runInThisContext(code, options) {
  return new Script(code, options).runInThisContext(expand(options));
}

/** @param {{ mode?: 'summary' | 'detailed', execution?: 'default' | 'eager' }} [options] */
function measureMemory(options = {}) {
  warnExperimental('vm.measureMemory');
  validateObject(options, 'options');
  const { mode = 'summary', execution = 'default' } = options;
  validateOneOf(mode, 'options.mode', ['summary', 'detailed']);
  validateOneOf(execution, 'options.execution', ['default', 'eager']);
  return binding('contexts').measureMemory(mode === 'detailed', execution === 'eager');
}

const vm = {
  Script,
  createContext,
  createScript,
  runInContext,
  runInNewContext,
  runInThisContext,
  isContext,
  compileFunction,
  measureMemory,
  constants: Object.freeze({ __proto__: null, USE_MAIN_CONTEXT_DEFAULT_LOADER, DONT_CONTEXTIFY }),
};

if (option('--experimental-vm-modules')) {
  const { Module, SourceTextModule, SyntheticModule } = require('../internal/vm/modules.js');
  Object.assign(vm, { Module, SourceTextModule, SyntheticModule });
}

module.exports = vm;
