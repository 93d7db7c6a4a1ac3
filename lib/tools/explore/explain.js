'use strict';

// Puts a failure into words: what went wrong, which two events changed places, and what it takes.

const { relative } = require('../../base/path/posix.js');
const { conflicts } = require('./journal.js');
const { symptomOf } = require('./symptom.js');

const MOST_EVENTS_COMPARED = 200;
const HOUSEKEEPING = /^stream\.|\.close\b/;

/** @type {Record<string, (subject: string, time: string) => string>} */
const DEVIATIONS = {
  'effect': (subject, time) => `${subject} starts ${time} late`,
  'half-done': (subject, time) => `${subject} pauses for ${time} once the file is open`,
  'completion': (subject, time) => `${subject} reports back ${time} late`,
  'arrival': (subject, time) => `the process behind ${subject} is ${time} late`,
  'transit': (subject, time) => `data for ${subject} takes ${time} to arrive`,
  'busy': (subject, time) => `the main thread pauses for ${time} after ${subject}`,
  'call': (subject, time) => `the main thread pauses for ${time} at the call of ${subject}`,
  'wake': (subject, time) => `the main thread oversleeps by ${time} after ${subject}`,
  'reap': (subject, time) => `the main thread pauses for ${time} as ${subject} exits`,
  'order': (subject) => `${subject} is reported after the others that are ready with it`,
  'cut': (subject) => `data for ${subject} arrives in two pieces`,
};

/** @param {string} site Made relative to the working directory, if it is inside. */
function shortSite(site) {
  const path = site.startsWith('file://') ? decodeURIComponent(site.slice('file://'.length)) : site;
  return path.startsWith(`${process.cwd()}/`) ? relative('.', path) : path;
}

/** @param {string} label @param {string | undefined} site */
function withSite(label, site) {
  return site ? `${label} (${shortSite(site)})` : label;
}

/** @param {number} time */
function inMs(time) {
  return `${time < 10_000 ? Number((time / 1000).toPrecision(2)) : Math.round(time / 1000)} ms`;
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
function subjectOf(run, { subject }) {
  const task = run.tasks.get(subject);
  if (task) return nameOf(run, task);
  const callback = run.events.find(({ key }) => key === subject);
  if (callback) return nameOf(run, callback.task, callback);
  return subject === 0 ? 'the main script' : 'the thread pool or a beforeExit listener';
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Point} point
 * @param {number} [delay]
 */
function describeDeviation(run, point, delay = point.delay) {
  return DEVIATIONS[point.kind](subjectOf(run, point), inMs(delay));
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Run} [passing]
 */
function describeSymptom(run, passing) {
  const { lines, site } = symptomOf(run, passing);
  return [...lines, ...(site ? [`at ${shortSite(site)}`] : [])].map((line) => `  ${line}`);
}

/**
 * @param {Explore.Run} a
 * @param {Explore.Run} b
 * @returns {number} The index of the first event that they do not share.
 */
function partingOf(a, b) {
  let index = 0;
  while (index < a.events.length && a.events[index].id === b.events[index]?.id) index++;
  return index;
}

/**
 * Of the pairs that changed places where the runs part, picks the one that tells most.
 * @param {Explore.Run} passing
 * @param {Explore.Run} failing
 * @returns {{ early: Explore.Event, late: Explore.Event } | undefined}
 */
function findSwap(passing, failing) {
  const start = partingOf(passing, failing);
  const [before, after] = [passing, failing].map(
    ({ events }) => events.slice(start, start + MOST_EVENTS_COMPARED));
  if (before.length === 0 || after.length === 0) return undefined;
  /** @param {Explore.Event[]} events @param {Explore.Event} last */
  const upTo = (events, last) => {
    const index = events.findIndex(({ id }) => id === last.id);
    return index === -1 ? events : events.slice(0, index);
  };
  const pairs = [
    ...upTo(after, before[0]).map((early) => ({ early, late: before[0] })),
    ...upTo(before, after[0]).map((late) => ({ early: after[0], late })),
  ];
  const { subject, kind } = failing.deviations.at(-1);
  const filesMatter = kind !== 'completion' && kind !== 'order';
  const interest = (/** @type {Explore.Event} */ { label, site, paths }) =>
    Number(!HOUSEKEEPING.test(label) && site !== '') + Number(paths === undefined) / 4;
  const scores = pairs.map(({ early, late }) => 4 * Number(filesMatter && conflicts(early, late)) +
    2 * Number(late.task.key === subject) + interest(early) + interest(late));
  return pairs[scores.indexOf(Math.max(...scores))];
}

/**
 * @param {Explore.Failure} failure
 * @param {Explore.Run} baseline
 */
function explain({ run, neighbour, needs }, baseline) {
  if (neighbour === undefined) return describeSymptom(run);
  const lines = describeSymptom(run, baseline);
  const swap = findSwap(neighbour, run);
  if (swap) {
    const early = nameOf(run, swap.early.task, swap.early);
    const { task } = swap.late;
    const late = nameOf(run.tasks.has(task.key) ? run : neighbour, task, swap.late);
    lines.push('Two events changed places:', `  ${early}`, `  came before ${late}`);
  }
  const causes = run.deviations.map((point) => describeDeviation(run, point, needs.get(point.key)));
  if (causes.length === 1) return [...lines, `It happens when ${causes[0]}.`];
  return [...lines, 'It happens when all of these do:', ...causes.map((cause) => `  ${cause}`)];
}

module.exports = { describeDeviation, describeSymptom, explain, partingOf, shortSite, withSite };
