'use strict';

// Tells the loop's observers about the queues that live in JavaScript. Callers test `observer.on`
// first, which is all that an unobserved program pays.

const { isObserved, scheduled, entered, left, dropped, referenced, calling } = binding('scheduler');

const { apply, defineProperty } = Reflect;

// As in loop::Queue.
const Queue = { TICK: 0, MICROTASK: 1, TIMER: 2, IMMEDIATE: 3 };

const ID = Symbol('callbackId');

/** @typedef {object & { [ID]?: number }} Waiter A timer or an immediate. */

const observer = {
  on: false,

  attach() {
    if (isObserved()) observer.on = true;
  },

  /**
   * @param {Waiter} waiter
   * @param {number} queue
   * @param {string} operation
   * @param {Function} callback
   * @param {number} delay
   */
  scheduled(waiter, queue, operation, callback, delay) {
    observer.dropped(waiter);
    const value = scheduled(queue, operation, callback, delay);
    // Hidden, so that printing a timer shows the same with tracing on.
    const descriptor = { __proto__: null, value, writable: true };
    defineProperty(waiter, ID, descriptor);
  },

  /** @param {Waiter} waiter */
  entered(waiter) {
    entered(waiter[ID] ?? 0, '');
  },

  left,

  /** @param {Waiter} waiter */
  dropped(waiter) {
    if (!waiter[ID]) return;
    dropped(waiter[ID]);
    waiter[ID] = 0;
  },

  /**
   * @param {Waiter} waiter
   * @param {boolean} holdsLoop
   */
  referenced(waiter, holdsLoop) {
    if (waiter[ID]) referenced(waiter[ID], holdsLoop);
  },

  /**
   * Names the program's function behind a callback of the library's own.
   * @param {unknown} callee
   * @param {unknown} [event] What it listens for.
   */
  calling(callee, event) {
    calling(callee, typeof event === 'string' ? event : '');
  },

  /**
   * For a callback that runs once and cannot be cancelled.
   * @param {number} queue
   * @param {string} operation
   * @param {Function} callback
   */
  wrap(queue, operation, callback) {
    const id = scheduled(queue, operation, callback, 0);
    return (/** @type {unknown[]} */ ...args) => {
      entered(id, '');
      try {
        apply(callback, undefined, args);
      } finally {
        left();
        dropped(id);
      }
    };
  },
};

module.exports = { observer, Queue };
