'use strict';

// Varies what is not an order: the random numbers, and the date. Takes them out of a failure again,
// as far as it can, and says what is left.

const { firstTrue } = require('./bisect.js');
const { Pack, address } = require('./pack.js');
const { classifier } = require('./points.js');

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
/** The turns of the calendar are put before this many readings of each line, at most. */
const READINGS_PER_LINE = 2;
/** In microseconds: a fast disk's, and a slow one's. */
const SLOW_JOB_TIMES = [1000, 20_000];

/** From a new year, each step leads to a turn of the next smaller unit only. */
const LESSER_TURNS = /** @type {const} */ ([
  ['month', 31 * DAY], ['day', DAY], ['hour', HOUR], ['minute', MINUTE], ['second', SECOND],
  ['millisecond', 1],
]);

/** @param {number} time The local date and time, to the minute. */
function inWords(time) {
  const local = new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString();
  return { day: local.slice(0, 10), hour: local.slice(11, 16) };
}

/** @param {number} from When the machine's zone changes its offset, in the year after that. */
function clockChanges(from) {
  const offset = (/** @type {number} */ time) => new Date(time).getTimezoneOffset();
  const changes = [];
  for (let day = Math.ceil(from / DAY) * DAY; day < from + 366 * DAY; day += DAY) {
    if (offset(day) === offset(day + DAY)) continue;
    let time = day;
    while (offset(time) === offset(day)) time += 15 * MINUTE;
    changes.push(time);
  }
  return changes;
}

/**
 * Only dates to come, since a program may rely on time not going back.
 * @param {number} from
 */
function calendarAfter(from) {
  const now = new Date(from);
  const [year, month, day] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const at = (/** @type {[number, number, number, number?, number?]} */ ...parts) =>
    new Date(...parts).getTime();
  const changes = clockChanges(from);
  const coming = (/** @type {number[]} */ ...times) => times.find((time) => time > from);
  const noons = (/** @type {number} */ inMonth, /** @type {number} */ onDay) =>
    coming(at(year, inMonth, onDay, 12), at(year + 1, inMonth, onDay, 12));
  const newYears = new Set([at(year + 1, 0, 1), Date.UTC(now.getUTCFullYear() + 1, 0, 1)]);
  return {
    turns: [
      ...[...newYears].map((time) => ({ time, name: 'year' })),
      ...changes.map((time) => ({ time, name: 'daylight-saving time' })),
    ],
    starts: [
      // Where the local day is not UTC's, where hours have one digit, and where an hour later is
      // tomorrow.
      at(year, month, day + 1, 0, 50), at(year, month, day + 1, 23, 10),
      // Where a month later, or a month earlier, has no such day.
      noons(0, 31), noons(2, 31), noons(2, 0), noons(11, 31), noons(0, 1),
      // The weekend, and the days that are not 24 hours from the next or the last.
      ...[6, 7].map((weekday) => at(year, month, day + 7 + weekday - now.getDay(), 12)),
      ...changes.flatMap((time) => [time - 12 * HOUR, time + 12 * HOUR]),
    ],
  };
}

/** @implements {Explore.Strategy} */
class Chance {
  #ground;
  #changes;

  /** @param {Explore.Ground} ground */
  constructor(ground) {
    this.#ground = ground;
    const { index, count } = ground.settings.shard;
    this.#changes = [...this.#listSlowRuns(), ...this.#listDates()]
      .filter((_, number) => number % count === index).values();
  }

