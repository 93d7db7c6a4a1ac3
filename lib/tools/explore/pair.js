'use strict';

// Finds the two events whose order decides a run's outcome.

const { eventsDuring, indexAfter, isMachinery } = require('./causality.js');
const { conflicts } = require('./journal.js');
const { heldEvent, holdsEffect, letsOthersPass } = require('./points.js');

const MOST_EVENTS_COMPARED = 200;
const MOST_EXPERIMENTS = 4;
/** Long enough for the few steps that follow the held one. */
const STANDSTILL = 5000;
const HOUSEKEEPING = /^stream\.(shutdown|write)|^fs\.close\b/;
const ONLY_LOOKS = /^fs\.(access|exists|l?stat)/;
const GENERATIONS = 3;

/**
 * @param {{ events: Explore.Event[] }} a
 * @param {{ events: Explore.Event[] }} b
 * @returns {number} The index of the first event that they do not share.
 */
function partingOf(a, b) {
  let index = 0;
  while (index < a.events.length && a.events[index].id === b.events[index]?.id) index++;
  return index;
}

/** @param {Explore.Event} event How much it tells a reader. */
function interestOf({ label, site, paths }) {
  // An immediate comes on the heels of its cause, which says more.
  const isOwnNews = paths === undefined && label !== 'setImmediate';
  return Number(!HOUSEKEEPING.test(label) && site !== '') + Number(isOwnNews) / 4;
}

/** @template Item @param {Item[]} items @param {(item: Item) => number} score */
function bestOf(items, score) {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}

/**
 * Returns whether two events were asked for by one callback, or by its near offspring. What a peer
 * sends does not count, so the two ends of a connection are no kin.
 * @param {Explore.Run[]} runs
 */
function kinshipIn(...runs) {
  const callbacks = new Map(runs.flatMap(({ events }) => events.map((each) => [each.key, each])));
  const lineageOf = (/** @type {Explore.Event} */ event) => {
    const keys = [];
    for (let at = event; at && keys.length < GENERATIONS; at = callbacks.get(at.task.parent)) {
      keys.push(at.task.key);
    }
    return keys;
  };
  return (/** @type {Explore.Event} */ a, /** @type {Explore.Event} */ b) =>
    lineageOf(a).some((key) => lineageOf(b).includes(key));
}

/**
 * A pause of the main thread moves many events at once. Of the pairs that changed places where the
 * runs part, this picks two that work on the same thing.
 * @param {Explore.Run} neighbour
 * @param {Explore.Run} run
 * @returns {Explore.Pair | undefined}
 */
function compareOrders(neighbour, run) {
  const lists = [neighbour, run].map(({ events }) => (
    { events: events.filter(({ task }) => !isMachinery(task)) }));
  const start = partingOf(lists[0], lists[1]);
  const [before, after] = lists.map(
    ({ events }) => events.slice(start, start + MOST_EVENTS_COMPARED));
  // Otherwise the program took another path there, and nothing changed places.
  if (!run.tasks.has(before[0]?.task.key) || !neighbour.tasks.has(after[0]?.task.key)) {
    return undefined;
  }
  /** @param {Explore.Event[]} events @param {Explore.Event} last */
  const upTo = (events, last) => {
    const index = events.findIndex(({ id }) => id === last.id);
    return index === -1 ? events : events.slice(0, index);
  };
  const pairs = [
    ...upTo(after, before[0]).map((early) => ({ early, late: before[0] })),
    ...upTo(before, after[0]).map((late) => ({ early: after[0], late })),
  ];
  const { subject, kind } = run.deviations.at(-1);
  const filesMatter = kind !== 'completion' && kind !== 'order';
  const areKin = kinshipIn(neighbour, run);
  return bestOf(pairs, ({ early, late }) => 4 * Number(filesMatter && conflicts(early, late)) +
    2 * Number(late.task.key === subject) + interestOf(early) + interestOf(late) +
    Number(areKin(early, late)) / 2);
}

