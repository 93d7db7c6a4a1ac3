'use strict';

// Slow I/O can always beat a timeout, and saying so helps nobody. A timer that fired in the default
// run is a sleep, and is raced freely. One that did not is a timeout, and so is one that only
// rejected a promise. If it is generous, the delays imposed during its life must stay under half
// its length.

const { isMachinery } = require('./causality.js');
const { heldFor } = require('./points.js');

/** A shorter timeout does expire on a busy machine, so it is raced too. */
const GENEROUS = 100_000;
/** Unless the user sets a limit: enough to pass a sleep of one second, and what follows it. */
const LONGEST_DELAY = 1_100_000;

/** @param {Explore.Task} timer */
function signature({ site, duration }) {
  return `${duration} ${site}`;
}

/**
 * @param {Explore.Run} run
 * @param {number} [from]
 * @param {number} [to]
 */
function delayBetween(run, from = 0, to = Infinity) {
  let total = 0;
  for (const point of run.deviations) {
    total += Math.max(0, Math.min(to, point.time + heldFor(point)) - Math.max(from, point.time));
  }
  return total;
}

/**
 * @param {Explore.Task[]} timers In order of creation.
 * @param {Explore.Point[]} points
 * @returns {Map<Explore.Point, Explore.Task[]>} Those that are waiting at each point.
 */
function timersAt(timers, points) {
  /** @type {Explore.Task[]} */
  let live = [];
  let next = 0;
  let firstDrop = Infinity;
  return new Map(points.map((point) => {
    const from = next;
    while (timers[next]?.position < point.position) next++;
    if (next > from || firstDrop < point.position) {
      live = live.concat(timers.slice(from, next)).filter((each) => each.dropped > point.position);
      firstDrop = live.reduce((first, { dropped }) => Math.min(first, dropped), Infinity);
    }
    return [point, live];
  }));
}

/** How much more delay each generous timeout of a run can take. */
class Allowance {
  #guards;
  #run;
  /** @type {Map<Explore.Task, number>} */
  #room = new Map();

  /**
   * @param {Explore.Run} run
   * @param {Map<Explore.Point, Explore.Task[]>} guards
   */
  constructor(run, guards) {
    this.#run = run;
    this.#guards = guards;
  }

  /** @param {Explore.Task} guard */
  #roomIn(guard) {
    if (!this.#room.has(guard)) {
      this.#room.set(guard, guard.duration / 2 - delayBetween(this.#run, guard.created) - 1);
    }
    return this.#room.get(guard);
  }

  /** @param {Explore.Point} point */
  at(point) {
    return this.#guards.get(point)
      .reduce((least, guard) => Math.min(least, this.#roomIn(guard)), Infinity);
  }

  /** @param {Explore.Point} point @param {number} delay */
  spend(point, delay) {
    for (const guard of this.#guards.get(point)) this.#room.set(guard, this.#roomIn(guard) - delay);
  }
}

class Timeouts {
  /** The most delay that a failure may need. */
  longest;

  #baseline;
  #spared;
  /** @type {Set<number>} */
  #timeouts = new Set();
  /** @type {Set<string>} For timers that the default run has under another key. */
  #sleeps = new Set();
  /** @type {WeakMap<Explore.Run, Map<Explore.Point, Explore.Task[]>>} */
  #guards = new WeakMap();

  /**
   * @param {Explore.Run} baseline
   * @param {{ maxDelay: number, sparesTimeouts: boolean }} settings
   */
  constructor(baseline, { maxDelay, sparesTimeouts }) {
    this.longest = sparesTimeouts ? LONGEST_DELAY : maxDelay;
    this.#baseline = baseline;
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

  /** @param {Explore.Task} task Whether it is a timer that delays may aim at. */
  isRaced(task) {
    return task.duration > 0 && !isMachinery(task) && !this.isGenerous(task);
  }

  /** @param {Explore.Run} run */
  allowance(run) {
    if (!this.#guards.has(run)) {
      const guards = [...run.tasks.values()].filter((task) => this.isGenerous(task));
      this.#guards.set(run, timersAt(guards, run.points));
    }
    return new Allowance(run, this.#guards.get(run));
  }

  /** @param {Explore.Run} run Whether its delays made a generous timeout expire. */
  wasCrossed(run) {
    return run.events.some(({ task, time }) => this.isGenerous(task) &&
      delayBetween(run, time - task.duration, time) >= task.duration / 2);
  }
}

module.exports = { Timeouts, delayBetween, timersAt };