  /**
   * What fails by default may only need more time to pass, as it does on any real machine.
   * @returns {Partial<Explore.Plan>[]}
   */
  #listSlowRuns() {
    const { baseline, timeouts, mostPackedDelay, failsByDefault } = this.#ground;
    const reports = baseline.points.filter(({ kind }) => kind === 'completion');
    return (failsByDefault && reports.length > 0 ? SLOW_JOB_TIMES : []).map((delay) => {
      const pack = new Pack(baseline, timeouts, mostPackedDelay);
      const points = reports.filter((point) => pack.add(point, delay, []));
      return { deviations: address(points.map((point) => ({ point, delay }))) };
    });
  }

  /** @returns {Partial<Explore.Plan>[]} */
  #listDates() {
    const { baseline, hasOutside, choosesChance } = this.#ground;
    const readings = baseline.points.filter(({ kind }) => kind === 'tick');
    if (readings.length === 0 || !choosesChance) return [];
    const { epochMs } = baseline.plan;
    // Another process would notice a date that is far from its own.
    const { turns, starts } = hasOutside
      ? { turns: [{ time: epochMs + SECOND, name: 'second' }], starts: [] }
      : calendarAfter(epochMs);
    const lines = [...Map.groupBy(readings.slice(1), classifier(baseline)).values()];
    const chosen = Array.from({ length: READINGS_PER_LINE }, (_, index) => (
      lines.flatMap((line) => line.slice(index, index + 1)))).flat();
    const turning = turns.flatMap(({ time, name }) => chosen.map((point) => {
      const previous = readings[readings.indexOf(point) - 1];
      const offset = Math.max(Math.floor(point.time / 1000), Math.floor(previous.time / 1000) + 1);
      const delay = offset * 1000 - point.time;
      return {
        epochMs: time - offset,
        turn: { name, offset, site: point.site },
        deviations: delay > 0 ? [{ point: point.key, delay }] : [],
      };
    }));
    const starting = starts.map((time) => ({ epochMs: time }));
    return Array.from({ length: Math.max(turning.length, starting.length) }, (_, index) => (
      [turning[index], starting[index]].filter(Boolean))).flat();
  }

  propose() {
    const changes = { ...this.#changes.next().value, ...this.#ground.reseeding() };
    return Object.keys(changes).length > 0 ? { plan: this.#ground.planWith(changes) } : undefined;
  }
}

/**
 * @param {Explore.Trial} trial
 * @param {number} today
 * @returns {string}
 */
function shrinkDate(trial, today) {
  const { turn, epochMs } = trial.best.plan;
  const startAt = (/** @type {number} */ time) => trial.vary({ epochMs: time, turn: undefined });
  const time = epochMs + (turn?.offset ?? 0);
  const length = Math.ceil(trial.best.endTime / 1e6) * SECOND;
  if (turn && !startAt(time + SECOND) && !startAt(time - length - SECOND)) {
    let shift = 0;
    const lesser = LESSER_TURNS.map(([name, step]) => (
      { epochMs: epochMs + (shift += step), turn: { ...turn, name } }));
    if (turn.name !== 'second') firstTrue(lesser, (changes) => !trial.vary(changes));
    const { name, site } = trial.best.plan.turn;
    const what = name.startsWith('daylight') ? `${name} starts or ends` : `the ${name} turns`;
    return `${what} just before the clock is read (${require('./explain.js').shortSite(site)})`;
  }
  const start = new Date(trial.best.plan.epochMs);
  const { day, hour } = inWords(+start);
  const tomorrow = new Date(today + DAY).setHours(start.getHours(), start.getMinutes(), 0, 0);
  if (tomorrow === +start || startAt(tomorrow)) {
    // It may be that any later date will do.
    const later = today + 2 * DAY;
    return `the run starts ${startAt(later) ? `on ${inWords(later).day}` : `at ${hour}`}`;
  }
  const noon = new Date(start).setHours(12, 0, 0, 0);
  return `the run starts on ${day}${noon === +start || startAt(noon) ? '' : ` at ${hour}`}`;
}

/**
 * Puts back the default seed and date where the outcome allows.
 * @param {Explore.Trial} trial
 * @param {Explore.Ground} ground
 * @returns {{ seed?: string, date?: string }} What it needs of each, to follow "It happens when".
 */
function shrinkChance(trial, { baseline: { plan: usual }, choosesChance }) {
  const isChosen = () => choosesChance && !trial.best.plan.isFresh;
  const hasSeed = () => isChosen() && trial.best.plan.seed !== usual.seed;
  const hasDate = () => isChosen() && trial.best.plan.epochMs !== usual.epochMs;
  if (hasSeed()) trial.vary({ seed: usual.seed });
  if (hasDate()) trial.vary({ epochMs: usual.epochMs, turn: undefined });
  if (hasSeed() || hasDate()) trial.vary({ deviations: [] });
  return {
    date: hasDate() ? shrinkDate(trial, usual.epochMs) : undefined,
    seed: hasSeed() ? `the random numbers are those of seed ${trial.best.plan.seed}` : undefined,
  };
}

module.exports = { Chance, shrinkChance };
