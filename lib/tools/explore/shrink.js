'use strict';

// Reduces a failing schedule to the fewest deviations and the shortest delays that still fail in
// the same way, and then repeats it to be sure.

const { Options } = require('./candidates.js');
const { signatureOf } = require('./symptom.js');
const { TIMELESS_KINDS } = require('./timeouts.js');

/** @typedef {import('./runner.js').Runner} Runner */
/** @typedef {import('./timeouts.js').Timeouts} Timeouts */

/** @param {Explore.Run} run */
function deviationsOf(run) {
  return run.deviations.map(({ key, delay }) => ({ point: key, delay }));
}

/** @param {number} delay Leaves room for a few more clock readings than this run made. */
function withMargin(delay) {
  const step = delay < 1000 ? 50 : 500;
  return Math.ceil((delay * 1.01 + step / 2) / step) * step;
}

class Shrinker {
  #runner;
  #baseline;
  #timeouts;
  #signature;
  /** @type {Map<string, Explore.Run>} */
  #tried = new Map();
  /** The smallest failing run so far. */
  #best;
  /** @type {Explore.Run | undefined} */
  #neighbour;

  /**
   * @param {Runner} runner
   * @param {Explore.Run} baseline
   * @param {Timeouts} timeouts
   * @param {Explore.Run} failing
   */
  constructor(runner, baseline, timeouts, failing) {
    this.#runner = runner;
    this.#baseline = baseline;
    this.#timeouts = timeouts;
    this.#best = failing;
    this.#signature = signatureOf(failing, baseline);
    // Where runs share files, an earlier one may have left the cause behind.
    if (runner.sharing === undefined) this.#tried.set('[]', baseline);
  }

  /** @returns {Explore.Failure | undefined} Nothing if the failure does not repeat. */
  shrink() {
    this.#dropDeviations();
    for (const { key } of this.#best.deviations) this.#preferCompletion(key);
    for (const { key } of this.#best.deviations) this.#shorten(key);
    const needs = new Map(this.#best.deviations.map(({ key, delay }) => [key, delay]));
    const exact = this.#best;
    const roomy = exact.deviations.map(({ key, kind, delay }) => (
      { point: key, delay: TIMELESS_KINDS.has(kind) ? delay : withMargin(delay) }));
    // Each run that hangs in real time is a long wait.
    const hasRoom = !exact.outOfTime && this.#adopt(this.#try(roomy));
    const run = (hasRoom && this.#confirm(this.#best)) || this.#confirm(exact);
    return run && { run, neighbour: this.#neighbour, needs };
  }

  /** @param {Explore.Run} run As --replay would run it. */
  #confirm(run) {
    const { plan, arrivals, inputTimes } = run;
    const deviations = deviationsOf(run);
    // A hang by the real clock gets twice as long to prove that it was not just a slow machine.
    const realTimeLimit = 2 * plan.realTimeLimit;
    const again = this.#runner.run({
      ...plan, wander: undefined, isReplay: true, deviations, arrivals, inputTimes, realTimeLimit,
    });
    return this.#failsAlike(again) ? again : undefined;
  }

  /** @param {Explore.Deviation[]} deviations */
  #try(deviations) {
    const name = JSON.stringify(deviations);
    if (!this.#tried.has(name)) {
      const plan = { ...this.#best.plan, deviations };
      delete plan.wander;
      this.#tried.set(name, this.#runner.run(plan));
    }
    return this.#tried.get(name);
  }

  /** @param {Explore.Run} run */
  #failsAlike(run) {
    return signatureOf(run, this.#baseline) === this.#signature && !this.#timeouts.wasCrossed(run);
  }

  /** @param {Explore.Run} run */
  #adopt(run) {
    const fails = this.#failsAlike(run);
    if (fails) this.#best = run;
    return fails;
  }

  /** Tries without halves, then quarters, and so on down to each one alone. */
  #dropDeviations() {
    for (let size = Math.ceil(this.#best.deviations.length / 2); size > 0; size >>= 1) {
      for (let at = 0; at < this.#best.deviations.length;) {
        if (!this.#adopt(this.#try(deviationsOf(this.#best).toSpliced(at, size)))) at += size;
      }
    }
  }

  /**
   * If holding back only a job's callback fails too, then what the job does is beside the point.
   * @param {number} key
   */
  #preferCompletion(key) {
    const { deviations, points } = this.#best;
    const index = deviations.findIndex((point) => point.key === key);
    if (deviations[index]?.kind !== 'effect' && deviations[index]?.kind !== 'half-done') return;
    const { subject, delay } = deviations[index];
    const others = deviationsOf(this.#best).toSpliced(index, 1);
    const isCompletion = (/** @type {Explore.Point} */ point) =>
      point.kind === 'completion' && point.subject === subject;
    const completion = points.find(isCompletion) ?? this.#try(others).points.find(isCompletion);
    if (completion?.delay === 0) {
      this.#adopt(this.#try(others.toSpliced(index, 0, { point: completion.key, delay })));
    }
  }

  /**
   * Bisects the delays that carry this event past another. The last run that passes then differs
   * from the failing one in little more than the pair of events that matters.
   * @param {number} key
   */
  #shorten(key) {
    const deviations = deviationsOf(this.#best);
    const index = deviations.findIndex(({ point }) => point === key);
    if (index === -1) return;
    const without = this.#try(deviations.toSpliced(index, 1));
    if (this.#adopt(without)) return;
    this.#neighbour = without;
    const point = without.points.find((each) => each.key === key);
    if (point === undefined) return;
    let delays = new Options(without, this.#timeouts).at(point)
      .map(({ delay }) => delay)
      .filter((delay) => delay < deviations[index].delay);
    while (delays.length > 0) {
      const middle = delays.length >> 1;
      const run = this.#try(deviations.with(index, { point: key, delay: delays[middle] }));
      if (this.#adopt(run)) {
        delays = delays.slice(0, middle);
      } else {
        if (run.exitCode === 0) this.#neighbour = run;
        delays = delays.slice(middle + 1);
      }
    }
  }
}

module.exports = { Shrinker };
