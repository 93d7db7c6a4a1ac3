'use strict';

// Every single deviation from the default schedule, then every deviation from each new order that
// those gave, and so on.

const { orderOf } = require('./journal.js');
const { Sweep } = require('./sweep.js');

/** Each holds a whole run in memory. */
const MOST_OPEN_SWEEPS = 32;

/** @typedef {{ deviations: Explore.Deviation[], rank: number, run?: Explore.Run }} Parent */

/** @implements {Explore.Strategy} */
class Systematic {
  /** Every candidate with at most this many deviations has been run. */
  completeUpTo = 0;
  exhausted = false;

  #ground;
  #isTruncated;
  #orders;
  /** @type {Map<Sweep, number>} With the rank of the run that each extends. */
  #sweeps;
  /** @type {Parent[]} The schedules of this depth that are yet to be swept, with the best last. */
  #parents = [];
  /** @type {Parent[]} */
  #nextParents = [];
  #underWay = 0;

  /** @param {Explore.Ground} ground */
  constructor(ground) {
    const { baseline, settings: { shard: { index, count } } } = ground;
    this.#ground = ground;
    this.#orders = new Set([orderOf(baseline)]);
    // By key and not by position, as machines may record a child's output differently.
    this.first = new Sweep(baseline, ground, ({ key }) => key % count === index);
    this.#isTruncated = this.first.isSampled;
    this.#sweeps = new Map([[this.first, 0]]);
    this.#advance();
  }

  /** @returns {Explore.Proposal | undefined} */
  propose() {
    const [sweep, rank = Infinity] = [...this.#sweeps]
      .map(([each, own]) => /** @type {const} */ ([each, own + each.rank]))
      .sort((a, b) => a[1] - b[1] || 0)[0] ?? [];
    const parent = this.#parents.at(-1);
    if (parent && this.#sweeps.size < MOST_OPEN_SWEEPS && parent.rank < rank) {
      this.#parents.pop();
      if (parent.run === undefined) {
        return this.#proposal(parent.deviations, (run) => this.#open(run, parent.rank));
      }
      this.#open(parent.run, parent.rank);
      this.#advance();
      return this.propose();
    }
    if (rank === Infinity) return undefined;
    const { deviations, picks } = sweep.propose();
    const own = this.#sweeps.get(sweep);
    return this.#proposal(deviations, (run) => {
      for (const pick of sweep.observe(run, picks)) {
        const keepsRun = picks.length === 1 && this.#nextParents.length < MOST_OPEN_SWEEPS;
        this.#nextParents.push({
          deviations: sweep.deviationsWith([pick]),
          rank: own + pick.rank,
          run: keepsRun ? run : undefined,
        });
      }
    });
  }

  /**
   * @param {Explore.Deviation[]} deviations
   * @param {(run: Explore.Run) => void} observe
   * @returns {Explore.Proposal}
   */
  #proposal(deviations, observe) {
    this.#underWay++;
    return {
      plan: this.#ground.planWith({ deviations }),
      observe: (run) => {
        this.#underWay--;
        observe(run);
        this.#advance();
      },
    };
  }

  /** @param {Explore.Run} run @param {number} rank */
  #open(run, rank) {
    const order = orderOf(run);
    if (this.#orders.has(order) || run.hang || this.#ground.timeouts.wasCrossed(run)) return;
    this.#orders.add(order);
    const sweep = new Sweep(run, this.#ground);
    this.#isTruncated ||= sweep.isSampled;
    this.#sweeps.set(sweep, rank);
  }

  #advance() {
    for (const sweep of this.#sweeps.keys()) {
      if (sweep.left === 0) this.#sweeps.delete(sweep);
    }
    if (this.exhausted || this.#sweeps.size + this.#parents.length + this.#underWay > 0) return;
    const { runs } = this.#ground.settings;
    const isLast = this.#nextParents.length === 0;
    if (!this.#isTruncated && (!isLast || this.completeUpTo === 0)) this.completeUpTo++;
    this.exhausted = isLast && !this.#isTruncated;
    this.#isTruncated ||= this.#nextParents.length > runs;
    this.#parents = this.#nextParents.splice(0).sort((a, b) => b.rank - a.rank).slice(-runs);
  }
}

module.exports = { Systematic };
