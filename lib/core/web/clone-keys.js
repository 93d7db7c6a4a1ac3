'use strict';

// How a class takes part in structured cloning. gyre has one thread, so a copy is made directly
// and needs no wire format.

/** A method that returns a copy of its object. `null` in its place forbids cloning. */
const kClone = Symbol.for('gyre.clone');
/** A method that detaches its object and returns the one that takes over. */
const kTransfer = Symbol.for('gyre.transfer');
/** An optional method that says why its object cannot be transferred now, if it cannot. */
const kTransferObstacle = Symbol('transferObstacle');

/** @type {WeakSet<object>} */
const untransferable = new WeakSet();

/** @param {unknown} value */
function markAsUntransferable(value) {
  if (Object(value) === value) untransferable.add(/** @type {object} */ (value));
}

/** @param {unknown} value */
function isMarkedAsUntransferable(value) {
  return untransferable.has(/** @type {object} */ (value));
}

/** @param {unknown} value */
function markAsUncloneable(value) {
  if (Object(value) !== value) return;
  Reflect.defineProperty(/** @type {object} */ (value), kClone, { value: null });
}

module.exports = {
  isMarkedAsUntransferable, kClone, kTransfer, kTransferObstacle, markAsUncloneable,
  markAsUntransferable,
};
