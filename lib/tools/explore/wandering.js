'use strict';

// Random schedules: each point of the run may deviate, so they reach what no candidate foresaw.

/** How many points of a schedule deviate, on average. */
const DEVIATIONS = [2, 3, 5, 8];
/** What the delays of one may add up to: see src/explore/director.h. */
const MOST_DELAY = 50_000;

/** @implements {Explore.Strategy} */
class Wandering {
  #ground;
  #count = 0;

  /** @param {Explore.Ground} ground */
  constructor(ground) {
    this.#ground = ground;
  }

  propose() {
    const ground = this.#ground;
    if (ground.timeouts.longest < MOST_DELAY) return undefined;
    const deviations = DEVIATIONS[this.#count++ % DEVIATIONS.length];
    const rate = Math.min(0.5, deviations / ground.baseline.points.length);
    const seed = ground.freshSeed();
    return { plan: ground.planWith({ wander: { seed, rate }, ...ground.reseeding() }) };
  }
}

module.exports = { Wandering };
