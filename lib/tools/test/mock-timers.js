'use strict';

// A clock that moves only when a test says so.

const timers = require('../../core/timers/index.js');
const timerPromises = require('../../core/timers/promises.js');
const { MAX_DELAY } = require('../../prelude/timers.js');
const {
  abortError, invalidArgType, invalidArgValue, invalidState,
} = require('../../base/errors.js');
const { validateAbortSignal, validateArray, validateNumber } = require('../../base/validate.js');
const { replaceProperty } = require('./mock.js');
const { TimerHeap } = require('./timer-heap.js');

/** @typedef {import('../../core/web/abort.js').AbortSignal} AbortSignal */

const APIS = [
  'setTimeout', 'setInterval', 'setImmediate', 'Date', 'scheduler.wait', 'AbortSignal.timeout',
];

/** Immediates come before any timer that is due at the same moment. */
const IMMEDIATE = -1;

class MockTimer {
  #clock;
  #ref = true;
  due = 0;
  position = -1;

  /**
   * @param {Clock} clock
   * @param {() => void} fire
   * @param {number} delay
   * @param {boolean} repeats
   */
  constructor(clock, fire, delay, repeats) {
    this.#clock = clock;
    this.id = clock.nextId++;
    this.fire = fire;
    this.delay = delay;
    this.repeats = repeats;
    this.refresh();
  }

  refresh() {
    this.due = this.#clock.now + this.delay;
    this.#clock.pending.set(this.id, this);
    this.#clock.order.put(this);
    return this;
  }

  close() {
    this.#clock.pending.delete(this.id);
    this.#clock.order.remove(this);
    return this;
  }

  hasRef() { return this.#ref; }

  ref() {
    this.#ref = true;
    return this;
  }

  unref() {
    this.#ref = false;
    return this;
  }

  [Symbol.dispose]() { this.close(); }
  [Symbol.toPrimitive]() { return this.id; }
}

class Clock {
  nextId = 1;
  /** @type {Map<number, MockTimer>} */
  pending = new Map();
  /** @type {InstanceType<typeof TimerHeap<MockTimer>>} */
  order = new TimerHeap();

  /** @param {number} now */
  constructor(now) {
    this.now = now;
  }

  /**
   * @param {Function} callback
   * @param {number} delay
   * @param {unknown[]} [args]
   * @param {boolean} [repeats]
   */
  schedule(callback, delay, args = [], repeats = false) {
    const wait = delay <= MAX_DELAY ? Number(delay) : Number(delay > MAX_DELAY);
    const period = repeats ? Math.max(wait, 1) : wait;
    return new MockTimer(this, () => callback(...args), period, repeats);
  }

  /** @param {number} until */
  advance(until) {
    for (;;) {
      const next = this.order.entries[0];
      if (next === undefined || next.due > until) break;
      this.now = Math.max(this.now, next.due);
      if (next.repeats) {
        next.due += next.delay;
        this.order.put(next);
      } else {
        next.close();
      }
      next.fire();
    }
    this.now = Math.max(this.now, until);
  }

  /**
   * @param {number} delay
   * @param {unknown} value
   * @param {{ signal?: AbortSignal }} [options]
   */
  sleep(delay, value, { signal } = {}) {
    return new Promise((resolve, reject) => {
      if (signal !== undefined) validateAbortSignal(signal, 'options.signal');
      const abort = () => {
        timer.close();
        reject(abortError(signal));
      };
      const timer = this.schedule(() => {
        signal?.removeEventListener('abort', abort);
        resolve(value);
      }, delay);
      if (signal?.aborted) abort();
      else signal?.addEventListener('abort', abort, { once: true });
    });
  }

