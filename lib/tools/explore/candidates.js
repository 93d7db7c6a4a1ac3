'use strict';

// The ways to deviate once more from a run. A delay is only worth trying if it carries one event
// past another, so each is set just beyond something that the run shows.

const { conflicts } = require('./journal.js');
const { TIMELESS_KINDS } = require('./timeouts.js');

const MILLISECOND = 1000;
/** A timer that is due runs within an iteration or two. */
const TIMER_SLACK = 30;
/** Between two statements, a longer pause is as unlikely as any timeout expiring. */
const LONGEST_PAUSE_IN_CALLBACK = 25 * MILLISECOND;
const MOST_EVENTS_AHEAD = 2000;
const MOST_DELAYS_PER_POINT = 48;
const MOST_TIMERS_SWAPPED = 8;
/** How many events and timers may be looked at: about what a short run costs, for each run. */
const WORK_PER_RUN = 20_000;
const LEAST_WORK = 1_000_000;

const STALL_KINDS = new Set(['busy', 'call', 'wake', 'reap']);
const EFFECT_KINDS = new Set(['effect', 'half-done']);

/** @typedef {import('./timeouts.js').Timeouts} Timeouts */
/** @typedef {{ delay: number, rank: number }} Option */
/** @typedef {{ all: number[], urgent?: number[], penalty?: number }} Delays */

/** @param {Explore.Task} timer @param {number} position When it next fires, after that entry. */
function deadlineOf(timer, position) {
  const previous = timer.callbacks.findLast((event) => event.position < position);
  return (previous?.time ?? timer.created) + timer.duration;
}

/**
 * The longest delay first, as it reorders most. Then the shortest, then ever finer steps between.
 * @param {number} index
 * @param {number} count
 */
function rankAmong(index, count) {
  if (index === count - 1) return 0;
  if (index === 0) return 1;
  return 2 + Math.clz32(index & -index) - Math.clz32(count);
}

class Options {
  /** Whether some were left out for their number. */
  truncated = false;

  #run;
  #allowance;
  /** @type {Explore.Task[]} Those that may be raced. */
  #timers;
  /** @type {Map<number, Explore.Task[]>} By the callback that made them. */
  #children;
  /** @type {Explore.Point[]} Where things that do not wait for the main thread become ready. */
  #landings;

  /**
   * @param {Explore.Run} run
   * @param {Timeouts} timeouts
   */
  constructor(run, timeouts) {
    const tasks = [...run.tasks.values()];
    this.#run = run;
    this.#allowance = timeouts.allowances(run);
    this.#timers = tasks.filter((task) => task.duration > 0 && !timeouts.isGenerous(task));
    this.#children = Map.groupBy(tasks, (task) => task.parent);
    this.#landings = run.points.filter(({ kind }) => kind === 'completion' || kind === 'arrival');
  }

  /**
   * A delay past an operation on the same file ranks first, then other delays, then stalls.
   * @param {Explore.Point} point
   * @returns {Option[]} In rising order of delay.
   */
  at(point) {
    if (TIMELESS_KINDS.has(point.kind)) return point.delay > 0 ? [] : [{ delay: 1, rank: 2 }];
    const longest = point.delay + this.#allowance(point);
    const { all, urgent = [], penalty = 1 } =
      STALL_KINDS.has(point.kind) ? this.#stalls(point) : this.#holds(point, longest);
    const delays = [...new Set([...all, ...urgent])]
      .filter((delay) => delay > point.delay && delay <= longest)
      .sort((a, b) => a - b);
    const isUrgent = new Set(urgent);
    const options = delays.map((delay, index) => ({
      delay,
      rank: isUrgent.has(delay)
        ? Number(delay !== urgent[0])
        : penalty + rankAmong(index, delays.length),
    }));
    if (options.length <= MOST_DELAYS_PER_POINT) return options;
    this.truncated = true;
    const best = options.toSorted((a, b) => a.rank - b.rank).slice(0, MOST_DELAYS_PER_POINT);
    return best.sort((a, b) => a.delay - b.delay);
  }

  /** Roughly how many things `at` looks at. */
  get cost() {
    const events = Math.min(this.#run.events.length, MOST_EVENTS_AHEAD);
    return events + this.#landings.length + this.#timers.length * MOST_TIMERS_SWAPPED;
  }

  /** @param {number} position */
  #liveTimers(position) {
    return this.#timers.filter((timer) => timer.position < position && position < timer.dropped);
  }

