'use strict';

// Calls a test's or a hook's function, in whichever style it was written, within its limits.

const { MAX_DELAY, clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { AbortError } = require('../../base/errors.js');
const { validateAbortSignal, validateNumber } = require('../../base/validate.js');
const { testFailure } = require('./failure.js');

/** @typedef {import('../../core/web/abort.js').AbortSignal} AbortSignal */
/** @typedef {import('./failure.js').Failure} Failure */
/** @typedef {{ timeout?: number | null, signal?: AbortSignal }} Limits */

/** @param {Limits} limits */
function validateLimits({ timeout, signal }) {
  if (timeout !== undefined && timeout !== null && timeout !== Infinity) {
    validateNumber(timeout, 'options.timeout', 0, MAX_DELAY);
  }
  if (signal !== undefined) validateAbortSignal(signal, 'options.signal');
}

/**
 * Calls `stop` when the time is up or the signal aborts.
 * @param {Limits} limits
 * @param {(failure: Failure) => void} stop
 * @returns {() => void} Ends the watch.
 */
function watchLimits({ timeout, signal }, stop) {
  const onTimeout = () => {
    stop(testFailure(`test timed out after ${timeout}ms`, 'testTimeoutFailure'));
  };
  const onAbort = () => {
    stop(testFailure(signal?.reason ?? new AbortError('The test was aborted'), 'testAborted'));
  };
  const timer = Number.isFinite(timeout) ? setTimeout(onTimeout, Number(timeout)).unref() : null;
  if (signal?.aborted) onAbort();
  else signal?.addEventListener('abort', onAbort);
  return () => {
    if (timer) clearTimeout(timer);
    signal?.removeEventListener('abort', onAbort);
  };
}

/**
 * A function with a second parameter finishes by calling it; any other by returning.
 * @param {Function} fn
 * @param {object} context
 * @returns {Promise<unknown>}
 */
async function invoke(fn, context) {
  if (fn.length < 2) return fn.call(context, context);
  const { promise, resolve, reject } = Promise.withResolvers();
  let calls = 0;
  const returned = fn.call(context, context, (/** @type {unknown} */ error) => {
    if (++calls === 2) {
      throw testFailure('callback invoked multiple times', 'multipleCallbackInvocations');
    }
    if (error) reject(error);
    else resolve(undefined);
  });
  if (!(returned instanceof Promise)) return promise;
  await Promise.allSettled([returned, Promise.race([promise, returned])]);
  throw testFailure('passed a callback but also returned a Promise', 'callbackAndPromisePresent');
}

module.exports = { invoke, validateLimits, watchLimits };