  /**
   * @param {number} delay
   * @param {unknown} value
   * @param {{ signal?: AbortSignal }} [options]
   */
  async* repeat(delay, value, { signal } = {}) {
    let owed = 0;
    let wake = () => {};
    const onAbort = () => wake();
    const timer = this.schedule(() => {
      owed++;
      wake();
    }, delay, [], true);
    signal?.addEventListener('abort', onAbort);
    try {
      for (;;) {
        if (owed === 0 && !signal?.aborted) {
          await new Promise((resolve) => { wake = () => resolve(undefined); });
        }
        if (owed === 0) throw abortError(signal);
        owed--;
        yield value;
      }
    } finally {
      timer.close();
      signal?.removeEventListener('abort', onAbort);
    }
  }
}

/** @param {Clock} clock */
function mockDate(clock) {
  /** @type {Record<string | symbol, unknown>} */
  const statics = { now: () => clock.now, isMock: true };
  return new Proxy(Date, {
    __proto__: null,
    apply: (Real) => new Real(clock.now).toString(),
    construct: (Real, args, newTarget) =>
      Reflect.construct(Real, args.length > 0 ? args : [clock.now], newTarget),
    get: (Real, name) => (Object.hasOwn(statics, name) ? statics[name] : Reflect.get(Real, name)),
  });
}

/**
 * @param {Clock} clock
 * @param {string} api
 * @returns {[object, string, unknown][]} The properties that mocking `api` replaces.
 */
function replacementsFor(clock, api) {
  if (api === 'Date') return [[globalThis, api, mockDate(clock)]];
  if (api === 'scheduler.wait') {
    const wait = (/** @type {number} */ delay, options = {}) =>
      clock.sleep(delay, undefined, options);
    return [[timerPromises.scheduler, 'wait', wait]];
  }
  if (api === 'AbortSignal.timeout') {
    const { AbortController, AbortSignal } = require('../../core/web/abort.js');
    const { DOMException } = require('../../core/web/dom-exception.js');
    return [[AbortSignal, 'timeout', (/** @type {number} */ delay) => {
      const controller = new AbortController();
      const reason = new DOMException('The operation was aborted due to timeout', 'TimeoutError');
      clock.schedule(() => controller.abort(reason), delay);
      return controller.signal;
    }]];
  }
  const repeats = api === 'setInterval';
  /** @type {(callback: Function, ...rest: any[]) => MockTimer} */
  const set = api === 'setImmediate' ?
    (callback, ...args) => clock.schedule(callback, IMMEDIATE, args) :
    (callback, delay, ...args) => clock.schedule(callback, Math.max(delay, 0), args, repeats);
  const clear = (/** @type {unknown} */ timer) => { clock.pending.get(Number(timer))?.close(); };
  const promised = api === 'setImmediate' ?
    clock.sleep.bind(clock, IMMEDIATE) : (repeats ? clock.repeat : clock.sleep).bind(clock);
  const clearName = api.replace('set', 'clear');
  return [
    [globalThis, api, set], [timers, api, set], [timerPromises, api, promised],
    [globalThis, clearName, clear], [timers, clearName, clear],
  ];
}

/** @param {number} time */
function validateTime(time) {
  validateNumber(time, 'time');
  if (!(time >= 0)) throw invalidArgValue('time', time, 'must be a positive integer');
}

class MockTimers {
  /** @type {Clock | undefined} */
  #clock;
  /** @type {(() => void)[]} */
  #undo = [];

  #enabledClock() {
    if (this.#clock) return this.#clock;
    throw invalidState('You should enable MockTimers first by calling the .enable function');
  }

  /** @param {{ apis?: string[], now?: number | Date }} [options] */
  enable({ apis = APIS, now = 0 } = {}) {
    if (this.#clock) throw invalidState('MockTimers is already enabled!');
    validateArray(apis, 'options.apis');
    for (const api of apis) {
      if (typeof api !== 'string') throw invalidArgType('options.apis', 'string', api);
      if (!APIS.includes(api)) {
        throw invalidArgValue('options.apis', api, `option ${api} is not supported`);
      }
    }
    const start = now instanceof Date ? now.getTime() : now;
    validateTime(start);
    const clock = this.#clock = new Clock(start);
    this.#undo = apis.flatMap((api) => replacementsFor(clock, api)).map(([object, name, value]) =>
      replaceProperty(object, name, { value, writable: true }));
  }

  tick(time = 1) {
    const clock = this.#enabledClock();
    validateTime(time);
    clock.advance(clock.now + time);
  }

  /** Sets the clock without running the timers that it passes. */
  setTime(time = 0) {
    validateTime(time);
    this.#enabledClock().now = time;
  }

  runAll() {
    const clock = this.#enabledClock();
    clock.advance(clock.pending.values().reduce((last, { due }) => Math.max(last, due), clock.now));
  }

  reset() {
    for (const undo of this.#undo.splice(0).reverse()) undo();
    this.#clock = undefined;
  }

  [Symbol.dispose]() {
    this.reset();
  }
}

module.exports = { MockTimers };
