'use strict';

// Warns when a module in a require() cycle reads an export that has not been assigned yet.

const { isProxy } = require('../../base/types.js');

/** @param {string | symbol} key */
function warnOfMissing(key) {
  // Transpiled modules probe for __esModule on everything that they require.
  if (key === '__esModule') return;
  process.emitWarning(
    `Accessing non-existent property '${String(key)}' of module exports inside circular dependency`,
  );
}

/** Stands in for Object.prototype, so that it sees only reads that the exports cannot answer. */
const sentinel = new Proxy({}, {
  __proto__: null,
  get(target, key, receiver) {
    if (!(key in target)) warnOfMissing(key);
    return Reflect.get(target, key, receiver);
  },
});

/**
 * @param {unknown} exports
 * @param {object} prototype
 * @returns {exports is object}
 */
function inheritsDirectly(exports, prototype) {
  return typeof exports === 'object' && exports !== null && !isProxy(exports) &&
    Object.getPrototypeOf(exports) === prototype;
}

/** @param {unknown} exports of a module that is still running */
function watchUnfinished(exports) {
  if (inheritsDirectly(exports, Object.prototype) && !Object.hasOwn(exports, '__esModule')) {
    Reflect.setPrototypeOf(exports, sentinel);
  }
}

/** @param {unknown} exports */
function unwatch(exports) {
  if (inheritsDirectly(exports, sentinel)) Reflect.setPrototypeOf(exports, Object.prototype);
}

module.exports = { watchUnfinished, unwatch };
