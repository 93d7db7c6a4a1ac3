'use strict';

const engine = binding('engine');

/** @type {WeakMap<object, Record<string, boolean | null>>} */
const unloadedNames = new WeakMap();
const namesOf = unloadedNames.get.bind(unloadedNames);
const keepNames = unloadedNames.set.bind(unloadedNames);

/** @type {(() => unknown)[]} */
const loaders = [];
const runLoader = (/** @type {number} */ number) => loaders[number]();

/**
 * Defines a property whose value is loaded when first read. It is not a getter, which libraries
 * such as sinon would not replace. Asking for its descriptor counts as reading it.
 * @param {object} target
 * @param {string} name
 * @param {() => unknown} load
 * @param {boolean} [enumerable]
 */
function defineLazy(target, name, load, enumerable = true) {
  const unloaded = namesOf(target) ?? { __proto__: null };
  keepNames(target, unloaded);
  unloaded[name] = true;
  engine.defineLazy(target, name, enumerable, runLoader, loaders.length);
  loaders[loaders.length] = () => {
    const value = load();
    unloaded[name] = false;
    return value;
  };
}

/**
 * @param {object} target
 * @param {string} name
 */
function isUnloaded(target, name) {
  return namesOf(target)?.[name] === true;
}

/**
 * Gives `target` exports of other modules. Each row is what loads a module, and the names to take.
 * @param {object} target
 * @param {[() => Record<string, any>, string[]][]} rows
 */
function defineLazyExports(target, rows) {
  for (const [load, names] of rows) {
    for (const name of names) defineLazy(target, name, () => load()[name]);
  }
}

module.exports = { defineLazy, defineLazyExports, isUnloaded };
