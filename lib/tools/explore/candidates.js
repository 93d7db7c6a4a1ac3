'use strict';

// The delays that are worth trying at a point. A delay matters only if it carries one event past
// another that does not follow from it, so each is set just beyond something that the run shows.

const { Stretches, indexAfter, isMachinery } = require('./causality.js');
const { FileIndex } = require('./file-index.js');
const { KINDS, heldEvent, holdsEffect, offspringOf } = require('./points.js');
const { delayBetween, timersAt } = require('./timeouts.js');

const MILLISECOND = 1000;
/** A timer that is due runs within an iteration or two. */
const TIMER_SLACK = 30;
/** Time for a timer to fire and for the few operations that it starts to finish. */
const SETTLING_TIME = 2 * MILLISECOND;
/** Between two statements, a longer pause is as unlikely as any timeout expiring. */
const LONGEST_PAUSE_IN_CALLBACK = 25 * MILLISECOND;
/** Longer delays are rare on a real machine, and wait for the shorter ones. */
const LONGEST_SHORT_DELAY = 250 * MILLISECOND;
const LONG_DELAY_RANK = 3;
/** A delay is aimed past each of this many events, and from there on in steps that double. */
const NEIGHBOURS = 32;
/** How many events are looked at one by one, for those neighbours. */
const MOST_EVENTS_WALKED = 512;

/**
 * @typedef {object} Option
 * @property {number} delay
 * @property {number} rank Lower ranks are likelier to matter.
 * @property {boolean} [passesEvents] Whether it is aimed past events that the run has. If they turn
 *   out to wait for the held one, it adds nothing to a shorter delay.
 */

/** @param {Explore.Task} timer @param {number} position When it next fires, after that entry. */
function deadlineOf(timer, position) {
  const previous = timer.callbacks.findLast((event) => event.position < position);
  return (previous?.time ?? timer.created) + timer.duration;
}

/**
 * The longest delay first, as it reorders most. Then the shortest, then ever finer steps between.
 * @param {number[]} delays
 * @param {number} rank That of the first.
 * @returns {Option[]}
 */
function ranked(delays, rank, passesEvents = false) {
  const sorted = [...new Set(delays)].sort((a, b) => a - b);
  const { short = [], long = [] } =
    Object.groupBy(sorted, (delay) => (delay > LONGEST_SHORT_DELAY ? 'long' : 'short'));
  return [short, long].flatMap((group) => group.map((delay, index) => {
    const step = index === 0 ? 1 : 2 + Math.clz32(index & -index) - Math.clz32(group.length);
    const wait = group === long ? LONG_DELAY_RANK : 0;
    return { delay, passesEvents, rank: rank + wait + (index === group.length - 1 ? 0 : step) };
  }));
}

/**
 * As `ranked`, for delays that pass events. With the held event out of their way, the others may go
 * further than they did in the run, so the first delay leaves them time for that.
 * @param {number[]} delays
 * @param {number} rank
 * @param {(delays: number[]) => number[]} fit
 * @returns {Option[]}
 */
function rankedPast(delays, rank, fit) {
  const options = ranked(fit(delays), rank, true);
  const last = options.at(-1);
  if (last === undefined || fit([last.delay + SETTLING_TIME]).length === 0) return options;
  return [
    ...options.with(-1, { ...last, rank: last.rank + 1 }),
    { ...last, delay: last.delay + SETTLING_TIME },
  ];
}

class Options {
  /** @type {Map<Explore.Task, number>} Sleeps that were out of reach, and the delay each needs. */
  leftAlone = new Map();

  #run;
  #timeouts;
  #allowance;
  #delayLeft;
  #files;
  /** Those that may be raced. */
  #timers;
  /** @type {Map<number, Explore.Task[]>} By the callback that made them. */
  #children;
  /** Where things that do not wait for the main thread become ready. */
  #landings;
  /** Whether a process may look at files without the journal showing it. */
  #hasOnlookers;
  /** @type {Set<Explore.Point>} Readings of the date in the millisecond of the one before. */
  #repeatedReadings;

