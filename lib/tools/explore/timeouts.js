'use strict';

// Slow I/O can always beat a timeout, and saying so helps nobody. A timer that fired in the default
// run is a sleep, and is raced freely. One that did not is a timeout, and so is one that only
// rejected a promise. If it is generous, the delays imposed during its life must stay under half
// its length.

/** A shorter timeout does expire on a busy machine, so it is raced too. */
const GENEROUS = 100_000;

/** These change an order or a size, and hold nothing back. */
const TIMELESS_KINDS = new Set(['order', 'cut']);

/** @param {Explore.Point} point */
function heldFor({ kind, delay }) {
  return TIMELESS_KINDS.has(kind) ? 0 : delay;
}

/** @param {Explore.Task} timer */
function signature({ site, duration }) {
  return `${duration} ${site}`;
}

/**
 * @param {Explore.Run} run
 * @param {number} from
 * @param {number} to
 */
function delayBetween(run, from, to) {
  let total = 0;
  for (const point of run.deviations) {
    total += Math.max(0, Math.min(to, point.time + heldFor(point)) - Math.max(from, point.time));
  }
  return total;
}

class Timeouts {
  #baseline;
  #maxDelay;
  #spared;
  /** @type {Set<number>} */
  #timeouts = new Set();
  /** @type {Set<string>} For timers that the default run has under another key. */
  #sleeps = new Set();

  /**
   * @param {Explore.Run} baseline
   * @param {{ maxDelay: number, sparesTimeouts: boolean }} settings
   */
  constructor(baseline, { maxDelay, sparesTimeouts }) {
    this.#baseline = baseline;
    this.#maxDelay = maxDelay;
    this.#spared = sparesTimeouts;
    const tasks = [...baseline.tasks.values()];
    const parents = new Set(tasks.map(({ parent }) => parent));
    const timers = tasks.filter(({ duration }) => duration >= GENEROUS);
    for (const timer of timers) this.#sleeps.add(signature(timer));
    for (const timer of timers) {
      if (timer.callbacks.every(({ key, rejects }) => rejects && !parents.has(key))) {
        this.#timeouts.add(timer.key);
        this.#sleeps.delete(signature(timer));
      }
    }
  }

  /** @param {Explore.Task} task */
  isGenerous(task) {
    if (!this.#spared || task.duration < GENEROUS) return false;
    const known = this.#baseline.tasks.get(task.key);
    if (known?.duration === task.duration) return this.#timeouts.has(task.key);
    return !this.#sleeps.has(signature(task));
  }

  /**
   * Returns a function that gives the longest further delay that a point of the run may have.
   * @param {Explore.Run} run
   */
  allowances(run) {
    const left = this.#maxDelay - delayBetween(run, 0, Infinity);
    const near = [...run.tasks.values()].filter(
      (task) => task.duration / 2 <= this.#maxDelay && this.isGenerous(task));
    return (/** @type {Explore.Point} */ { position }) => {
      let allowed = left;
      for (const timer of near) {
        if (timer.position > position || timer.dropped < position) continue;
        const used = delayBetween(run, timer.created, Infinity);
        allowed = Math.min(allowed, timer.duration / 2 - used - 1);
      }
      return allowed;
    };
  }

  /** @param {Explore.Run} run Whether its delays made a generous timeout expire. */
  wasCrossed(run) {
    return run.events.some(({ task, time }) => this.isGenerous(task) &&
      delayBetween(run, time - task.duration, time) >= task.duration / 2);
  }
}

module.exports = { TIMELESS_KINDS, Timeouts };
