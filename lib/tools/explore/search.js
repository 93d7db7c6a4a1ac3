'use strict';

// One program's search: the default schedule, then every single deviation from it, then every
// deviation from each new order that those gave, and so on. Random schedules use up what is left.

const { candidatesAfter } = require('./candidates.js');
const { Refusal } = require('./flags.js');
const { orderOf } = require('./journal.js');
const { hasFailed } = require('./symptom.js');
const { Timeouts } = require('./timeouts.js');

const SECOND = 1e6;
const DAY = 86_400 * SECOND;

/** @type {Explore.Limits} */
const DEFAULT_RUN_LIMITS = [50_000, DAY, 250_000];
/** Unless the user asked for a number of runs. */
const MOST_RANDOM_RUNS = 100;
/** How many points of a random schedule deviate, on average. */
const RANDOM_DEVIATIONS = [2, 3, 5, 8];
/** What the delays of one may add up to: see src/explore/director.h. */
const MOST_RANDOM_DELAY = 50_000;
const MOST_UNREPEATABLE_FAILURES = 5;

/** @typedef {import('./runner.js').Runner} Runner */
/** @typedef {import('./settings.js').Settings} Settings */
/** @typedef {{ stdout: string, exitCode: number, runs: number }} Outcome */
/**
 * @typedef {object} Listener
 * @property {(search: Search) => void} ran
 * @property {(search: Search) => void} failed Before the failure is shrunk and confirmed.
 * @property {() => void} retracted It could not be confirmed.
 */

class Search {
  schedules = 0;
  /** Every candidate with at most this many deviations has been run. */
  completeUpTo = 0;
  exhausted = false;
  /** @type {Map<string, Outcome>} */
  outcomes = new Map();
  /** @type {Map<string, [what: string, site: string]>} */
  notes = new Map();
  /** Runs in which the delays made a generous timeout expire. They are not outcomes. */
  excused = 0;
  /** @type {Explore.Run[]} */
  unrepeatable = [];
  /** @type {Explore.Failure | undefined} */
  failure;
  /** @type {Explore.Run} */
  baseline;
  /** @type {Explore.Run | undefined} The default schedule's second run, if it was different. */
  unsteady;

  #runner;
  #settings;
  #listener;
  /** @type {Explore.Plan} */
  #plan;
  /** @type {Timeouts} */
  #timeouts;
  /** @type {Set<string>} */
  #orders = new Set();