  /**
   * @param {Explore.Run} run
   * @param {import('./timeouts.js').Timeouts} timeouts
   */
  constructor(run, timeouts) {
    const tasks = [...run.tasks.values()];
    this.stretches = new Stretches(run);
    this.#run = run;
    this.#timeouts = timeouts;
    this.#allowance = timeouts.allowance(run);
    this.#delayLeft = timeouts.longest - delayBetween(run);
    this.#files = new FileIndex(run.events);
    this.#timers = timersAt(tasks.filter((task) => timeouts.isRaced(task)), run.points);
    this.#children = Map.groupBy(tasks, (task) => task.parent);
    this.#landings = run.points.filter(({ kind }) => kind === 'completion' || kind === 'arrival');
    this.#hasOnlookers = run.arrivals.length > 0 || tasks.some(({ actor }) => actor > 0);
    const wholeMs = (/** @type {Explore.Point} */ point) => Math.floor(point?.time / MILLISECOND);
    this.#repeatedReadings = new Set(run.points.filter(({ kind }) => kind === 'tick')
      .filter((point, index, all) => wholeMs(point) === wholeMs(all[index - 1])));
  }

  /** @param {Explore.Point} point The longest delay that it may have. */
  limitAt(point) {
    return point.delay + Math.min(this.#delayLeft, this.#allowance.at(point));
  }

  /**
   * @param {Explore.Point} point
   * @returns {Option[]} In rising order of delay.
   */
  at(point) {
    const { acts, rank } = KINDS[point.kind];
    if (point.kind === 'stamp' && !this.#run.readStamps.has(point.subject)) return [];
    if (acts === 'switch') return point.delay > 0 ? [] : [{ delay: 1, rank }];
    const limit = this.limitAt(point);
    const fit = (/** @type {number[]} */ delays) =>
      delays.filter((delay) => delay > point.delay && delay <= limit);
    if (acts === 'tick') {
      const matters = point.delay === 0 && this.#repeatedReadings.has(point);
      return matters ? ranked(fit([MILLISECOND - (point.time % MILLISECOND)]), rank) : [];
    }
    if (acts === 'stall') return ranked(fit(this.#stalls(point)), rank);
    /** @type {Map<number, Option>} */
    const options = new Map();
    for (const option of this.#holds(point, limit, fit).sort((a, b) => b.rank - a.rank)) {
      options.set(option.delay, option);
    }
    return [...options.values()].sort((a, b) => a.delay - b.delay);
  }

  /**
   * The delays that make the timers which a callback starts fall due after those already waiting.
   * @param {Explore.Point} point
   * @param {number | undefined} callback
   */
  #timerSwaps(point, callback) {
    const { position, delay } = point;
    const started = (this.#children.get(callback) ?? [])
      .filter((task) => task.duration > 0 && task.position > position && !isMachinery(task))
      .slice(0, NEIGHBOURS);
    if (started.length === 0) return [];
    const wholeMs = (/** @type {number} */ time) => Math.floor(time / MILLISECOND);
    return this.#waitingTimers(point).flatMap((waiting) => started.map((timer) => {
      const lead = wholeMs(deadlineOf(waiting, position)) - wholeMs(timer.created + timer.duration);
      return delay + lead * MILLISECOND;
    }));
  }

  /** @param {Explore.Point} point */
  #waitingTimers(point) {
    return this.#timers.get(point).slice(-NEIGHBOURS);
  }

  /**
   * Walks on from a point, to tell what follows from its subject and what does not.
   * @param {Explore.Point} point
   * @param {Explore.Event | undefined} held
   */
  #survey(point, held) {
    const { events } = this.#run;
    const offspring = offspringOf(this.#run, point);
    /** @type {Explore.Event[]} */
    const neighbours = [];
    /** @type {Explore.Task[]} Timers that the others start, and that never get to fire. */
    const avoided = [];
    let followers = 0;
    let index = point.next;
    for (let walked = 0; index < events.length && walked < MOST_EVENTS_WALKED; index++) {
      const event = events[index];
      const isAhead = event.position < held?.position;
      if (!isMachinery(event.task)) walked++;
      if (!isAhead && offspring.takes(event)) {
        if (event.task !== held?.task) followers++;
        if (this.stretches.isGate(index)) return { offspring, neighbours, avoided, followers };
      } else if (!isMachinery(event.task)) {
        avoided.push(...(this.#children.get(event.key) ?? []).slice(0, NEIGHBOURS)
          .filter((task) => task.callbacks.length === 0 && this.#timeouts.isRaced(task)));
        if (!isAhead && neighbours.push(event) === NEIGHBOURS) break;
      }
    }
    return { offspring, neighbours, avoided, followers, unseenFrom: index };
  }

  /**
   * Holding back one event or one actor, past later events that do not depend on it.
   * @param {Explore.Point} point
   * @param {number} limit
   * @param {(delays: number[]) => number[]} fit
   * @returns {Option[]}
   */
  #holds(point, limit, fit) {
    const { events, endTime } = this.#run;
    const held = heldEvent(this.#run, point);
    const { offspring, neighbours, avoided, followers, unseenFrom } = this.#survey(point, held);
    const past = (/** @type {{ time: number }} */ { time }) => time + 1 - point.time;
    const seenUntil = unseenFrom === undefined ? neighbours.at(-1)?.position ?? 0 : Infinity;
    // Where little follows from an event, it is likelier that nothing waits for it.
    const rank = KINDS[point.kind].rank + followers / (followers + NEIGHBOURS);

    // Two operations on one file are the only pair that is known to share something.
    const rivals = held?.paths && (holdsEffect(point) || point.kind === 'preempt')
      ? this.#files.rivalsAfter(held, NEIGHBOURS).filter(({ position, task }) => (
          position <= seenUntil && !offspring.hasTask(task) && !isMachinery(task)))
      : [];
    const bothWrite = held?.writes && rivals.some(({ writes }) => writes);
    const rivalry = (bothWrite ? 0 : 0.5) + (held?.writes && point.kind !== 'half-done' ? 0 : 1);
    const options = rankedPast(rivals.map(past), rivalry + rank % 1, fit);

    const near = rankedPast(neighbours.map(past), rank, fit);
    const sleep = neighbours.find((event) => past(event) > limit && event.task.duration > 0);
    if (sleep && sleep.task.duration > this.#timeouts.longest && !this.leftAlone.has(sleep.task)) {
      this.leftAlone.set(sleep.task, past(sleep));
    }
    if (holdsEffect(point)) {
      // Otherwise when a file changes matters only if the run ends first, or someone looks unseen.
      if (!held?.writes || !(point.kind === 'effect' || this.#hasOnlookers)) return options;
      const furthest = near.filter((each) => [rank, rank + LONG_DELAY_RANK].includes(each.rank));
      return [...options, ...(this.#hasOnlookers ? near : furthest)];
    }

    const far = [];
    for (let step = NEIGHBOURS; unseenFrom + step < events.length; step *= 2) {
      far.push(past(events[unseenFrom + step]));
    }
    if (unseenFrom < events.length) far.push(past({ time: endTime }));
    // A timer that was cleared, or an interval's next tick, runs if the held event is late enough.
    const ticks = [...this.#waitingTimers(point), ...avoided]
      .filter((timer) => !offspring.hasTask(timer) || KINDS[point.kind].acts === 'hold')
      .filter((timer) => timer.callbacks.length === 0 || timer.label.startsWith('setInterval'))
      .map((timer) => past({ time: deadlineOf(timer, point.position) }));
    return [
      ...options,
      ...near,
      ...ranked(fit(far), rank + 2, true),
      ...ranked(fit(ticks.flatMap((delay) => [delay + TIMER_SLACK, delay + SETTLING_TIME])), rank),
      ...ranked(fit(this.#timerSwaps(point, held?.key)), rank + 1),
    ];
  }

  /**
   * Pausing the main thread, until each thing is ready that would then get ahead of another.
   * @param {Explore.Point} point
   */
  #stalls(point) {
    const { events, tasks } = this.#run;
    const next = events.slice(point.next, point.next + MOST_EVENTS_WALKED)
      .find((event) => event.task.actor === point.actor);
    const inCallback = point.kind === 'call';
    const task = tasks.get(point.subject);
    // If the callback starts nothing more, this is the same as a pause at its end.
    if (inCallback && task.duration > 0 && this.#children.get(task.parent).at(-1) === task) {
      return [];
    }
    const delays = this.#timerSwaps(point, inCallback ? task.parent : next?.key);
    const isNext = (/** @type {Explore.Task} */ other) => !inCallback && other === next?.task;
    for (const timer of this.#waitingTimers(point)) {
      if (!isNext(timer)) delays.push(deadlineOf(timer, point.position) - point.time);
    }
    const first = indexAfter(this.#landings, point.time - 1);
    for (const landing of this.#landings.slice(first, first + NEIGHBOURS)) {
      const other = tasks.get(landing.subject);
      const isUnderWay = other?.position < point.position && landing.position > point.position;
      if (isUnderWay && (landing.kind === 'arrival' || !isNext(other))) {
        delays.push(landing.time + landing.delay - point.time);
      }
    }
    const longest = inCallback ? Math.max(LONGEST_PAUSE_IN_CALLBACK, task.duration / 2) : Infinity;
    return delays.filter((delay) => delay <= longest);
  }
}

module.exports = { Options };
