'use strict';

// The one door from user code to gyre's own modules: only public names open it.

const { publicModules, loadPublic } = require('../../base/builtins.js');
const { validateString } = require('../../base/validate.js');

/** Later additions to Node, which leave their bare names to npm packages. */
const PREFIX_ONLY = new Set(['ffi', 'sea', 'sqlite', 'test', 'test/reporters']);

const names = publicModules.map((name) => name.replace(/^node:/, '')).sort();

const builtinModules = Object.freeze([
  ...names.filter((name) => !PREFIX_ONLY.has(name)),
  ...names.filter((name) => PREFIX_ONLY.has(name)).map((name) => `node:${name}`),
]);

/** @type {Map<string, string>} Each accepted spelling, to the name without its prefix. */
const spellings = new Map();
for (const name of names) {
  spellings.set(`node:${name}`, name);
  if (!PREFIX_ONLY.has(name)) spellings.set(name, name);
}

/** @type {Map<string, any>} The exports that user code has been given, and so may have patched. */
const handedOut = new Map();

/** @param {string} name One that has no bare spelling. */
function hide(name) {
  spellings.delete(`node:${name}`);
}

/** @type {string[]} Their names, oldest first, as `process.moduleLoadList` has them. */
const moduleLoadList = [];

/** @param {string} specifier */
function isBuiltin(specifier) {
  return spellings.has(specifier);
}

/**
 * @param {string} specifier
 * @returns {any} the module's exports
 */
function loadBuiltin(specifier) {
  const name = spellings.get(specifier);
  if (name === undefined) throw require('./errors.js').unknownBuiltin(specifier);
  const exports = loadPublic(name);
  if (!handedOut.has(name)) moduleLoadList.push(`NativeModule ${name}`);
  handedOut.set(name, exports);
  return exports;
}

/** @param {string} id */
function getBuiltinModule(id) {
  validateString(id, 'id');
  return isBuiltin(id) ? loadBuiltin(id) : undefined;
}

/**
 * Makes each built-in module a global that loads on first use and can be assigned over.
 * @param {object} target
 */
function exposeBuiltins(target) {
  for (const name of builtinModules) {
    if (/^_|[/:]/.test(name) || (Object.hasOwn(target, name) && name !== 'crypto')) continue;
    // Redefining a lazy property would load it.
    Reflect.deleteProperty(target, name);
    Object.defineProperty(target, name, {
      configurable: true,
      enumerable: name === 'crypto',
      get: () => loadBuiltin(name),
      set(value) {
        const descriptor = { value, writable: true, enumerable: true, configurable: true };
        Object.defineProperty(target, name, descriptor);
      },
    });
  }
}

module.exports = {
  hide,
  builtinModules, exposeBuiltins, handedOut, isBuiltin, loadBuiltin, getBuiltinModule,
  moduleLoadList,
};
