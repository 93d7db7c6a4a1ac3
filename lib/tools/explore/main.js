'use strict';

// `gyre --explore`: shares the time among the programs' searches, tells the user, and ends the
// process. What only the end needs is loaded then, so that the first run starts sooner.

const { now } = require('../../prelude/clock.js');
const { exitNow } = require('../../prelude/exit.js');
const { Display } = require('./display.js');
const { Refusal } = require('./flags.js');
const { annotate } = require('./github.js');
const { Interruption, Runner } = require('./runner.js');
const { Search } = require('./search.js');
const { readSettings } = require('./settings.js');

/** @typedef {import('./settings.js').Settings} Settings */

/** One program, from before its search until what came of it has been told. */
class Job {
  /** @type {Explore.Searched['ended']} */
  ended = 'unstarted';
  /** @type {string | undefined} */
  refusal;
  /** @type {Explore.Finding[] | undefined} */
  findings;
  #ms = 0;
  #settings;
  #display;

  /**
   * @param {Runner} runner
   * @param {Settings} settings
   * @param {string | undefined} testFile
   * @param {Display} display
   */
  constructor(runner, settings, testFile, display) {
    this.#settings = { ...settings };
    this.#display = display;
    this.search = new Search(runner, this.#settings, testFile, display);
  }

  get wantsTime() {
    return this.ended === 'unstarted' || this.ended === 'time';
  }

  /** @param {number} ms */
  work(ms) {
    const { search } = this;
    const start = now();
    this.#settings.deadline = start + ms;
    this.#display.subject = search.testFile;
    search.reachedDeadline = false;
    try {
      search.run();
      this.ended = search.reachedDeadline ? 'time' : 'finished';
      if (search.failures.length > 0 && !this.#settings.goesOn) this.ended = 'failure';
    } catch (error) {
      if (error instanceof Interruption) {
        this.ended = 'interrupted';
        this.#display.say(['Interrupted.']);
      } else if (error instanceof Refusal) {
        this.ended = 'refused';
        this.refusal = error.message;
        this.#display.complain(error.message);
      } else {
        throw error;
      }
    }
    this.#ms += now() - start;
  }

  /** @param {import('./output.js').Schedules} schedules */
  conclude(schedules) {
    const { search } = this;
    if (this.findings) return;
    this.findings = [];
    if (!search.baseline || (this.refusal && search.failures.length === 0)) return;
    const { caveats, findingOf, verdict } = require('./summary.js');
    const broken = search.broken.map((symptom) => ({ run: search.baseline, symptom }));
    this.findings = [...search.failures, ...broken].map((failure) => (
      { ...findingOf(failure, search.testFile), ...schedules.save(search, failure) }));
    this.#display.subject = search.testFile;
    this.#display.say(verdict(search, this.findings, this.#settings.shard).concat(caveats(search)));
  }

  /** @returns {Explore.Searched} */
  record() {
    const { search, ended, findings } = this;
    const { index, count } = this.#settings.shard;
    return {
      name: search.testFile ?? require('./output.js').nameOfProgram(),
      shards: [`${index + 1}/${count}`],
      schedules: search.schedules,
      completeUpTo: search.completeUpTo,
      ...search.coverage,
      seconds: Math.round(this.#ms) / 1000,
      ended,
      problem: this.refusal ?? (require('./summary.js').doubtsOf(search).join('\n') || undefined),
      findings,
    };
  }
}

/**
 * Each program gets an equal part of the time that is left. What quick ones leave over goes, in
 * another round, to those that were cut short.
 * @param {Job[]} jobs
 * @param {number} timeMs
 * @param {(job: Job) => void} conclude
 */
function shareTime(jobs, timeMs, conclude) {
  const end = now() + timeMs;
  for (let round = jobs; round.length > 0; round = round.filter((job) => job.wantsTime)) {
    for (const [index, job] of round.entries()) {
      const left = end - now();
      if (left <= 0 && jobs[0].ended !== 'unstarted') return;
      job.work(left / (round.length - index));
      if (!job.wantsTime) conclude(job);
      if (job.ended === 'failure' || job.ended === 'interrupted') return;
    }
  }
}

/**
 * @param {Job[]} jobs
 * @returns {Explore.Report}
 */
function reportOf(jobs) {
  const searches = jobs.map(({ search }) => search);
  return {
    programs: jobs.map((job) => job.record()),
    outcomes: searches.flatMap(({ outcomes, testFile }) => (
      [...outcomes.values()].map((outcome) => ({ ...outcome, testFile })))),
    uncontrolled: searches.flatMap(({ notes }) => (
      [...notes.values()].map(([what, site]) => ({ what, site })))),
  };
}

/**
 * Shows the first race or, if there is none, the first failure or the last program.
 * @param {string} path
 * @param {Job[]} jobs
 * @param {Settings} settings
 */
function writePage(path, jobs, { shard }) {
  const searched = jobs.filter(({ search, refusal }) => search.baseline && !refusal);
  const job = searched.find(({ search }) => search.failures.length > 0) ??
    searched.find(({ search }) => search.failure) ?? searched.at(-1);
  if (job === undefined) return;
  const first = job.findings.slice(0, 1).map((finding) => ({ ...finding, replay: '' }));
  const summary = require('./summary.js').verdict(job.search, first, shard).join('\n');
  require('./output.js').writeHtmlReport(path, job.search, summary);
}

function explore() {
  const settings = readSettings();
  const display = new Display(settings.runs);
  const runner = new Runner();
  const jobs = settings.programs.map((file) => new Job(runner, settings, file, display));
  /** @type {import('./output.js').Schedules | undefined} */
  let schedules;
  const conclude = (/** @type {Job} */ job) => job.conclude(
    schedules ??= new (require('./output.js').Schedules)(settings.scheduleOut));
  shareTime(jobs, settings.timeMs ?? Infinity, conclude);
  jobs.forEach(conclude);

  const report = reportOf(jobs);
  const { programs, uncontrolled } = report;
  display.subject = undefined;
  display.say(require('./summary.js').describeSideEffects(runner, uncontrolled.length > 0));
  if (programs.length > 1 || programs[0].findings.length > 1 || settings.timeMs !== undefined) {
    display.say(require('./totals.js').describeTotals(programs));
  }
  annotate(programs);
  for (const path of settings.reports) {
    if (/\.html$/i.test(path)) writePage(path, jobs, settings);
    else require('./output.js').writeReport(path, report);
  }
  exitNow(require('./report.js').statusOf(programs));
}

module.exports = { explore };
