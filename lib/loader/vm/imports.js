'use strict';

// The importModuleDynamically option: what import() does in code that node:vm compiles.

const { isModuleNamespaceObject } = require('../../base/types.js');
const { codedError } = require('../../base/errors.js');
const { DEFAULT_LOADER, importers, refuse } = require('../modules/referrers.js');
const { option } = require('../../base/options.js');
const { validateFunction } = require('../../base/validate.js');
const { warnExperimental } = require('../../base/warn-once.js');

/** @typedef {import('../modules/referrers.js').Importer} Importer */

const USE_MAIN_CONTEXT_DEFAULT_LOADER = Symbol('vm_dynamic_import_main_context_default');

/** One referrer for all code without the option lets the engine reuse its compilations. */
const NO_CALLBACK = Symbol('no import callback');

/**
 * @param {unknown} callback the option's value
 * @param {string} filename of the code that imports
 * @param {() => object} getOwner the script, function, module or context to tell the callback of
 * @returns {Importer}
 */
function importerFor(callback, filename, getOwner) {
  if (callback === undefined) return refuse;
  if (callback === USE_MAIN_CONTEXT_DEFAULT_LOADER || callback === DEFAULT_LOADER) {
    return (specifier, attributes, isSource) => {
      if (callback !== DEFAULT_LOADER) warnExperimental('vm.USE_MAIN_CONTEXT_DEFAULT_LOADER');
      const { importDynamically } = require('../modules/esm/loader.js');
      return importDynamically(specifier, filename, attributes, isSource);
    };
  }
  validateFunction(callback, 'options.importModuleDynamically');
  return async (specifier, attributes, isSource) => {
    if (!option('--experimental-vm-modules')) {
      const message = 'A dynamic import callback was invoked without --experimental-vm-modules';
      throw codedError(TypeError, 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING_FLAG', message);
    }
    const phase = isSource ? 'source' : 'evaluation';
    const result =
      await /** @type {Function} */ (callback)(specifier, getOwner(), attributes, phase);
    if (isSource) throw require('../modules/esm/record.js').noSourcePhase(specifier, filename);
    return isModuleNamespaceObject(result) ? result : require('./modules.js').namespaceOf(result);
  };
}

/**
 * The referrer to compile code with, for the same arguments as importerFor().
 * @param {unknown} callback
 * @param {string} filename
 * @param {() => object} getOwner
 */
function referrerFor(callback, filename, getOwner) {
  if (callback === undefined) return NO_CALLBACK;
  const referrer = Symbol(filename);
  importers.set(referrer, importerFor(callback, filename, getOwner));
  return referrer;
}

module.exports = { USE_MAIN_CONTEXT_DEFAULT_LOADER, importerFor, referrerFor };
