'use strict';

// `util.debounce` and `util.throttle`. Every call of a limited function returns a promise.

const { now } = require('../../prelude/clock.js');
const { MAX_DELAY, clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { AbortError, abortError, codedError } = require('../../base/errors.js');
const { addAbortListener } = require('../events/abort-listener.js');
const validate = require('../../base/validate.js');

/** @typedef {PromiseWithResolvers<unknown> & { args: unknown[] }} Call */
/** @typedef {{ aborted: boolean, reason?: unknown }} Signal */

/** The calls that have not started, and the timer on which they wait. */
class Backlog {
  /** @type {Call[]} */
  calls = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer = undefined;
  #keepsAlive = true;
  #signal;

  /** @param {Signal | undefined} signal */
  constructor(signal) {
    validate.validateAbortSignal(signal, 'options.signal');
    if (signal?.aborted) throw abortError(signal);
    if (signal) addAbortListener(signal, () => this.cancel(signal.reason));
    this.#signal = signal;
  }

  /**
   * @param {number} delay
   * @param {() => void} callback
   */
  wait(delay, callback) {
    this.stopWaiting();
    this.timer = setTimeout(() => {
      this.timer = undefined;
      callback();
    }, delay);
    if (!this.#keepsAlive) this.timer.unref();
  }

  stopWaiting() {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  /** @param {unknown} reason */
  cancel(reason) {
    this.stopWaiting();
    const error = new AbortError(undefined, reason === undefined ? undefined : { cause: reason });
    for (const call of this.calls.splice(0)) call.reject(error);
  }

  /**
   * The limited function, with the controls that both kinds have.
   * @param {Function} fn
   * @param {(call: Call) => void} accept
   */
  expose(fn, accept) {
    /** @param {...unknown} args */
    const limited = (...args) => {
      const call = { ...Promise.withResolvers(), args };
      if (this.#signal?.aborted) call.reject(abortError(this.#signal));
      else accept(call);
      return call.promise;
    };
    /** @param {boolean} keepsAlive */
    const setRef = (keepsAlive) => {
      this.#keepsAlive = keepsAlive;
      this.timer?.[keepsAlive ? 'ref' : 'unref']();
      return limited;
    };
    Object.assign(limited, {
      cancel: (/** @type {unknown} */ reason) => this.cancel(reason),
      ref: () => setRef(true),
      unref: () => setRef(false),
    });
    return Object.defineProperties(limited, {
      name: { value: fn.name },
      length: { value: fn.length },
      pending: { get: () => this.calls.at(-1)?.promise ?? null },
      pendingCount: { get: () => this.calls.length },
    });
  }
}

/**
 * Runs `fn` with the newest arguments and gives its outcome to all the calls.
 * @param {Function} fn
 * @param {Function} receiver
 * @param {Call[]} calls
 */
function settle(fn, receiver, calls) {
  try {
    const result = Reflect.apply(fn, receiver, calls[calls.length - 1].args);
    for (const call of calls) call.resolve(result);
  } catch (error) {
    for (const call of calls) call.reject(error);
  }
}

/**
 * @param {Function} fn
 * @param {number} wait
 * @param {{ leading?: boolean, rejectOnCancel?: boolean, signal?: Signal }} [options]
 */
function debounce(fn, wait, options = {}) {
  validate.validateFunction(fn, 'fn');
  validate.validateInteger(wait, 'wait', 0, MAX_DELAY);
  validate.validateObject(options, 'options');
  const { leading = false, rejectOnCancel = false, signal } = options;
  validate.validateBoolean(leading, 'options.leading');
  validate.validateBoolean(rejectOnCancel, 'options.rejectOnCancel');

  const backlog = new Backlog(signal);
  const flush = () => {
    backlog.stopWaiting();
    if (backlog.calls.length > 0) settle(fn, debounced, backlog.calls.splice(0));
  };
  const debounced = backlog.expose(fn, (call) => {
    const isFirst = backlog.timer === undefined;
    backlog.wait(wait, flush);
    if (leading && isFirst) return settle(fn, debounced, [call]);
    if (rejectOnCancel)
      backlog.calls.pop()?.reject(new AbortError('The debounced call was superseded'));
    backlog.calls.push(call);
  });
  return Object.assign(debounced, { flush });
}

/**
 * @typedef {object} ThrottleOptions
 * @property {number} [concurrency]
 * @property {number} [maxPending]
 * @property {'queue' | 'drop'} [overflow]
 * @property {Signal} [signal]
 * @property {boolean} [strict] Counts starts over a sliding window rather than fixed ones.
 */

/**
 * @param {Function} fn
 * @param {number} limit
 * @param {number} interval
 * @param {ThrottleOptions} [options]
 */
function throttle(fn, limit, interval, options = {}) {
  validate.validateFunction(fn, 'fn');
  validate.validateInteger(limit, 'limit', 1);
  validate.validateInteger(interval, 'interval', 0, MAX_DELAY);
  validate.validateObject(options, 'options');
  const {
    concurrency = Infinity,
    maxPending = Infinity,
    overflow = 'queue',
    strict = false,
  } = options;
  if (concurrency !== Infinity) validate.validateInteger(concurrency, 'options.concurrency', 1);
  if (maxPending !== Infinity) validate.validateInteger(maxPending, 'options.maxPending', 0);
  validate.validateOneOf(overflow, 'options.overflow', ['queue', 'drop']);
  validate.validateBoolean(strict, 'options.strict');

  const backlog = new Backlog(options.signal);
  /** @type {number[]} When each recent start stops counting against the limit. */
  const expiries = [];
  let active = 0;

  const hasRoom = () => {
    while (expiries.length > 0 && expiries[0] <= now()) expiries.shift();
    return expiries.length < limit && active < concurrency;
  };
  /** @param {Call} call */
  const start = (call) => {
    expiries.push((strict ? undefined : expiries[0]) ?? now() + interval);
    active++;
    const finish = () => {
      active--;
      drain();
    };
    const outcome = new Promise((resolve) => resolve(Reflect.apply(fn, throttled, call.args)));
    outcome.finally(finish).then(call.resolve, call.reject);
  };
  const drain = () => {
    while (backlog.calls.length > 0 && hasRoom())
      start(/** @type {Call} */ (backlog.calls.shift()));
    if (backlog.calls.length === 0) backlog.stopWaiting();
    else if (expiries.length >= limit)
      backlog.wait(Math.max(Math.ceil(expiries[0] - now()), 1), drain);
  };
  const hasImmediateCapacity = () => backlog.calls.length === 0 && hasRoom();
  const throttled = backlog.expose(fn, (call) => {
    if (hasImmediateCapacity()) return start(call);
    if (overflow === 'drop' || backlog.calls.length >= maxPending) {
      const message = 'The call was dropped by the throttled function';
      // Dropping is routine: a caller that ignores the promise is not at fault.
      call.promise.catch(() => {});
      return call.reject(codedError(Error, 'ERR_THROTTLED', message));
    }
    backlog.calls.push(call);
    drain();
  });
  Object.defineProperty(throttled, 'activeCount', { get: () => active });
  return Object.assign(throttled, { hasImmediateCapacity });
}

module.exports = { debounce, throttle };
