'use strict';

/**
 * Gives a function constructor its base and its members, accessors included. Many of Node's
 * constructors cannot be classes: programs call them without `new` and subclass them with `call`.
 * @template T
 * @param {(this: T, ...args: any[]) => unknown} constructor
 * @param {Function} base
 * @param {Record<PropertyKey, unknown> & ThisType<T>} [members]
 * @returns {CallableConstructor<T>}
 */
function inherit(constructor, base, members = {}) {
  Object.setPrototypeOf(constructor, base);
  Object.setPrototypeOf(constructor.prototype, base.prototype);
  Object.defineProperties(constructor.prototype, Object.getOwnPropertyDescriptors(members));
  return /** @type {CallableConstructor<T>} */ (/** @type {unknown} */ (constructor));
}

module.exports = { inherit };
