'use strict';

// Reduces a schedule to the fewest deviations, as late and as short as can be, that still give its
// outcome. A run may take seconds, so each step tries its likeliest answer first.

const { firstTrue, middleOf } = require('./bisect.js');
const { Options } = require('./candidates.js');
const { eventsDuring, isMachinery } = require('./causality.js');
const { shrinkChance } = require('./chance.js');
const { conflicts } = require('./journal.js');
const { findPair } = require('./pair.js');
const { KINDS, classifier, heldEvent, holdsEffect, letsOthersPass, offspringOf } =
  require('./points.js');
const { delayBetween } = require('./timeouts.js');

/** How much likelier a guess is for each reason that speaks for it. */
const LIKELY = 16;
/** Lines of one file that are this close are likely to be in one test. */
const NEARBY_LINES = 10;
const MOST_LATER_STEPS = 64;
/** After this many runs, an outcome that still needs too much delay is given up. */
const MOST_RUNS_OVER_LIMIT = 40;

/** @param {Explore.Run} run */
function deviationsOf(run) {
  return run.deviations.map(({ key, delay }) => ({ point: key, delay }));
}

/** @param {number} delay A round figure, with room for a few more clock readings. */
function withMargin(delay) {
  const step = Math.max(50, 10 ** (Math.floor(Math.log10(delay)) - 2) * 5);
  return Math.ceil((delay + 25) / step) * step;
}

/** @param {string | undefined} a @param {string | undefined} b */
function isNearby(a = '', b = '') {
  const [first, second] = [a, b].map((site) => /([^/]+):(\d+)$/.exec(site));
  return first !== null && first[1] === second?.[1] &&
    Math.abs(+first[2] - +second[2]) <= NEARBY_LINES;
}

/** @implements {Explore.Trial} */
class Shrinker {
  /** The simplest run so far that has the outcome. */
  best;

  #runner;
  #ground;
  #hasOutcome;
  /** @type {Map<string, Explore.Run>} */
  #tried = new Map();
  #defaultKeys;
  /** @type {Explore.Shrunk['chance']} */
  #chance = {};

  /**
   * @param {import('./runner.js').Runner} runner
   * @param {Explore.Ground} ground
   * @param {Explore.Run} run
   * @param {(run: Explore.Run) => boolean} hasOutcome
   */
  constructor(runner, ground, run, hasOutcome) {
    this.#runner = runner;
    this.#ground = ground;
    this.best = run;
    this.#hasOutcome = hasOutcome;
    this.#defaultKeys = new Set(ground.baseline.points.map(({ key }) => key));
    // Where runs share files, an earlier one may have left the cause behind.
    if (runner.sharing === undefined) {
      this.#tried.set(this.#nameOf(ground.planWith({})), ground.baseline);
    }
    if (!run.plan.wander) this.#tried.set(this.#nameOf(run.plan), run);
  }

  /**
   * Drops all that the outcome does not need.
   * @param {Explore.Symptom} [symptom] Tells which deviations to suspect.
   * @returns Whether the rest is within the delay that is allowed.
   */
  reduce(symptom) {
    this.#chance = shrinkChance(this, this.#ground);
    this.#narrow(symptom);
    this.#dropDeviations();
    if (this.#isOverLimit() && this.#tried.size < MOST_RUNS_OVER_LIMIT) {
      for (const { key } of this.best.deviations) this.#shorten(key);
    }
    return !this.#isOverLimit();
  }