/**
 * A write may have had to pass several steps of a rival only so as not to land among them. This
 * lets it pass fewer, with the rival standing still meanwhile, for as long as the outcome stays.
 * @param {Explore.Trial} trial
 * @param {Explore.Pair} pair
 */
function firstDecisiveRival(trial, { early, late }) {
  const { best } = trial;
  const point = best.deviations.at(-1);
  const others = best.deviations.slice(0, -1).map(({ key, delay }) => ({ point: key, delay }));
  const rivals = eventsDuring(best, point)
    .filter((event) => event.time < early.time && event.writes && conflicts(event, late));
  let decisive = early;
  for (const rival of rivals.slice(-MOST_EXPERIMENTS).reverse()) {
    const report =
      best.points.find(({ kind, subject }) => kind === 'completion' && subject === rival.task.key);
    if (report === undefined) break;
    const deviations = [
      ...others,
      { point: point.key, delay: rival.time + 1 - point.time },
      { point: report.key, delay: STANDSTILL },
    ];
    if (!trial.hasOutcome(trial.run({ deviations }))) break;
    decisive = rival;
  }
  return decisive;
}

/**
 * A call that an actor is paused at is no event of the loop, and may touch no file.
 * @param {Explore.Run} run
 * @param {Explore.Point} point
 * @returns {Explore.Event | undefined}
 */
function pausedCall({ tasks, events }, { kind, subject, time, delay }) {
  const task = tasks.get(subject);
  if (kind !== 'preempt' || events.some((event) => event.task === task)) return undefined;
  const position = events[indexAfter(events, time + delay - 1)]?.position ?? Infinity;
  return { ...task, id: `${subject}`, task, time: time + delay, position };
}

/**
 * What comes before the held event in the run, and not in its neighbour.
 * @param {Explore.Run} run
 * @param {Explore.Run} neighbour
 * @param {Explore.Point} point
 * @param {Explore.Event} late The held event, in the neighbour.
 */
function newlyPassed(run, neighbour, point, late) {
  const passedBefore = new Set(
    neighbour.events.filter(({ position }) => position < late.position).map(({ id }) => id));
  const held = run.events.findIndex(({ id }) => id === late.id);
  const passed = held === -1 ? eventsDuring(run, point) : run.events.slice(point.next, held);
  return passed.filter(({ id, task }) => !passedBefore.has(id) && !isMachinery(task));
}

/**
 * A shrunk deviation is on the latest step that matters, and just long enough. So the pair is the
 * event that it holds back, and the last one that this has to pass.
 * @param {Explore.Trial} trial
 * @param {Explore.Run} neighbour The same but for a shorter delay, and with the other outcome.
 * @returns {Explore.Pair | undefined}
 */
function findPair(trial, neighbour) {
  const run = trial.best;
  const point = run.deviations.at(-1);
  if (point === undefined) return undefined;
  const twin = letsOthersPass(point) && neighbour.points.find(({ key }) => key === point.key);
  const late = twin && (pausedCall(neighbour, twin) ?? heldEvent(neighbour, twin));
  const passed = late ? newlyPassed(run, neighbour, point, late) : [];
  if (passed.length === 0) return compareOrders(neighbour, run);
  const onFile = holdsEffect(point) || point.kind === 'preempt';
  const rivals = passed.filter((event) => onFile && conflicts(event, late));
  if (rivals.length === 0) {
    // A paused actor may have been ended meanwhile, and all that is heard of that comes later.
    const latestFirst = passed.toSorted((a, b) => b.time - a.time);
    return { early: bestOf(point.kind === 'preempt' ? passed : latestFirst, interestOf), late };
  }
  const early = bestOf(rivals, ({ paths, label }) => (
    Number(paths[0] === late.paths[0]) - Number(ONLY_LOOKS.test(label)) / 2));
  return { early: firstDecisiveRival(trial, { early, late }), late };
}

module.exports = { findPair, partingOf };
