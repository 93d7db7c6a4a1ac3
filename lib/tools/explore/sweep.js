'use strict';

// Tries every way to deviate once more from a run. Each of its runs takes the best candidate left
// in every stretch, so it needs about as many runs as the busiest stretch has candidates. One
// counts as tried only if its run shows that the others did not get in its way.

const { Options } = require('./candidates.js');
const { eventsDuring, indexAfter, isMachinery } = require('./causality.js');
const { conflicts } = require('./journal.js');
const { Pack, address } = require('./pack.js');
const { classifier, heldEvent, heldFor, holdsEffect, letsOthersPass, offspringOf } =
  require('./points.js');

/** Beyond this many, points are sampled, and the sweep is not complete. */
const MOST_POINTS = 40_000;
/** How many of a stretch's candidates are offered to a run that has no room for the best. */
const MOST_OFFERS = 4;
const MOST_EVENTS_FOLLOWED = 4096;
const MOST_FOLLOW_UPS = 16;
/** Less than an iteration of the loop takes. */
const SAME_MOMENT = 8;

/** How much of a run a candidate keeps to itself. It asks for more when it is disturbed. */
const [OWN_STRETCH, ALL_IT_PASSES, WHOLE_RUN] = [0, 1, 2];

/**
 * @typedef {import('./candidates.js').Option & {
 *   point: Explore.Point, stretch: number, room: number, isSettled?: boolean, isFollowUp?: boolean
 * }} Candidate
 */

/** @param {Explore.Run} run @param {(point: Explore.Point) => string} classOf */
function countClasses({ points }, classOf) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const name of points.map(classOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  return counts;
}

/** @param {Explore.Point[]} deviations Those whose delay shares some time with another's. */
function overlapping(deviations) {
  const found = new Set();
  /** @type {Explore.Point[]} */
  let open = [];
  for (const point of deviations.filter(heldFor)) {
    open = [...open.filter(({ time, delay }) => time + delay > point.time), point];
    if (open.length > 1) for (const each of open) found.add(each);
  }
  return found;
}

/**
 * When the first thing happens, after a hold has ended, that does not follow from the held event.
 * @param {Explore.Run} run
 * @param {Explore.Point} point
 * @param {number} end
 */
function nextUnprompted(run, point, end) {
  const offspring = offspringOf(run, point);
  const first = indexAfter(run.events, end - 1);
  const ahead = run.events.slice(first, first + MOST_EVENTS_FOLLOWED);
  const stranger = ahead.find((event) => !offspring.takes(event) && !isMachinery(event.task));
  return stranger?.time ?? (ahead.length < MOST_EVENTS_FOLLOWED ? Infinity : ahead.at(-1).time);
}

class Sweep {
  /** Candidates that were run, or shown to be the same as one that was. */
  tried = 0;
  left = 0;

  #run;
  #ground;
  #options;
  #classOf;
  #classCounts;
  /** @type {Map<number, Candidate[]>} By stretch, with the best last. */
  #queues;
  /** @type {Map<Explore.Point, Candidate[]>} */
  #byPoint;

  /**
   * Each schedule is made once: a run is extended only at or after its last deviation.
   * @param {Explore.Run} run
   * @param {Explore.Ground} ground
   * @param {(point: Explore.Point) => boolean} [isOurs]
   */
  constructor(run, ground, isOurs = () => true) {
    this.#run = run;
    this.#ground = ground;
    this.#options = new Options(run, ground.timeouts);
    this.#classOf = classifier(run);
    this.#classCounts = countClasses(run, this.#classOf);
    const from = run.deviations.at(-1)?.position ?? 0;
    const points = run.points.filter((point) => point.position >= from && isOurs(point));
    this.isSampled = points.length > MOST_POINTS;
    const candidates = this.#list(points).sort((a, b) => b.rank - a.rank);
    this.left = candidates.length;
    this.#queues = Map.groupBy(candidates, ({ stretch }) => stretch);
    this.#byPoint = Map.groupBy(candidates, ({ point }) => point);
  }

