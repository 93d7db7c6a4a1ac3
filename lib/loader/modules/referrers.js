'use strict';

// Routes import() by the referrer that its code was compiled with: a path or URL for the ordinary
// loader, or a symbol that stands for an importer of node:vm.

const { codedError } = require('../../base/errors.js');

const compiler = binding('compiler');

/**
 * @typedef {(specifier: string, attributes: Attributes, isSource: boolean) => Promise<unknown>}
 *   Importer
 */

/** As a vm `importModuleDynamically` option: the ordinary loader, with no warning. */
const DEFAULT_LOADER = Symbol('default loader');

/**
 * Keyed by a referrer, or by the global object of a vm context for code that has none. Compiled
 * code holds its referrer, so an importer lives exactly as long as something can call it.
 * @type {WeakMap<WeakKey, Importer>}
 */
const importers = new WeakMap();

/** @type {Importer} */
async function refuse() {
  const message = 'A dynamic import callback was not specified.';
  throw codedError(TypeError, 'ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING', message);
}

/** @type {DynamicImportHandler} */
function dispatchImport(referrer, realm, specifier, attributes, isSource) {
  if (typeof referrer === 'string') {
    return require('./esm/loader.js').importDynamically(specifier, referrer, attributes, isSource);
  }
  return (importers.get(referrer ?? realm) ?? refuse)(specifier, attributes, isSource);
}

function handleDynamicImports() {
  compiler.setImportHandler(dispatchImport);
}

module.exports = { DEFAULT_LOADER, importers, handleDynamicImports, refuse };
