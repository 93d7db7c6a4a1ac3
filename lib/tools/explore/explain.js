'use strict';

// Puts a failure into words: what went wrong, which two events changed places, and what it takes.

const { relative } = require('../../base/path/posix.js');
const { partingOf } = require('./pair.js');
const { KINDS } = require('./points.js');
const { symptomOf } = require('./symptom.js');

const MOST_SLEEPS_NAMED = 4;

/** @param {string} site Made relative to the working directory, if it is inside. */
function shortSite(site) {
  const path = site.startsWith('file://') ? decodeURIComponent(site.slice('file://'.length)) : site;
  return path.startsWith(`${process.cwd()}/`) ? relative('.', path) : path;
}

/** @param {string} label @param {string | undefined} site */
function withSite(label, site) {
  return site ? `${label} (${shortSite(site)})` : label;
}

/**
 * Says which call it was, where one line makes several.
 * @param {Explore.Run} run
 * @param {Explore.Task} task
 * @param {{ label: string, site: string }} [shown] The task, or one of its events.
 */
function nameOf(run, task, { label, site } = task) {
  const alike = [...run.tasks.values()]
    .filter((other) => other.label === task.label && other.site === task.site);
  const number = alike.findIndex(({ key }) => key === task.key) + 1;
  return withSite(label, site && alike.length > 1 && number > 0 ? `${site}, #${number}` : site);
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Point} point
 */
function subjectOf(run, { subject, site, kind }) {
  if (site && kind !== 'early') return shortSite(site);
  const task = run.tasks.get(subject);
  if (task) return nameOf(run, task);
  const callback = run.events.find(({ key }) => key === subject);
  if (callback) return nameOf(run, callback.task, callback);
  return subject === 0 ? 'the main script' : 'the thread pool or a beforeExit listener';
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Point} point
 */
function describeDeviation(run, point) {
  const { kind, subject, position, delay } = point;
  const isOpen = kind === 'preempt' &&
    run.events.some((event) => event.task.key === subject && event.position < position);
  const name = subjectOf(run, point);
  return KINDS[kind].words(isOpen ? `${name}, once the file is open` : name, `${delay / 1000} ms`);
}

/** @param {{ test?: string, lines: string[], site?: string }} symptom */
function indented({ test, lines, site }) {
  return [test && `Test: ${test}`, ...lines, site && `at ${shortSite(site)}`]
    .filter(Boolean).map((line) => `  ${line}`);
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Run} [passing]
 */
function describeSymptom(run, passing) {
  return indented(symptomOf(run, passing));
}

/** @param {string} opening @param {string[]} causes */
function sentence(opening, causes) {
  if (causes.length === 1) return [`${opening} ${causes[0]}.`];
  return [`${opening} all of these do:`, ...causes.map((cause) => `  ${cause}`)];
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Point | undefined} cure A delay that changes the outcome, but no order.
 */
function describeSharedTick(run, cure) {
  const writes = run.events.filter(({ writes, task }) => writes && run.readStamps.has(task.key));
  for (const second of writes.filter(({ time }) => time >= cure?.time)) {
    const first = writes.findLast(({ time, paths, task }) => (
      time <= cure.time && paths[0] === second.paths[0] && task !== second.task));
    if (second.time - first?.time < cure.delay) {
      const names = [first, second].map(({ task }) => `  ${nameOf(run, task)}`);
      return ['Two writes to one file fall within one tick of the file clock:', ...names];
    }
  }
  return [];
}

/**
 * The callbacks at which a debugger stops. A file operation stands for the one that reports it.
 * @param {Explore.Failure['pair']} pair
 * @returns {Explore.RaceEvent[]}
 */
function raceOf(pair) {
  return (pair ? [pair.early, pair.late] : []).flatMap((event) => {
    const callback = event.key === undefined ? event.task.callbacks[0] : event;
    const means = withSite(event.label, event.site);
    return callback === undefined ? [] : [{ event: callback.key, actor: callback.actor, means }];
  });
}

/** @param {Explore.Failure} failure */
function explain({ run, neighbour, symptom, pair, chance, isByDefault }) {
  const lines = indented(symptom);
  // With no passing run to compare, a rejection may belong to any test.
  const isAttributable = neighbour !== undefined || symptom.test === undefined;
  if (isAttributable && run.unhandledRejections > (neighbour?.unhandledRejections ?? 0)) {
    lines.push('  It is an unhandled rejection: the promise had no handler when it was rejected.');
  }
  if (neighbour === undefined) return lines;
  if (pair) {
    const [early, late] = [pair.early, pair.late].map((event) => (
      nameOf(run.tasks.has(event.task.key) ? run : neighbour, event.task, event)));
    lines.push('Two events changed places:', `  ${early}`, `  came before ${late}`);
  }
  const varied = isByDefault ? neighbour : run;
  // The tick only puts the turn of the date where that cause says.
  const deviations = varied.deviations.filter(({ kind }) => kind !== 'tick' || !chance.date);
  const causes = [
    chance.date, chance.seed, ...deviations.map((point) => describeDeviation(varied, point)),
  ].filter(Boolean);
  if (isByDefault && chance.seed && causes.length === 1) {
    const [bad, good] = [run, neighbour].map(({ plan }) => `seed ${plan.seed}`);
    return [...lines, `It happens with the random numbers of ${bad}, and not those of ${good}.`];
  }
  if (isByDefault && !pair) lines.push(...describeSharedTick(run, deviations[0]));
  const opening = isByDefault ? 'It happens with nothing delayed, and not when' : 'It happens when';
  return [...lines, ...sentence(opening, causes)];
}

/** @param {{ label: string, site: string, maxDelayMs: number }[]} sleeps The longest last. */
function describeSleepsLeftAlone(sleeps) {
  if (sleeps.length === 0) return [];
  const named = sleeps.slice(0, MOST_SLEEPS_NAMED).map(({ label, site, maxDelayMs }) => (
    `  ${withSite(label, site)}: --explore-max-delay=${maxDelayMs}`));
  const more = sleeps.length - named.length;
  if (more > 0) named.push(`  and ${more} more: --explore-max-delay=${sleeps.at(-1).maxDelayMs}`);
  return ['These sleeps were too long to race without a flag:', ...named];
}

module.exports = {
  describeDeviation, describeSleepsLeftAlone, describeSymptom, explain, partingOf, raceOf,
  shortSite, withSite,
};
