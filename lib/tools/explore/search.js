'use strict';

// One program's search: the default schedule, and then the plans that the strategies propose. Each
// run is judged against the default one, test by test.

const { now } = require('../../prelude/clock.js');
const { Refusal, onTheSecond } = require('./flags.js');
const { Ground } = require('./ground.js');
const { orderOf } = require('./journal.js');
const { Mix, chosenNames } = require('./strategies.js');
const { failuresOf, hasFailed } = require('./symptom.js');

const DAY = 86_400e6;

/** @type {Explore.Limits} */
const DEFAULT_RUN_LIMITS = [50_000, DAY, 250_000];
const LARGEST_ROUND = 64;
const MOST_UNREPEATABLE_FAILURES = 5;
/** The default schedule is repeated after the likeliest others, to see if it gives the same run. */
const SCHEDULES_BEFORE_REPEAT = 7;
/** How many schedules must fail a test before a plain run is asked about it. */
const SCHEDULES_BEFORE_PLAIN_RUN = 7;
/** And how many, if that passes, before gyre's model takes the blame. */
const SCHEDULES_BEFORE_BLAME = 100;

/** @typedef {import('./runner.js').Runner} Runner */
/** @typedef {import('./settings.js').Settings} Settings */
/** @typedef {{ stdout: string, exitCode: number, runs: number }} Outcome */
/**
 * @typedef {object} Listener
 * @property {(search: Search) => void} ran
 * @property {(search: Search, schedule: number) => void} failed Before it is shrunk and confirmed.
 * @property {() => void} retracted It could not be confirmed.
 */

/**
 * A program without tests counts as one test.
 * @param {Explore.Symptom} a
 * @param {Explore.Symptom} b
 */
function isSameTest(a, b) {
  return a.signature === b.signature || (a.test === b.test && a.file === b.file);
}

class Search {
  schedules = 0;
  /** @type {Map<string, Outcome>} */
  outcomes = new Map();
  /** @type {Map<string, [what: string, site: string]>} */
  notes = new Map();
  /** Runs that failed only from too much delay, as when a timeout expires. Not outcomes. */
  excused = 0;
  /** @type {Explore.Run[]} */
  unrepeatable = [];
  /** @type {Explore.Failure[]} One for each flaky test. */
  failures = [];
  /** @type {Explore.Symptom[]} What has failed on every schedule. */
  broken = [];
  /** @type {Explore.Symptom[]} The same, but a plain run passes it: the simulation is at fault. */
  misjudged = [];
  reachedDeadline = false;
  /** @type {Explore.Run} */
  baseline;
  /** @type {Explore.Run | undefined} The default schedule's second run, if it was different. */
  unsteady;

  #runner;
  #settings;
  #listener;
  #strategies = chosenNames();
  /** @type {Ground} */
  #ground;
  /** @type {Mix | undefined} */
  #mix;
  /** @type {Explore.Symptom[]} Those of the default run, and of each failure found. */
  #known = [];
  /** @type {Explore.Proposal[]} What is left of this round. */
  #round = [];
  #hasRepeated = false;
  #hasRunPlainly = false;

  /**
   * @param {Runner} runner
   * @param {Settings} settings
   * @param {string | undefined} testFile
   * @param {Listener} listener
   */
  constructor(runner, settings, testFile, listener) {
    this.#runner = runner;
    this.#settings = settings;
    this.#listener = listener;
    this.testFile = testFile;
  }

  /** @returns {Explore.Failure | undefined} The first flaky test, or else the first broken one. */
  get failure() {
    return this.failures[0] ?? (this.broken[0] && { run: this.baseline, symptom: this.broken[0] });
  }

  /** Every candidate with at most this many deviations has been tried. */
  get completeUpTo() {
    return this.#mix?.systematic.completeUpTo ?? 0;
  }

  get exhausted() {
    return this.#mix?.systematic.exhausted ?? false;
  }

  /** Of the single deviations. */
  get coverage() {
    const { tried = 0, left = 0 } = this.#mix?.systematic.first ?? {};
    return { tried, left };
  }

