'use strict';

const { option } = require('../../base/options.js');
const { validateObject, validateOneOf } = require('../../base/validate.js');
const contexts = require('./contexts.js');
const { USE_MAIN_CONTEXT_DEFAULT_LOADER } = require('./imports.js');
const { Script, compileFunction } = require('./script.js');
const { warnExperimental } = require('../../base/warn-once.js');

const { DONT_CONTEXTIFY, createContext, isContext } = contexts;

/**
 * @typedef {import('./script.js').CompileOptions &
 *   import('./contexts.js').RunOptions} Options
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
  const { Module, SourceTextModule, SyntheticModule } = require('./modules.js');
  Object.assign(vm, { Module, SourceTextModule, SyntheticModule });
}

module.exports = vm;
