'use strict';

// The global object that entries see.

const { Console } = require('../../io/console/index.js');
const { formatStack } = require('../../prelude/stack-text.js');
const { defineHidden } = require('../../base/errors.js');
const { defineLazy, isUnloaded } = require('../../base/lazy.js');
const { Module, makeRequire } = require('../../loader/modules/cjs.js');
const { workingDirectory } = require('../../loader/modules/href.js');
const { exposeBuiltins } = require('../../loader/modules/builtins.js');
const { DONT_CONTEXTIFY, createContext } = require('../../loader/vm/contexts.js');
const { sitesWithinEntry } = require('./errors.js');

/** @typedef {import('./server.js').Repl} Repl */

/**
 * Has the program's `Error.prepareStackTrace` format the errors of another realm.
 * @param {ErrorConstructor} RealmError
 */
function shareStackFormatter(RealmError) {
  const name = 'prepareStackTrace';
  /** @type {(error: Error, sites: any[]) => unknown} */
  const format = (error, sites) => Reflect.get(Error, name)(error, sitesWithinEntry(sites));
  Object.defineProperty(RealmError, name, {
    configurable: true,
    get: () => ([undefined, formatStack].includes(Reflect.get(Error, name)) ? formatStack : format),
    set(value) {
      defineHidden(RealmError, name, value);
    },
  });
}

/**
 * A realm of its own, with the globals that gyre adds to the language.
 * @param {Repl} repl
 */
function separateGlobal(repl) {
  /** @type {any} */
  const context = createContext(DONT_CONTEXTIFY);
  const enumerable = Object.keys(globalThis);
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (Object.hasOwn(context, name)) continue;
    if (isUnloaded(globalThis, name)) {
      defineLazy(context, name, () => Reflect.get(globalThis, name), enumerable.includes(name));
    } else {
      Object.defineProperty(context, name, Object.getOwnPropertyDescriptor(globalThis, name) ?? {});
    }
  }
  shareStackFormatter(context.Error);
  defineHidden(context, 'global', context);
  defineHidden(context, 'console', new Console(repl.output));
  return context;
}

/** @param {Repl} repl */
function makeContext(repl) {
  const context = repl.useGlobal ? globalThis : separateGlobal(repl);
  const owner = new Module('<repl>');
  owner.paths = [...Module._nodeModulePaths(workingDirectory()), ...Module.globalPaths];
  defineHidden(context, 'module', owner);
  defineHidden(context, 'require', makeRequire(owner));
  // A program's own `crypto` is not the REPL's to replace.
  const crypto = Object.getOwnPropertyDescriptor(context, 'crypto');
  exposeBuiltins(context);
  if (crypto) Object.defineProperty(context, 'crypto', crypto);
  return context;
}

/**
 * Defines `_` or `_error`, which follow the REPL until the user assigns to them.
 * @param {Repl} repl
 * @param {string} name
 * @param {'last' | 'lastError'} valueKey
 * @param {'underscoreAssigned' | 'underscoreErrAssigned'} assignedKey
 */
function defineFollower(repl, name, valueKey, assignedKey) {
  repl[assignedKey] = false;
  Object.defineProperty(repl.context, name, {
    configurable: true,
    get: () => repl[valueKey],
    set(value) {
      repl[valueKey] = value;
      if (!repl[assignedKey]) repl.output.write(`Expression assignment to ${name} now disabled.\n`);
      repl[assignedKey] = true;
    },
  });
}

/** @param {Repl} repl */
function defineUnderscores(repl) {
  defineFollower(repl, '_', 'last', 'underscoreAssigned');
  defineFollower(repl, '_error', 'lastError', 'underscoreErrAssigned');
}

module.exports = { defineUnderscores, makeContext };
