'use strict';

// How a class takes part in structured cloning.

/** A method that returns a Recipe for a copy of its object. `null` in its place forbids cloning. */
const kClone = Symbol.for('gyre.clone');
/** A method that detaches its object and returns a Recipe for the one that takes over. */
const kTransfer = Symbol.for('gyre.transfer');
/** An optional method that says why its object cannot be transferred now, if it cannot. */
const kTransferObstacle = Symbol('transferObstacle');

/** How to make an object again, on whichever thread its message reaches. */
class Recipe {
  /**
   * @param {any} owner The `module` of the script that exports `revive` under its name.
   * @param {(data: any, parcel: Parcel) => object} revive
   * @param {unknown} data Cloned in its turn.
   * @param {{ transfer?: object[], parcel?: Parcel }} [moved] What goes along with the data.
   */
  constructor(owner, revive, data, { transfer = [], parcel = undefined } = {}) {
    this.script = owner.path;
    this.reviver = revive.name;
    this.data = data;
    this.transfer = transfer;
    this.parcel = parcel;
  }
}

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
  Recipe, isMarkedAsUntransferable, kClone, kTransfer, kTransferObstacle, markAsUncloneable,
  markAsUntransferable,
};
