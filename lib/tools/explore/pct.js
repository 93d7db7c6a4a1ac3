'use strict';

// Probabilistic concurrency testing (Burckhardt and others, 2010), with delays for priorities. The
// default order is the first priority of each chain of events. At a few points, drawn evenly, the
// chain that is there drops below all the others: it waits until they have nothing left to do. A
// race that needs d such changes among k points is met once in about k^d runs, however the points
// would rank. Each stretch draws its own.

const { Options } = require('./candidates.js');
const { Pack, address } = require('./pack.js');
const { letsOthersPass } = require('./points.js');

const DEPTHS = [2, 3, 1];

/** @implements {Explore.Strategy} */
class Pct {
  #ground;
  #count = 0;
  /** @type {{ point: Explore.Point, delay: number }[][] | undefined} */
  #stretches;

  /** @param {Explore.Ground} ground */
  constructor(ground) {
    this.#ground = ground;
  }

  #listChanges() {
    const { baseline, timeouts } = this.#ground;
    const options = new Options(baseline, timeouts);
    const changes = baseline.points.filter(letsOthersPass).flatMap((point) => {
      const [best] = options.at(point).sort((a, b) => a.rank - b.rank);
      return best ? [{ point, delay: best.delay }] : [];
    });
    return [...Map.groupBy(changes, ({ point }) => options.stretches.at(point.next)).values()];
  }

  propose() {
    const ground = this.#ground;
    this.#stretches ??= this.#listChanges();
    if (this.#stretches.length === 0) return undefined;
    const depth = DEPTHS[this.#count++ % DEPTHS.length];
    const pack = new Pack(ground.baseline, ground.timeouts, ground.mostPackedDelay);
    // Timeouts may leave no room for them all, so no stretch is always first.
    const turn = ground.draw(this.#stretches.length);
    const picks = [...this.#stretches.slice(turn), ...this.#stretches.slice(0, turn)]
      .flatMap((changes) => {
        const drawn = Array.from({ length: depth }, () => changes[ground.draw(changes.length)]);
        // Chains that have dropped go on in an order that is drawn too.
        return [...new Set(drawn)].map(({ point, delay }) => (
          { point, delay: delay * (1 + ground.draw(depth)) }));
      })
      .filter(({ point, delay }) => delay <= ground.timeouts.longest && pack.add(point, delay, []));
    return { plan: ground.planWith({ deviations: address(picks), ...ground.reseeding() }) };
  }
}

module.exports = { Pct };
