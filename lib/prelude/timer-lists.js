'use strict';

// Timers of one duration form a first-in first-out ring, and the rings form a heap ordered by
// deadline, then by when that deadline was set (S14).

/** @typedef {{ _idlePrev: any, _idleNext: any }} Link A timer, or the list that closes the ring. */

/** @type {(TimerList | null)[]} */
const heap = Object.setPrototypeOf([], null);
const state = {
  size: 0,
  lastRank: 0,
  /** The lists by duration, chained. A Map would rehash as they come and go. */
  buckets: newBuckets(63),
};

/** @param {number} count Odd, so that round durations spread. */
function newBuckets(count) {
  /** @type {(TimerList | null)[]} */
  const buckets = [];
  for (let i = 0; i < count; i++) buckets[i] = null;
  return buckets;
}

class TimerList {
  /**
   * @param {number} duration
   * @param {number} deadline
   */
  constructor(duration, deadline) {
    /** @type {any} The newest timer. */
    this._idlePrev = this;
    /** @type {any} The oldest timer. */
    this._idleNext = this;
    this.duration = duration;
    this.deadline = deadline;
    this.rank = ++state.lastRank;
    this.position = -1;
    /** @type {TimerList | null} */
    this.nextInBucket = null;
  }
}

/**
 * @param {TimerList} a
 * @param {TimerList} b
 */
function precedes(a, b) {
  return a.deadline < b.deadline || (a.deadline === b.deadline && a.rank < b.rank);
}

/**
 * @param {TimerList} list
 * @param {number} position
 */
function place(list, position) {
  heap[position] = list;
  list.position = position;
}

/**
 * Puts `list` where it belongs, starting from the vacant `position`.
 * @param {TimerList} list
 * @param {number} position
 */
function settle(list, position) {
  while (position > 0 && precedes(list, heap[(position - 1) >> 1])) {
    const parent = (position - 1) >> 1;
    place(heap[parent], position);
    position = parent;
  }
  for (let child; (child = 2 * position + 1) < state.size; position = child) {
    if (child + 1 < state.size && precedes(heap[child + 1], heap[child])) child++;
    if (!precedes(heap[child], list)) break;
    place(heap[child], position);
  }
  place(list, position);
}

/** @param {number} duration */
function bucketOf(duration) {
  return (duration >>> 0) % state.buckets.length;
}

/** @param {TimerList} list */
function addToBucket(list) {
  const { buckets } = state;
  const index = bucketOf(list.duration);
  list.nextInBucket = buckets[index];
  buckets[index] = list;
}

/** @param {TimerList} list */
function removeFromBucket(list) {
  const { buckets } = state;
  const index = bucketOf(list.duration);
  let previous = buckets[index];
  if (previous === list) {
    buckets[index] = list.nextInBucket;
  } else {
    while (previous.nextInBucket !== list) previous = previous.nextInBucket;
    previous.nextInBucket = list.nextInBucket;
  }
  list.nextInBucket = null;
}

/** @param {number} duration */
function findList(duration) {
  const { buckets } = state;
  let list = buckets[bucketOf(duration)];
  while (list !== null && list.duration !== duration) list = list.nextInBucket;
  return list;
}

/** @param {number} duration @param {number} deadline */
function addList(duration, deadline) {
  if (state.size === state.buckets.length) {
    state.buckets = newBuckets(4 * state.size + 3);
    for (let i = 0; i < state.size; i++) addToBucket(heap[i]);
  }
  const list = new TimerList(duration, deadline);
  addToBucket(list);
  settle(list, state.size++);
  return list;
}

/** @param {Link} timer Not in any list. @param {number} duration @param {number} start */
function append(timer, duration, start) {
  const list = findList(duration) ?? addList(duration, start + duration);
  const newest = timer._idlePrev = list._idlePrev;
  timer._idleNext = list;
  newest._idleNext = list._idlePrev = timer;
}

/** @param {Link} timer Left as it is when in no list. */
function unlink(timer) {
  const previous = timer._idlePrev;
  if (previous === null) return;
  const next = previous._idleNext = timer._idleNext;
  next._idlePrev = previous;
  timer._idlePrev = timer._idleNext = null;
}

/** @param {number} duration */
function discardIfEmpty(duration) {
  const list = findList(duration);
  if (list === null || list._idleNext !== list) return;
  removeFromBucket(list);
  const last = heap[--state.size];
  heap[state.size] = null;
  if (last !== list) settle(last, list.position);
  list.position = -1;
}

/**
 * @param {TimerList} list
 * @param {number} deadline
 */
function requeue(list, deadline) {
  list.deadline = deadline;
  list.rank = ++state.lastRank;
  settle(list, list.position);
}

function earliestList() {
  return state.size === 0 ? null : heap[0];
}

/** Every waiting timer, list by list. */
function* allTimers() {
  for (let i = 0; i < state.size; i++) {
    for (let timer = heap[i]._idleNext; timer !== heap[i]; timer = timer._idleNext) yield timer;
  }
}

module.exports = { allTimers, append, discardIfEmpty, earliestList, requeue, unlink };
