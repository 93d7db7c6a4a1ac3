'use strict';

// The ways of choosing runs, and how they take turns. docs/searching.md has the measurements behind
// their shares.

const { option } = require('../../base/options.js');
const { Chance } = require('./chance.js');
const { Refusal } = require('./flags.js');
const { Pct } = require('./pct.js');
const { Systematic } = require('./systematic.js');
const { Wandering } = require('./wandering.js');

/** The shares of the runs, until every single deviation is tried and from then on. */
const SHARES = {
  systematic: [12, 2],
  chance: [3, 1],
  pct: [1, 1],
  random: [1, 1],
};
/** For each strategy that could go on for ever, unless the user asked for a number of runs. */
const ENOUGH_RUNS = 50;

/** @typedef {keyof typeof SHARES} Name */
/** @typedef {{ name: Name, strategy: Explore.Strategy, credit: number, runs: number }} Seat */

function chosenNames() {
  const all = /** @type {Name[]} */ (Object.keys(SHARES));
  const names = option('--explore-strategy')?.split(',') ?? all;
  const unknown = names.find((/** @type {Name} */ name) => !all.includes(name));
  if (unknown !== undefined) {
    throw new Refusal(`--explore-strategy takes any of ${all.join(',')}, not '${unknown}'`);
  }
  return all.filter((name) => names.includes(name));
}

class Mix {
  #ground;
  /** @type {Seat[]} */
  #seats;

  /**
   * @param {Explore.Ground} ground
   * @param {Name[]} names
   */
  constructor(ground, names) {
    this.#ground = ground;
    this.systematic = new Systematic(ground);
    const strategies = {
      systematic: this.systematic,
      chance: new Chance(ground),
      pct: new Pct(ground),
      random: new Wandering(ground),
    };
    this.#seats = names.map((name) => ({ name, strategy: strategies[name], credit: 0, runs: 0 }));
  }

  /** @param {Seat} seat */
  #shareOf({ name }) {
    // A failure by default is as likely to come from the seed or the date as from the order.
    if (name === 'chance' && this.#ground.failsByDefault) name = 'systematic';
    return SHARES[name][this.systematic.first.left > 0 ? 0 : 1];
  }

  /** @param {Seat} seat */
  #hasHadEnough({ name, runs }) {
    return (name === 'pct' || name === 'random') && runs >= ENOUGH_RUNS &&
      !this.#ground.settings.usesAllRuns && this.#seats.length > 1 && this.systematic.exhausted;
  }

  /**
   * Plans that can run side by side. Fewer than asked for if the strategy whose turn it is must
   * first see how the others end, and none if all have finished.
   * @param {number} size
   */
  propose(size) {
    /** @type {Explore.Proposal[]} */
    const round = [];
    let seats = this.#seats.filter((seat) => !this.#hasHadEnough(seat));
    while (round.length < size && seats.length > 0) {
      const due = (/** @type {Seat} */ seat) => seat.credit + this.#shareOf(seat);
      const seat = seats.reduce((best, each) => (due(each) > due(best) ? each : best));
      const proposal = seat.strategy.propose();
      if (proposal === undefined) {
        if (seat.name === 'systematic' && round.some(({ observe }) => observe)) break;
        seats = seats.filter((each) => each !== seat);
        continue;
      }
      const total = seats.reduce((sum, each) => sum + this.#shareOf(each), 0);
      for (const each of seats) each.credit = due(each);
      seat.credit -= total;
      seat.runs++;
      round.push(proposal);
    }
    return round;
  }
}

module.exports = { Mix, chosenNames };
