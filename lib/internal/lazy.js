'use strict';

const { defineProperty } = Reflect;
const { setPrototypeOf } = Object;

/**
 * Defines a property whose value is loaded when first read, and which is ordinary from then on.
 * @param {object} target
 * @param {string | symbol} name
 * @param {() => unknown} load
 * @param {boolean} [enumerable]
 */
function defineLazy(target, name, load, enumerable = true) {
  const attributes = { enumerable, configurable: true };
  /** @param {object} holder @param {unknown} value */
  const settle = (holder, value) => {
    defineProperty(holder, name, setPrototypeOf({ ...attributes, writable: true, value }, null));
  };
  let loaded = false;
  /** @type {unknown} */
  let value;
  defineProperty(target, name, {
    ...attributes,
    // A copy of this getter may be called after the property has been given another value.
    get() {
      if (loaded) return value;
      value = load();
      loaded = true;
      settle(target, value);
      return value;
    },
    set(replacement) {
      settle(this ?? target, replacement);
    },
  });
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

module.exports = { defineLazy, defineLazyExports };