  /**
   * @param {Runner} runner
   * @param {Settings} settings
   * @param {string | undefined} testFile
   * @param {Listener} listener
   */
  constructor(runner, settings, testFile, listener) {
    const { seed, epochMs, remotePeers, timeoutMs } = settings;
    this.#runner = runner;
    this.#settings = settings;
    this.#listener = listener;
    this.testFile = testFile;
    this.#plan = {
      seed, epochMs, remotePeers, testFile, deviations: [], arrivals: [],
      limits: DEFAULT_RUN_LIMITS, realTimeLimit: timeoutMs * 1000,
    };
  }

  run() {
    this.#runDefault();
    if (!this.#isOver()) this.#runSystematically();
    if (!this.#isOver()) this.#runAtRandom();
  }

  #left() {
    return this.#settings.runs - this.schedules;
  }

  #isOver() {
    if (this.#left() <= 0 || this.unrepeatable.length >= MOST_UNREPEATABLE_FAILURES) return true;
    const goesOn = this.#settings.goesOn && this.baseline.hang === undefined;
    return this.failure !== undefined && !goesOn;
  }

  #runDefault() {
    const baseline = this.baseline = this.#runner.run(this.#plan);
    const { events: { length: events }, endTime, realTimeMs, arrivals } = baseline;
    const { maxDelay, timeoutMs } = this.#settings;
    this.#timeouts = new Timeouts(baseline, this.#settings);
    this.#orders.add(orderOf(baseline));
    this.#count(baseline);
    if (hasFailed(baseline)) this.failure = { run: baseline, needs: new Map() };
    const manyEvents = 2 * events + 2000;
    // A loop that spins on setImmediate makes an event for every 10 microseconds of delay.
    const mostEvents = 5 * manyEvents + maxDelay / 2;
    this.#plan = {
      ...this.#plan,
      arrivals,
      limits: [manyEvents, 2 * endTime + maxDelay + 120 * SECOND, mostEvents],
      realTimeLimit:
        1000 * Math.ceil(Math.max(timeoutMs / 15, 10 * realTimeMs) + (2 * maxDelay) / 1000),
    };
  }

  #runSystematically() {
    const { index, count } = this.#settings.shard;
    const first = candidatesAfter(this.baseline, 0, this.#timeouts, this.#settings.runs * count);
    // By key and not by position, as machines may record a child's output differently.
    const isOurs = (/** @type {Explore.Candidate} */ { deviations: [{ point }], rank }) =>
      (point + rank) % count === index;
    let { truncated } = first;
    // The default schedule is repeated early on, to see whether it gives the same run.
    let candidates = [{ deviations: [], rank: 2 }, ...first.candidates.filter(isOurs)];
    for (let depth = 1; candidates.length > 0; depth++) {
      truncated ||= candidates.length > this.#left();
      const parents = this.#runLevel(this.#best(candidates));
      if (parents === undefined) return;
      if (!truncated) this.completeUpTo = depth;
      if (this.#isOver()) return;
      candidates = [];
      for (const { run, rank } of parents) {
        const more = candidatesAfter(run, rank, this.#timeouts, this.#left() / parents.length);
        candidates = candidates.concat(more.candidates);
        truncated ||= more.truncated || candidates.length > this.#left();
        if (candidates.length > 2 * this.#left()) candidates = this.#best(candidates);
      }
    }
    this.exhausted = !truncated;
  }

  /** @param {Explore.Candidate[]} candidates As many as there are runs left. */
  #best(candidates) {
    return candidates.sort((a, b) => a.rank - b.rank).slice(0, this.#left());
  }

  /**
   * @param {Explore.Candidate[]} candidates
   * @returns The runs that gave a new order, or nothing if the search ended part of the way.
   */
  #runLevel(candidates) {
    const isLast = candidates.length === this.#left();
    const parents = [];
    let done = 0;
    const plans = candidates.values().map(({ deviations }) => ({ ...this.#plan, deviations }));
    for (const run of this.#runner.runAll(plans)) {
      const { rank } = candidates[done++];
      if (run.plan.deviations.length === 0) this.#compareWithBaseline(run);
      const order = orderOf(run);
      if (this.#judge(run) && !isLast && !this.#orders.has(order)) parents.push({ run, rank });
      this.#orders.add(order);
      if (this.#isOver() && done < candidates.length) return undefined;
    }
    return parents;
  }

  /** @param {Explore.Run} run */
  #compareWithBaseline(run) {
    const { baseline } = this;
    if (orderOf(run) !== orderOf(baseline) || run.stdout !== baseline.stdout) this.unsteady = run;
  }

  #runAtRandom() {
    const { usesAllRuns, maxDelay } = this.#settings;
    if (maxDelay < MOST_RANDOM_DELAY) return;
    const count = usesAllRuns ? this.#left() : Math.min(this.#left(), MOST_RANDOM_RUNS);
    for (const run of this.#runner.runAll(this.#randomPlans(count))) {
      this.#judge(run);
      if (this.#isOver()) return;
    }
  }

  /** @param {number} count */
  * #randomPlans(count) {
    const { seed, shard } = this.#settings;
    for (let i = 0; i < count; i++) {
      const deviations = RANDOM_DEVIATIONS[i % RANDOM_DEVIATIONS.length];
      const wander = {
        seed: (seed % 2 ** 20) * 2 ** 32 + i * shard.count + shard.index,
        rate: Math.min(0.5, deviations / this.baseline.points.length),
      };
      yield { ...this.#plan, wander };
    }
  }

  /** @param {Explore.Run} run Returns whether it is worth deviating from. */
  #judge(run) {
    if (this.#timeouts.wasCrossed(run)) {
      this.excused++;
      this.schedules++;
      return false;
    }
    if (hasFailed(run) && this.failure === undefined) this.#investigate(run);
    if (run.outOfTime && this.unrepeatable.includes(run)) this.schedules++;
    else this.#count(run);
    return run.hang === undefined;
  }

  /** @param {Explore.Run} run */
  #count(run) {
    const { stdout, exitCode } = run;
    const name = `${exitCode} ${stdout}`;
    if (!this.outcomes.has(name)) this.outcomes.set(name, { stdout, exitCode, runs: 0 });
    this.outcomes.get(name).runs++;
    for (const note of run.notes) this.notes.set(note.join(), note);
    this.schedules++;
    this.#listener.ran(this);
  }

  /** @param {Explore.Run} run */
  #investigate(run) {
    this.#listener.failed(this);
    const { Shrinker } = require('./shrink.js');
    const failure = new Shrinker(this.#runner, this.baseline, this.#timeouts, run).shrink();
    if (failure === undefined) {
      this.unrepeatable.push(run);
      this.#listener.retracted();
    } else if (failure.run.deviations.length > 0) {
      this.failure = failure;
    } else {
      const { describeSymptom } = require('./explain.js');
      throw new Refusal([
        'cannot explore: the default schedule passed at first, and now fails.',
        ...describeSymptom(failure.run, this.baseline),
        'Runs must not depend on what earlier ones leave behind. Keep such files in os.tmpdir().',
      ].join('\n'));
    }
  }
}

module.exports = { Search };
