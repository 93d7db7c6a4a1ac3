'use strict';

// The deviations that one run carries, each aimed at a stretch of its own in an earlier run.

const { heldFor } = require('./points.js');

/**
 * A key names a point by its causes, and so changes once an earlier deviation lets another event
 * finish a `Promise.all`. An alias counts the points of one line, and survives that.
 * @param {{ point: Explore.Point, delay: number }[]} picks
 * @returns {Explore.Deviation[]}
 */
function address(picks) {
  return picks.toSorted((a, b) => a.point.position - b.point.position).map(
    ({ point, delay }, index) => ({ point: index === 0 ? point.key : point.alias, delay }));
}

class Pack {
  /** @type {Set<number>} */
  #taken = new Set();
  #allowance;
  #delayLeft;
  #isEmpty = true;

  /**
   * @param {Explore.Run} run
   * @param {import('./timeouts.js').Timeouts} timeouts
   * @param {number} mostDelay For all together, though one alone may have more.
   */
  constructor(run, timeouts, mostDelay) {
    this.#allowance = timeouts.allowance(run);
    this.#delayLeft = mostDelay;
  }

  /**
   * @param {Explore.Point} point
   * @param {number} delay
   * @param {number[]} stretches Those that no other deviation may then have.
   * @returns Whether there was room.
   */
  add(point, delay, stretches) {
    const added = heldFor({ ...point, delay }) - heldFor(point);
    const fits = added <= Math.min(this.#delayLeft, this.#allowance.at(point)) &&
      !stretches.some((stretch) => this.#taken.has(stretch));
    if (!fits && !this.#isEmpty) return false;
    this.#isEmpty = false;
    this.#delayLeft -= added;
    this.#allowance.spend(point, added);
    for (const stretch of stretches) this.#taken.add(stretch);
    return true;
  }
}

module.exports = { Pack, address };