  /** @returns {Explore.Shrunk} What is known before `refine`. */
  get reduced() {
    return { run: this.best, neighbour: this.#ground.baseline, chance: this.#chance };
  }

  /** @returns {Explore.Shrunk} */
  refine() {
    this.#slide();
    let neighbour = this.#ground.baseline;
    for (const { key } of this.best.deviations) neighbour = this.#shorten(key) ?? neighbour;
    return { run: this.best, neighbour, chance: this.#chance, pair: findPair(this, neighbour) };
  }

  /**
   * Repeats the best run as --replay would, with round delays if they will do.
   * @param {{ seed: boolean, date: boolean }} pins What the schedule is known to need.
   * @param {number} epochMs The date of a replay that is given none.
   */
  confirm(pins, epochMs) {
    const exact = this.best;
    const deviations = exact.deviations.map(({ key, kind, delay }) => (
      { point: key, delay: KINDS[kind].acts === 'switch' ? delay : withMargin(delay) }));
    const unpinned = { pins, ...(!pins.date && { epochMs }) };
    const loose = { ...unpinned, deviations };
    const strict = { deviations: deviationsOf(exact) };
    // A run that hangs in real time is a long wait. Other processes must be recorded first.
    const hasRoom = !exact.outOfTime && (exact.arrivals.length === 0 || this.vary(loose));
    return (hasRoom && this.#replay(this.best, loose)) ||
      (!exact.outOfTime && !pins.date && this.#replay(exact, { ...unpinned, ...strict })) ||
      this.#replay(exact, { ...strict, pins: { ...pins, date: true } });
  }

  /** @param {Explore.Run} run @param {Partial<Explore.Plan>} changes */
  #replay({ plan: { seed, epochMs }, arrivals, inputTimes }, changes) {
    const plan =
      this.#ground.planWith({ seed, epochMs, arrivals, inputTimes, isReplay: true, ...changes });
    // A hang by the real clock gets twice as long to prove that it was not just a slow machine.
    const again = this.#runner.run({ ...plan, realTimeLimit: 2 * plan.realTimeLimit });
    return this.hasOutcome(again) ? again : undefined;
  }

  /** @param {Explore.Plan} plan */
  #nameOf({ seed, epochMs, deviations }) {
    return JSON.stringify([this.#ground.choosesChance && [seed, epochMs], deviations]);
  }

  /** @param {Partial<Explore.Plan>} changes To the best run's plan. No plan is run twice. */
  run(changes) {
    const { seed, epochMs, turn } = this.best.plan;
    const plan = this.#ground.planWith(
      { seed, epochMs, turn, deviations: deviationsOf(this.best), ...changes });
    const name = this.#nameOf(plan);
    if (!this.#tried.has(name)) this.#tried.set(name, this.#runner.run(plan));
    return this.#tried.get(name);
  }

  /** @param {Explore.Run} run */
  hasOutcome(run) {
    return this.#hasOutcome(run) && !this.#ground.timeouts.wasCrossed(run);
  }

  /** @param {Partial<Explore.Plan>} changes Kept if the outcome stays the same. */
  vary(changes) {
    const run = this.run(changes);
    if (!this.hasOutcome(run)) return false;
    this.best = run;
    return true;
  }

  #isOverLimit() {
    return delayBetween(this.best) > this.#ground.timeouts.longest;
  }

  /**
   * Some of a run's deviations. After one that is left out, a key holds only if the default run has
   * it too.
   * @param {Explore.Run} run
   * @param {Explore.Point[]} kept
   */
  #only(run, kept) {
    return kept.toSorted((a, b) => a.position - b.position).map((point, index) => {
      const holds = point === run.deviations[index] ||
        (index === 0 && this.#defaultKeys.has(point.key));
      return { point: holds ? point.key : point.alias, delay: point.delay };
    });
  }

  /**
   * Looks for one deviation that does it alone, as one usually does.
   * @param {Explore.Symptom} [symptom]
   */
  #narrow(symptom) {
    const run = this.best;
    const classOf = classifier(run);
    const classes = Map.groupBy(run.deviations, classOf);
    const weights = new Map(run.deviations.map((point, index, all) => {
      const sites = [run.tasks.get(point.subject), ...eventsDuring(run, point).slice(0, LIKELY)];
      const isNear = sites.some((source) => isNearby(source?.site, symptom?.site));
      // A line that has done no harm in many other places is less suspect.
      const repeats = classes.get(classOf(point)).length;
      // What keeps one event back is the commonest cause.
      const isHold = KINDS[point.kind].acts === 'hold';
      const weight = (isNear ? LIKELY : 1) * (isHold ? 2 : 1) / repeats;
      // A program without tests stops soon after the cause.
      const isRecent = symptom !== undefined && symptom.test === undefined;
      return [point, isRecent ? weight + LIKELY / (all.length - index) ** 2 : weight];
    }));
    let suspects = run.deviations.toSorted((a, b) => weights.get(b) - weights.get(a));
    const attempt = (/** @type {Explore.Point[]} */ kept) =>
      this.vary({ deviations: this.#only(run, kept) });
    while (suspects.length > 1) {
      const likelier = suspects.slice(0, middleOf(suspects.map((point) => weights.get(point))));
      suspects = attempt(likelier) ? likelier : suspects.slice(likelier.length);
    }
    if (this.best.deviations.length > 1) attempt(suspects);
  }

  /** Tries without halves, then quarters, and so on down to each one alone. */
  #dropDeviations() {
    for (let size = Math.ceil(this.best.deviations.length / 2); size > 0; size >>= 1) {
      for (let at = 0; at < this.best.deviations.length;) {
        if (this.#isOverLimit() && this.#tried.size >= MOST_RUNS_OVER_LIMIT) return;
        const { best } = this;
        const deviations = this.#only(best, best.deviations.toSpliced(at, size));
        this.vary({ deviations });
        if (this.best.deviations.length >= best.deviations.length) at += size;
      }
    }
  }

  /**
   * Holding one step back holds back all that follows from it. This moves the last deviation to the
   * latest of those steps that does as well, which is the one whose place matters.
   */
  #slide() {
    const point = this.best.deviations.at(-1);
    if (point === undefined || !letsOthersPass(point)) return;
    const others = deviationsOf(this.best).slice(0, -1);
    const without = this.run({ deviations: others });
    const start = without.points.find(({ key }) => key === point.key);
    if (start === undefined) return;
    const offspring = offspringOf(without, start);
    // A step that comes just before the delay ends is carried as far again.
    const window = eventsDuring(without, start, 2 * point.delay);
    const rivals = [...window.filter((event) => !offspring.takes(event)),
      ...eventsDuring(this.best, point)].filter(({ paths }) => paths);
    const hasRival = (/** @type {Explore.Point} */ step) => {
      const held = heldEvent(without, step);
      return held !== undefined &&
        rivals.some((rival) => rival.task.key !== held.task.key && conflicts(held, rival));
    };
    const isStep = (/** @type {Explore.Point} */ step) => {
      const task = without.tasks.get(step.subject);
      const follows = step.position > start.position && step.time < start.time + point.delay &&
        task !== undefined && offspring.hasTask(task) && !isMachinery(task);
      // Only a rival can tell a late effect from a late report of it.
      const onFile = step.kind === 'effect' || step.kind === 'preempt';
      return follows && (onFile ? hasRival(step) : ['completion', 'arrival'].includes(step.kind));
    };
    const steps = without.points.filter(isStep).slice(0, MOST_LATER_STEPS);
    const weights = [start, ...steps].map((step) => (
      holdsEffect(step) && hasRival(step) ? LIKELY : 1));
    weights[0] += weights.length / 2;
    firstTrue(steps, ({ key }) => (
      !this.vary({ deviations: [...others, { point: key, delay: point.delay }] })), weights);
  }

  /**
   * Bisects the delays that carry this event past another.
   * @param {number} key
   * @returns {Explore.Run | undefined} The run with the longest delay that is not enough.
   */
  #shorten(key) {
    const deviations = deviationsOf(this.best);
    const index = deviations.findIndex(({ point }) => point === key);
    if (index === -1) return undefined;
    const point = this.best.deviations[index];
    const others = this.#only(this.best, this.best.deviations.toSpliced(index, 1));
    let neighbour = this.run({ deviations: others });
    const weights = this.#shorterDelays(point, neighbour);
    const delays = [...weights.keys()].filter((delay) => delay < point.delay).sort((a, b) => a - b);
    firstTrue(delays, (delay) => {
      const changes = { deviations: deviations.with(index, { point: key, delay }) };
      if (this.vary(changes)) return true;
      if (this.run(changes).exitCode === neighbour.exitCode) neighbour = this.run(changes);
      return false;
    }, [...delays, point.delay].map((delay) => weights.get(delay) ?? 1));
    return neighbour;
  }

  /**
   * @param {Explore.Point} point In the best run.
   * @param {Explore.Run} without
   * @returns {Map<number, number>} How likely each is to be the least that will do.
   */
  #shorterDelays(point, without) {
    const twin = without.points.find(({ key }) => key === point.key);
    const options = twin ? new Options(without, this.#ground.timeouts).at(twin) : [];
    const weights = new Map(
      options.filter(({ passesEvents }) => !passesEvents).map(({ delay }) => [delay, 1]));
    if (!letsOthersPass(point)) return weights;
    const held = twin && heldEvent(without, twin);
    const passed = eventsDuring(this.best, point);
    for (const event of passed) {
      const isLikely = (held && conflicts(held, event)) || event.task.duration > 0 ||
        event === this.best.events.at(-1);
      // However many the others are, they are together less likely than one of those.
      const weight = isLikely ? LIKELY : Math.min(1, LIKELY / 4 / passed.length);
      const delay = event.time + 1 - point.time;
      weights.set(delay, Math.max(weights.get(delay) ?? 0, weight));
    }
    return weights;
  }
}

module.exports = { Shrinker };