  /**
   * The delays that make the timers which a callback starts fall due after those already waiting.
   * @param {Explore.Point} point
   * @param {number | undefined} callback
   */
  #timerSwaps({ position, delay }, callback) {
    const started = (this.#children.get(callback) ?? [])
      .filter((task) => task.duration > 0 && task.position > position)
      .slice(0, MOST_TIMERS_SWAPPED);
    if (started.length === 0) return [];
    const wholeMs = (/** @type {number} */ time) => Math.floor(time / MILLISECOND);
    return this.#liveTimers(position).flatMap((waiting) => started.map((timer) => {
      const lead = wholeMs(deadlineOf(waiting, position)) - wholeMs(timer.created + timer.duration);
      return delay + lead * MILLISECOND;
    }));
  }

  /**
   * Holding back one event, past each later one that does not depend on it.
   * @param {Explore.Point} point
   * @param {number} longest
   * @returns {Delays}
   */
  #holds(point, longest) {
    const { events, tasks, arrivals } = this.#run;
    const task = tasks.get(point.subject);
    const isEffect = EFFECT_KINDS.has(point.kind);
    const ahead = events.slice(point.next, point.next + MOST_EVENTS_AHEAD);
    const held = ahead.find((event) => event.task === task && isEffect === Boolean(event.paths));
    const past = (/** @type {number} */ time) => time + 1 - point.time;
    /** @type {Set<number>} */
    const dependent = new Set();
    const all = [];
    const urgent = [];
    for (const event of ahead) {
      if (past(event.time) > longest) break;
      if (held !== undefined && event.position < held.position) continue;
      if (event.task === task || dependent.has(event.task.parent) || dependent.has(event.sender)) {
        if (event.key !== undefined) dependent.add(event.key);
      } else if (isEffect && held && conflicts(held, event)) {
        urgent.push(past(event.time));
      } else {
        all.push(past(event.time));
      }
      this.truncated ||= event === ahead[MOST_EVENTS_AHEAD - 1];
    }
    // When a file changes matters only to those who look, but a child may look unseen.
    const matters = point.kind === 'effect' || arrivals.length > 0;
    if (isEffect && !(held?.writes && matters)) return { all: [], urgent };

    for (const timer of this.#timers) {
      const wasAvoided = timer.callbacks.length === 0 && timer.dropped > point.position;
      if (wasAvoided && !dependent.has(timer.parent)) {
        all.push(past(timer.created + timer.duration + TIMER_SLACK));
      }
    }
    const callback = task?.callbacks.find((event) => event.position > point.position);
    return { all: [...all, ...this.#timerSwaps(point, callback?.key)], urgent };
  }

  /**
   * Pausing the main thread, until each thing is ready that would then get ahead of another.
   * @param {Explore.Point} point
   * @returns {Delays}
   */
  #stalls(point) {
    const { events, tasks } = this.#run;
    const next = events[point.next];
    const inCallback = point.kind === 'call';
    const task = tasks.get(point.subject);
    if (inCallback && task.duration > 0) {
      // If the callback starts nothing more, this is the same as a pause at its end.
      if (this.#children.get(task.parent).at(-1) === task) return { all: [] };
    }
    const all = this.#timerSwaps(point, inCallback ? task.parent : next?.key);
    const isNext = (/** @type {Explore.Task} */ other) => !inCallback && other === next?.task;
    for (const timer of this.#liveTimers(point.position)) {
      if (!isNext(timer)) all.push(deadlineOf(timer, point.position) - point.time);
    }
    for (const landing of this.#landings) {
      const other = tasks.get(landing.subject);
      const isUnderWay = other?.position < point.position && landing.position > point.position;
      if (isUnderWay && (landing.kind === 'arrival' || !isNext(other))) {
        all.push(landing.time + landing.delay - point.time);
      }
    }
    const longest = inCallback ? Math.max(LONGEST_PAUSE_IN_CALLBACK, task.duration / 2) : Infinity;
    return { all: all.filter((delay) => delay <= longest), penalty: point.kind === 'reap' ? 0 : 2 };
  }
}

/**
 * In a long run, looking at every point would take longer than the search. Writes come first.
 * @param {Explore.Run} run
 * @param {Explore.Point[]} points
 * @param {number} share
 */
function sample(run, points, share) {
  const isWrite = (/** @type {Explore.Point} */ { kind, next }) =>
    kind === 'effect' && run.events[next]?.writes;
  const writes = points.filter(isWrite).length;
  // Keys are hashes, so they pick evenly, and the same points on every machine.
  const keyLimit = (/** @type {Explore.Point} */ point) =>
    2 ** 48 * share * (isWrite(point) ? points.length / writes : 1);
  return points.filter((point) => point.key < keyLimit(point));
}

/**
 * Each schedule is made once: a run is extended only at or after its last deviation.
 * @param {Explore.Run} run
 * @param {number} rank The run's own.
 * @param {Timeouts} timeouts
 * @param {number} runs How many of the candidates may come to be run.
 */
function candidatesAfter(run, rank, timeouts, runs) {
  const options = new Options(run, timeouts);
  const from = run.deviations.at(-1)?.position ?? 0;
  const points = run.points.filter(({ position }) => position >= from);
  const share = Math.max(LEAST_WORK, runs * WORK_PER_RUN) / (points.length * options.cost);
  /** @type {Explore.Candidate[]} */
  const candidates = [];
  for (const point of share < 1 ? sample(run, points, share) : points) {
    const earlier = run.plan.deviations.filter((deviation) => deviation.point !== point.key);
    for (const option of options.at(point)) {
      candidates.push({
        deviations: [...earlier, { point: point.key, delay: option.delay }],
        rank: rank + option.rank,
      });
    }
  }
  return { candidates, truncated: options.truncated || share < 1 };
}

module.exports = { Options, candidatesAfter };
