'use strict';

// What every strategy starts from: the default run, and how to make a plan that differs from it.

const { hasFailed } = require('./symptom.js');
const { Timeouts } = require('./timeouts.js');

const SECOND = 1e6;
/** In all the stretches of one run together. Virtual time is free unless the program spins. */
const MOST_PACKED_DELAY = 600 * SECOND;
/** What the delays of a random schedule may add up to: see src/explore/director.h. */
const MOST_RANDOM_DELAY = 50_000;

class Ground {
  #plan;
  #seeds = 0;
  #state;

  /**
   * @param {Explore.Run} baseline
   * @param {Explore.Plan} plan The one that gave it.
   * @param {import('./settings.js').Settings} settings
   * @param {boolean} usesService Whether runs talk to a server that outlives them.
   */
  constructor(baseline, plan, settings, usesService) {
    this.baseline = baseline;
    this.settings = settings;
    this.timeouts = new Timeouts(baseline, settings);
    this.failsByDefault = hasFailed(baseline);
    /** Beside a service, the runner gives each run a seed and a date of its own. */
    this.choosesChance = !baseline.plan.isFresh;
    /** Whether something outside keeps real time, and knows the real date. */
    this.hasOutside = usesService || baseline.arrivals.length > 0;
    this.mostPackedDelay = this.hasOutside ? this.timeouts.longest : MOST_PACKED_DELAY;
    this.#plan = { ...plan, arrivals: baseline.arrivals };
    this.#state = (settings.seed * settings.shard.count + settings.shard.index) >>> 0;
  }

  /**
   * The default plan with these changes, and with limits that leave room for its delays.
   * @param {Partial<Explore.Plan>} changes
   * @returns {Explore.Plan}
   */
  planWith(changes) {
    const { events, endTime, realTimeMs } = this.baseline;
    const plan = { ...this.#plan, ...changes };
    const delay = plan.deviations.reduce((sum, each) => sum + each.delay, MOST_RANDOM_DELAY);
    const bounded = Math.min(delay, 2 * this.timeouts.longest);
    const manyEvents = 2 * events.length + 2000;
    // A loop that spins on setImmediate makes an event for every 10 microseconds of delay.
    const mostEvents = 5 * manyEvents + Math.ceil(bounded / 2);
    plan.limits = [manyEvents, 2 * (endTime + delay) + 120 * SECOND, mostEvents];
    const patienceMs = Math.max(this.settings.timeoutMs / 15, 10 * realTimeMs);
    plan.realTimeLimit = 1000 * Math.ceil(patienceMs + (2 * bounded) / 1000 + 500);
    return plan;
  }

  /** @param {Explore.Run} run Its delays together did harm that none of them does alone. */
  packLess(run) {
    const delay = run.deviations.reduce((sum, each) => sum + each.delay, 0);
    this.mostPackedDelay = Math.min(this.mostPackedDelay, delay / 4);
  }

  /** One that no other run of this search or of its other shards has. */
  freshSeed() {
    const { seed, shard } = this.settings;
    return (seed % 2 ** 20) * 2 ** 32 + ++this.#seeds * shard.count + shard.index;
  }

  /** Other random numbers cost no run of their own, so any plan that can take them does. */
  reseeding() {
    return this.choosesChance && this.baseline.draws ? { seed: this.freshSeed() } : {};
  }

  /** @param {number} count A whole number below it. The same search draws the same ones. */
  draw(count) {
    this.#state = (Math.imul(this.#state, 1_664_525) + 1_013_904_223) >>> 0;
    const mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x2c1b3c6d) >>> 0;
    return Math.floor((mixed / 2 ** 32) * count);
  }
}

module.exports = { Ground };