  /** Those that some event could have passed, with a longer delay than is allowed. */
  get sleepsLeftAlone() {
    const sleeps = [...this.#mix?.systematic.first.leftAlone ?? []]
      .map(([{ label, site }, delay]) => (
        { label, site, maxDelayMs: Math.ceil(delay / 1e5) * 100 }))
      .sort((a, b) => a.maxDelayMs - b.maxDelayMs);
    return [...new Map(sleeps.map((sleep) => [`${sleep.label} ${sleep.site}`, sleep])).values()];
  }

  /** After a deadline, another call goes on from where this one stopped. */
  run() {
    if (this.baseline === undefined) this.#runDefault();
    // A run that hangs says little about the rest, and each one like it is a long wait.
    if (this.baseline.hang === undefined) {
      this.#mix ??= new Mix(this.#ground, this.#strategies);
      while (!this.#isOver() && this.#runRound());
    }
    if (!this.baseline.outOfTime && this.failures.length === 0) this.#runPlainly();
  }

  #runDefault() {
    const { seed, epochMs, remotePeers, timeoutMs } = this.#settings;
    /** @type {Explore.Plan} */
    const plan = {
      seed, epochMs: onTheSecond(epochMs), remotePeers, testFile: this.testFile, deviations: [],
      arrivals: [], limits: DEFAULT_RUN_LIMITS, realTimeLimit: timeoutMs * 1000,
    };
    const baseline = this.baseline = this.#runner.run(plan);
    this.#ground = new Ground(baseline, plan, this.#settings, Boolean(this.#runner.service));
    this.broken = failuresOf(baseline);
    this.#known = [...this.broken];
    this.#count(baseline);
  }

  #isOver() {
    const { runs, deadline, goesOn } = this.#settings;
    if (this.schedules >= runs) return true;
    if (this.unrepeatable.length >= MOST_UNREPEATABLE_FAILURES) return true;
    if (this.failures.length > 0 && !goesOn) return true;
    // There are no other tests to search.
    const failsWhole = (/** @type {Explore.Symptom[]} */ list) => list.some(({ test }) => !test);
    if (!goesOn && failsWhole(this.broken) && this.#hasRunPlainly) return true;
    if (failsWhole(this.misjudged) && this.schedules >= SCHEDULES_BEFORE_BLAME) return true;
    this.reachedDeadline = now() >= deadline;
    return this.reachedDeadline;
  }

  /**
   * A round's plans run side by side. Its size follows the search's progress and not the number of
   * cores, so that every machine makes the same runs.
   */
  #proposeRound() {
    const left = this.#settings.runs - this.schedules;
    const size = Math.min(2 + (this.schedules >> 2), LARGEST_ROUND, left);
    const isRepeatDue = !this.#hasRepeated && !this.#ground.failsByDefault &&
      (this.schedules >= SCHEDULES_BEFORE_REPEAT || size === left || this.coverage.left === 0);
    const round = this.#mix.propose(size - Number(isRepeatDue));
    if (isRepeatDue) {
      this.#hasRepeated = true;
      round.push({ plan: this.#ground.planWith({}), observe: (run) => this.#compare(run) });
    }
    return round;
  }

  /** @returns Whether there was anything left to run. */
  #runRound() {
    if (this.#round.length === 0) this.#round = this.#proposeRound();
    const plans = this.#round.map(({ plan }) => plan);
    for (const run of this.#runner.runAll(plans.values())) {
      this.#judge(run);
      this.#round.shift().observe?.(run);
      if (this.schedules >= SCHEDULES_BEFORE_PLAIN_RUN) this.#runPlainly();
      if (this.#isOver()) break;
    }
    return plans.length > 0;
  }

  /** @param {Explore.Run} run Of the default schedule. */
  #compare(run) {
    const { baseline } = this;
    if (orderOf(run) !== orderOf(baseline) || run.stdout !== baseline.stdout) this.unsteady = run;
  }

  #runPlainly() {
    if (this.broken.length === 0 || this.#hasRunPlainly) return;
    this.#hasRunPlainly = true;
    const plain = this.#runner.runPlain?.(this.baseline.plan);
    if (plain === undefined) return;
    this.misjudged = this.broken.filter((symptom) => this.#cures(plain, symptom));
    this.broken = this.broken.filter((symptom) => !this.misjudged.includes(symptom));
  }

  /**
   * Whether a test that fails by default passes. One that something else kept from running has not.
   * @param {Explore.Run} run
   * @param {Explore.Symptom} symptom
   */
  #cures(run, symptom) {
    if (symptom.test === undefined) return !hasFailed(run);
    const usual = failuresOf(this.baseline);
    return failuresOf(run).every((other) => (
      !isSameTest(other, symptom) && usual.some((each) => isSameTest(each, other))));
  }

  /** @param {Explore.Run} run */
  #judge(run) {
    const isNew = (/** @type {Explore.Symptom} */ symptom) => (
      !this.#known.some((known) => known.test === undefined || isSameTest(known, symptom)));
    const goesOn = () => this.failures.length === 0 || this.#settings.goesOn;
    let isExcused = this.#ground.timeouts.wasCrossed(run);
    for (const symptom of failuresOf(run, this.baseline)) {
      if (isExcused || !goesOn() || this.unrepeatable.includes(run)) break;
      if (isNew(symptom)) isExcused = !this.#investigate(run, symptom);
    }
    for (const symptom of [...this.broken, ...this.misjudged]) {
      if (!isExcused && goesOn() && this.#cures(run, symptom)) this.#investigateCure(run, symptom);
    }
    if (isExcused) this.excused++;
    if (isExcused || (run.outOfTime && this.unrepeatable.includes(run))) this.schedules++;
    else this.#count(run);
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

  /** @param {Explore.Symptom} symptom */
  #showing({ signature }) {
    return (/** @type {Explore.Run} */ run) =>
      failuresOf(run, this.baseline).some((other) => other.signature === signature);
  }

  /** @param {Explore.Run} run @param {(run: Explore.Run) => boolean} hasOutcome */
  #shrinker(run, hasOutcome) {
    const { Shrinker } = require('./shrink.js');
    return new Shrinker(this.#runner, this.#ground, run, hasOutcome);
  }

  /** @param {Shrinker} shrinker @param {Explore.Shrunk['chance']} needs */
  #confirm(shrinker, { seed, date }) {
    // What --seed fixed stays fixed.
    const isGiven = this.#settings.seed !== 0;
    const pins = { seed: seed !== undefined || isGiven, date: date !== undefined || isGiven };
    return shrinker.confirm(pins, onTheSecond(Date.now()));
  }

  /**
   * @param {Explore.Run} failing
   * @param {Explore.Symptom} first
   * @returns False if it takes more delay than is allowed.
   */
  #investigate(failing, first) {
    const shrinker = this.#shrinker(failing, this.#showing(first));
    if (!shrinker.reduce(first)) {
      this.#ground.packLess(failing);
      return false;
    }
    this.#listener.failed(this, this.schedules + 1);
    // It stands as it is if the user stops the search now.
    this.failures.push({ ...shrinker.reduced, symptom: first });
    const shrunk = shrinker.refine();
    const run = this.#confirm(shrinker, shrunk.chance);
    this.failures.pop();
    if (run === undefined) {
      this.unrepeatable.push(failing);
      this.#listener.retracted();
      return true;
    }
    if (run.deviations.length === 0 && !shrunk.chance.seed && !shrunk.chance.date) {
      const { describeSymptom } = require('./explain.js');
      throw new Refusal([
        'cannot explore: the default schedule passed at first, and now fails.',
        ...describeSymptom(run, this.baseline),
        'Runs must not depend on what earlier ones leave behind. Keep such files in os.tmpdir().',
      ].join('\n'));
    }
    const symptoms = failuresOf(run, this.baseline);
    const symptom = symptoms.find(({ signature }) => signature === first.signature);
    this.#known.push(...symptoms);
    this.failures.push({ ...shrunk, run, symptom });
    return true;
  }

  /**
   * A test that fails by default and passes otherwise is flaky too. It is the pass that is shrunk.
   * @param {Explore.Run} passing
   * @param {Explore.Symptom} symptom
   */
  #investigateCure(passing, symptom) {
    const shrinker = this.#shrinker(passing, (run) => this.#cures(run, symptom));
    if (!shrinker.reduce()) return;
    const { run: neighbour, chance, pair } = shrinker.refine();
    // If the default schedule itself now passes, the cause is beyond any schedule.
    const hasCause = neighbour.deviations.length > 0 || chance.seed || chance.date;
    const run = hasCause
      ? this.#confirm(this.#shrinker(this.baseline, this.#showing(symptom)), chance)
      : undefined;
    this.broken = this.broken.filter((other) => other !== symptom);
    this.misjudged = this.misjudged.filter((other) => other !== symptom);
    this.#listener.failed(this, 1);
    if (run === undefined) {
      this.unrepeatable.push(this.baseline);
      this.#listener.retracted();
      return;
    }
    const reversed = pair && { early: pair.late, late: pair.early };
    this.failures.push({ run, neighbour, symptom, chance, pair: reversed, isByDefault: true });
  }
}

/** @typedef {import('./shrink.js').Shrinker} Shrinker */

module.exports = { Search };
