'use strict';

// The timers as promises, on the same lists and the same immediate queue as callbacks (S20).

const { abortError, illegalConstructor, invalidThis } = require('../../base/errors.js');
const { addAbortListener } = require('../events/abort-listener.js');
const {
  validateAbortSignal, validateBoolean, validateNumber, validateObject,
} = require('../../base/validate.js');
const immediates = require('../../prelude/immediates.js');
const timers = require('../../prelude/timers.js');

/** @typedef {{ signal?: any, ref?: boolean }} Options */

/**
 * Throws if the wait must not start.
 * @param {unknown} delay
 * @param {Options} options
 */
function checkWait(delay, options) {
  if (delay !== undefined) validateNumber(delay, 'delay');
  validateObject(options, 'options');
  const { signal, ref } = options;
  validateAbortSignal(signal, 'options.signal');
  if (ref !== undefined) validateBoolean(ref, 'options.ref');
  if (signal?.aborted) throw abortError(signal);
}

/**
 * @param {(resolve: Function, value: unknown, delay?: number) => Disposable & { unref(): unknown }}
 *   start
 * @param {number | undefined} delay
 * @param {unknown} value
 * @param {Options} options
 * @returns {Promise<unknown>}
 */
function waitOnce(start, delay, value, options) {
  try {
    checkWait(delay, options);
  } catch (error) {
    return Promise.reject(error);
  }
  const { promise, resolve, reject } = Promise.withResolvers();
  const waiter = start(resolve, value, delay);
  const { signal, ref } = options;
  if (ref === false) waiter.unref();
  if (signal === undefined) return promise;
  const listening = addAbortListener(signal, () => {
    waiter[Symbol.dispose]();
    reject(abortError(signal));
  });
  // The extra step settles the result as many microtasks late as in Node.
  return promise.finally(() => listening[Symbol.dispose]()).then().then();
}

/** @type {Parameters<typeof waitOnce>[0]} */
const startTimeout = (resolve, value, delay) => timers.setTimeout(resolve, delay, value);
/** @type {Parameters<typeof waitOnce>[0]} */
const startImmediate = (resolve, value) => immediates.setImmediate(resolve, value);

/**
 * @param {number} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
function setTimeout(delay, value, options = {}) {
  return waitOnce(startTimeout, delay, value, options);
}

/**
 * @param {unknown} [value]
 * @param {Options} [options]
 */
function setImmediate(value, options = {}) {
  return waitOnce(startImmediate, undefined, value, options);
}

/**
 * Yields once for each period that has passed, also for those that passed before an abort.
 * @param {number} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* setInterval(delay, value, options = {}) {
  checkWait(delay, options);
  const { signal, ref } = options;
  let owed = 0;
  /** @type {((outcome?: unknown) => void) | undefined} */
  let wake;
  const interval = timers.setInterval(() => {
    owed++;
    wake?.();
    wake = undefined;
  }, delay);
  if (ref === false) interval.unref();
  const listening = signal && addAbortListener(signal, () => {
    timers.clearInterval(interval);
    wake?.(Promise.reject(abortError(signal)));
  });
  try {
    while (owed > 0 || !signal?.aborted) {
      if (owed === 0) await new Promise((resolve) => (wake = resolve));
      owed--;
      yield value;
    }
    throw abortError(signal);
  } finally {
    timers.clearInterval(interval);
    listening?.[Symbol.dispose]();
  }
}

const kScheduler = Symbol('kScheduler');

/** @param {any} value */
function checkScheduler(value) {
  if (!value?.[kScheduler]) throw invalidThis('Scheduler');
}

class Scheduler {
  constructor() {
    throw illegalConstructor();
  }

  yield() {
    checkScheduler(this);
    return setImmediate();
  }

  /**
   * @param {number} delay
   * @param {Options} [options]
   */
  wait(delay, options) {
    checkScheduler(this);
    return setTimeout(delay, undefined, options);
  }
}

/** @type {Scheduler} */
const scheduler = Object.assign(Object.create(Scheduler.prototype), { [kScheduler]: true });

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
