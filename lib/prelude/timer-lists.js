'use strict';

// Timers of one duration form a first-in first-out ring, and the rings form a heap ordered by
// deadline, then by when that deadline was set (S14).

/** @typedef {{ _idlePrev: any, _idleNext: any }} Link A timer, or the list that closes the ring. */

let lastRank = 0;

// Its methods are its own, so that patches to Map.prototype cannot reach it.
const { get, set, delete: remove } = Map.prototype;
/** @type {Map<number, TimerList>} */
const byDuration = Object.assign(new Map(), { get, set, delete: remove });
/** @type {TimerList[]} */
const heap = Object.setPrototypeOf([], null);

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
    this.rank = ++lastRank;
    this.position = -1;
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
  for (let child; (child = 2 * position + 1) < heap.length; position = child) {
    if (child + 1 < heap.length && precedes(heap[child + 1], heap[child])) child++;
    if (!precedes(heap[child], list)) break;
    place(heap[child], position);
  }
  place(list, position);
}

/** @param {Link} timer Not in any list. @param {number} duration @param {number} start */
function append(timer, duration, start) {
  let list = byDuration.get(duration);
  if (list === undefined) {
    list = new TimerList(duration, start + duration);
    byDuration.set(duration, list);
    settle(list, heap.length);
  }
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
  const list = byDuration.get(duration);
  if (list === undefined || list._idleNext !== list) return;
  byDuration.delete(duration);
  const last = heap[heap.length - 1];
  heap.length--;
  if (last !== list) settle(last, list.position);
  list.position = -1;
}

/**
 * @param {TimerList} list
 * @param {number} deadline
 */
function requeue(list, deadline) {
  list.deadline = deadline;
  list.rank = ++lastRank;
  settle(list, list.position);
}

function earliestList() {
  return heap.length === 0 ? null : heap[0];
}

/** Every waiting timer, list by list. */
function* allTimers() {
  for (let i = 0; i < heap.length; i++) {
    for (let timer = heap[i]._idleNext; timer !== heap[i]; timer = timer._idleNext) yield timer;
  }
}

module.exports = { allTimers, append, discardIfEmpty, earliestList, requeue, unlink };