  get leftAlone() {
    return this.#options.leftAlone;
  }

  /**
   * Many tests share a line of code, so each line is tried once before any is tried again.
   * @param {Explore.Point[]} points
   * @returns {Candidate[]} Later points first, so that among equals they wait.
   */
  #list(points) {
    const classes = [...Map.groupBy(points, this.#classOf).values()];
    const share = this.isSampled ? MOST_POINTS / classes.length : Infinity;
    const startsLate = this.#ground.failsByDefault;
    return classes.flatMap((members) => {
      let repeats = 0;
      // Keys are hashes, so they pick evenly, and the same points on every machine.
      const chosen = members.filter(({ key }) => key < 2 ** 48 * (share / members.length));
      return chosen.flatMap((point) => {
        const options = this.#options.at(point);
        const stretch = this.#options.stretches.at(point.next);
        const penalty = options.length > 0 ? Math.log2(++repeats) / 2 : 0;
        // Where programs collide by default, it is most often because they start together.
        const bonus = startsLate && point.kind === 'start' ? 2 : 0;
        return options.map((option) => (
          { ...option, point, stretch, room: OWN_STRETCH, rank: option.rank + penalty - bonus }));
      });
    }).sort((a, b) => b.point.position - a.point.position);
  }

  /** The queues that have a candidate waiting, the one with the best first. */
  #openQueues() {
    for (const [stretch, queue] of this.#queues) {
      while (queue.at(-1)?.isSettled) queue.pop();
      if (queue.length === 0) this.#queues.delete(stretch);
    }
    return [...this.#queues.values()].sort((a, b) => (
      a.at(-1).rank - b.at(-1).rank || a.at(-1).stretch - b.at(-1).stretch));
  }

  /** That of the best candidate that is waiting. */
  get rank() {
    return this.#openQueues()[0]?.at(-1).rank ?? Infinity;
  }

  /** @returns {{ deviations: Explore.Deviation[], picks: Candidate[] } | undefined} */
  propose() {
    const pack = new Pack(this.#run, this.#ground.timeouts, this.#ground.mostPackedDelay);
    /** @type {Candidate[]} */
    const picks = [];
    /** @param {Candidate} candidate */
    const offer = ({ point, delay, stretch, room, isSettled }) => {
      const isBest = picks.length === 0;
      if (isSettled || (room === WHOLE_RUN && !isBest)) return false;
      const isWide = (isBest || room === ALL_IT_PASSES) && letsOthersPass(point);
      const last = isWide ? this.#options.stretches.atTime(point.time + delay) : stretch;
      const length = Math.max(1, last - stretch + 1);
      return pack.add(point, delay, Array.from({ length }, (_, index) => stretch + index));
    };
    for (const queue of this.#openQueues()) {
      const pick = queue.slice(-MOST_OFFERS).findLast(offer);
      if (pick === undefined) continue;
      picks.push(...queue.splice(queue.lastIndexOf(pick), 1));
      if (pick.room === WHOLE_RUN) break;
    }
    return picks.length > 0 ? { deviations: this.deviationsWith(picks), picks } : undefined;
  }

  /** @param {Candidate[]} picks */
  deviationsWith(picks) {
    const earlier = this.#run.deviations
      .filter((deviation) => !picks.some(({ point }) => point === deviation))
      .map(({ key, delay }) => ({ point: key, delay }));
    return [...earlier, ...address(picks)];
  }

  /**
   * @param {Explore.Run} run
   * @param {Candidate[]} picks
   * @returns {Candidate[]} Those that it has tried.
   */
  observe(run, picks) {
    const isSpoilt = run.hang !== undefined || this.#ground.timeouts.wasCrossed(run);
    const landed =
      new Map(run.deviations.flatMap((each) => [[each.key, each], [each.alias, each]]));
    const counts = countClasses(run, classifier(run));
    const crowded = overlapping(run.deviations);
    const first = Math.min(...picks.map(({ point }) => point.position));
    const tried = picks.filter((pick) => {
      const { point, delay } = pick;
      const actual = landed.get(point.position === first ? point.key : point.alias);
      // If its line ran more or less often, the alias may have named another of its points.
      const name = this.#classOf(point);
      const hasLanded = actual?.key === point.key ||
        (actual !== undefined && counts.get(name) === this.#classCounts.get(name));
      const passed = hasLanded && letsOthersPass(point) ? eventsDuring(run, actual) : undefined;
      const wasAlone = hasLanded && (picks.length === 1 || !crowded.has(actual));
      const wasMasked = !wasAlone &&
        !(passed?.length >= eventsDuring(this.#run, point, delay).length - 1 && pick.passesEvents);
      if (picks.length > 1 && (isSpoilt || (hasLanded && wasMasked))) {
        this.#requeue(pick, pick.room + 1);
      } else if (picks.length > 1 && !hasLanded) {
        this.#requeue(pick, point.position === first ? WHOLE_RUN : pick.room);
      } else {
        if (passed && wasAlone && !isSpoilt && run.exitCode === this.#run.exitCode) {
          this.#dropEquals(pick, run, actual, passed);
          if (!pick.isFollowUp) this.#followUp(pick, actual, passed);
        }
        return this.#settle(pick);
      }
      return false;
    });
    return tried;
  }

  /**
   * If nothing happened in the rest of a hold, everything was waiting for the held event or for a
   * timer. Delays that end in that quiet time give the same order.
   * @param {Candidate} pick
   * @param {Explore.Run} run
   * @param {Explore.Point} actual Its point in that run.
   * @param {Explore.Event[]} passed
   */
  #dropEquals({ point }, run, actual, passed) {
    const end = actual.time + actual.delay;
    const quietFrom = (passed.at(-1)?.time ?? -Infinity) - actual.time;
    const quietUntil = nextUnprompted(run, actual, end) - actual.time;
    for (const other of this.#byPoint.get(point)) {
      const isEqual = other.passesEvents && other.delay > quietFrom && other.delay <= quietUntil;
      if (isEqual && other.delay !== actual.delay) this.#settle(other);
    }
  }

  /**
   * A hold may let events happen that the run had not shown. It can end after any of those too.
   * @param {Candidate} pick
   * @param {Explore.Point} actual
   * @param {Explore.Event[]} passed
   */
  #followUp(pick, actual, passed) {
    const { point, delay } = pick;
    const offspring = offspringOf(this.#run, point);
    const usual = eventsDuring(this.#run, point, delay).filter((event) => !offspring.takes(event));
    const first = passed.findIndex(({ label }, index) => label !== usual[index]?.label);
    if (first === -1) return;
    const held = heldEvent(this.#run, point);
    const known = this.#byPoint.get(point);
    for (const event of passed.slice(first, -1).slice(0, MOST_FOLLOW_UPS)) {
      const end = event.time + 1 - actual.time;
      const isRival = held !== undefined && conflicts(held, event);
      const isKnown = event.time === passed.at(-1).time ||
        known.some((other) => Math.abs(other.delay - end) < SAME_MOMENT);
      if (isKnown || (holdsEffect(point) && !isRival)) continue;
      const rank = pick.rank + (isRival ? 1 : 2);
      const candidate = { ...pick, delay: end, rank, passesEvents: true, isFollowUp: true };
      known.push(candidate);
      this.left++;
      this.#enqueue(candidate);
    }
  }

  /** @param {Candidate} candidate */
  #settle(candidate) {
    if (candidate.isSettled) return false;
    candidate.isSettled = true;
    this.tried++;
    this.left--;
    return true;
  }

  /** @param {Candidate} candidate @param {number} room */
  #requeue(candidate, room) {
    candidate.room = room;
    this.#enqueue(candidate);
  }

  /** @param {Candidate} candidate */
  #enqueue(candidate) {
    const { stretch, rank } = candidate;
    if (!this.#queues.has(stretch)) this.#queues.set(stretch, []);
    const queue = this.#queues.get(stretch);
    queue.splice(queue.findLastIndex((other) => other.rank >= rank) + 1, 0, candidate);
  }
}

module.exports = { Sweep };
