'use strict';

/** @typedef {{due: number, id: number, position: number}} Entry Its position is -1 outside. */

/** @type {(a: Entry, b: Entry) => boolean} */
const precedes = (a, b) => (a.due - b.due || a.id - b.id) < 0;

/**
 * Mock timers, the soonest first.
 * @template {Entry} T
 */
class TimerHeap {
  /** @type {T[]} */
  entries = [];

  /** @param {T} entry It is new, or its time has changed. */
  put(entry) {
    this.#settle(entry, entry.position === -1 ? this.entries.push(entry) - 1 : entry.position);
  }

  /** @param {T} entry */
  remove(entry) {
    if (entry.position === -1) return;
    const last = /** @type {T} */ (this.entries.pop());
    if (last !== entry) this.#settle(last, entry.position);
    entry.position = -1;
  }

  /**
   * @param {T} entry
   * @param {number} hole
   */
  #settle(entry, hole) {
    const { entries } = this;
    for (let at = hole; ;) {
      const left = 2 * at + 1;
      const child =
        left + 1 < entries.length && precedes(entries[left + 1], entries[left]) ? left + 1 : left;
      let other = at;
      if (at > 0 && precedes(entry, entries[(at - 1) >> 1])) other = (at - 1) >> 1;
      else if (child < entries.length && precedes(entries[child], entry)) other = child;
      const moved = other === at ? entry : entries[other];
      entries[at] = moved;
      moved.position = at;
      if (other === at) return;
      at = other;
    }
  }
}

module.exports = { TimerHeap };
