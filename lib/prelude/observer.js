'use strict';

// Tells the loop's observers about the queues that live in JavaScript. Callers test `observer.on`
// first, which is all that an unobserved program pays. Nothing here is on the stack while a
// callback runs, or marks an object, so an observed program prints the same errors and values.

const {
  isObserved, areFunctionsWanted, scheduled, scheduledUnnamed, entered, left, dropped, referenced,
  calling, serving, asking, threw,
} = binding('scheduler');

// As in loop::Queue.
const Queue = { TICK: 0, MICROTASK: 1, TIMER: 2, IMMEDIATE: 3 };

/** @type {WeakMap<object, number>} The ids of the timers and immediates that are waiting. */
const ids = new WeakMap();
const idOf = ids.get.bind(ids);
const setId = ids.set.bind(ids);

/** @typedef {{ id: number, callback: Function }} Ticket */

let areNamed = true;

/**
 * The query is left out, as it may hold secrets.
 * @param {unknown} method
 * @param {unknown} target
 */
function nameRequest(method, target) {
  if (typeof method !== 'string' || typeof target !== 'string') return 'a request';
  const end = target.indexOf('?');
  return `${method} ${end === -1 ? target : target.slice(0, end)}`;
}

const observer = {
  on: false,

  attach() {
    if (!isObserved()) return;
    observer.on = true;
    areNamed = areFunctionsWanted();
  },

  /**
   * @param {object} waiter A timer or an immediate.
   * @param {number} queue
   * @param {string} operation
   * @param {Function} callback
   * @param {number} delay
   */
  scheduled(waiter, queue, operation, callback, delay) {
    observer.dropped(waiter);
    setId(waiter, scheduled(queue, operation, callback, delay));
  },

  /** @param {object} waiter */
  entered(waiter) {
    entered(idOf(waiter) ?? 0, false);
  },

  left,

  /** @param {object} waiter */
  dropped(waiter) {
    const id = idOf(waiter);
    if (!id) return;
    dropped(id);
    setId(waiter, 0);
  },

  /**
   * @param {object} waiter
   * @param {boolean} holdsLoop
   */
  referenced(waiter, holdsLoop) {
    const id = idOf(waiter);
    if (id) referenced(id, holdsLoop);
  },

  /**
   * Names the program's function behind a callback of the library's own.
   * @param {unknown} callee
   * @param {unknown} [event] What it listens for.
   */
  calling(callee, event) {
    if (areNamed) calling(callee, typeof event === 'string' ? event : '');
  },

  /** @param {unknown} method @param {unknown} target */
  serving(method, target) {
    if (areNamed) serving(nameRequest(method, target));
  },

  /** @param {unknown} method @param {unknown} target */
  asking(method, target) {
    asking(nameRequest(method, target));
  },

  threw,

  /**
   * For a callback that runs once and cannot be cancelled. The ticket waits in its place.
   * @param {number} queue
   * @param {string} operation
   * @param {Function} callback
   * @returns {any}
   */
  ticket(queue, operation, callback) {
    const id = areNamed ? scheduled(queue, operation, callback, 0) : scheduledUnnamed(queue);
    return { id, callback };
  },

  /**
   * Gives back the callback, which must then be called and left.
   * @param {Ticket | Function} ticket What was queued before a debugger came has none.
   */
  redeem(ticket) {
    if (typeof ticket === 'function') return ticket;
    const { id, callback } = ticket;
    entered(id, true);
    return callback;
  },
};

module.exports = { observer, Queue };
