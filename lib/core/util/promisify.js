'use strict';

// Conversions between callback functions and promise functions.

const { nextTick } = require('../../prelude/ticks.js');
const { falsyRejection } = require('../../base/errors.js');
const { validateFunction } = require('../../base/validate.js');

const { isPromise } = binding('values');

const CUSTOM = Symbol.for('nodejs.util.promisify.custom');

/** @param {Function} fn */
function markPromisified(fn) {
  return Object.defineProperty(fn, CUSTOM, { value: fn, configurable: true });
}

/**
 * @param {any} original
 * @returns {Function}
 */
function promisify(original) {
  validateFunction(original, 'original');
  if (original[CUSTOM]) {
    validateFunction(original[CUSTOM], 'util.promisify.custom');
    return markPromisified(original[CUSTOM]);
  }

  /**
   * @this {unknown}
   * @param {...unknown} args
   */
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      /** @type {(error: unknown, result: unknown) => void} */
      const callback = (error, result) => (error ? reject(error) : resolve(result));
      args.push(callback);
      if (isPromise(Reflect.apply(original, this, args))) {
        const message =
          'Calling promisify on a function that returns a Promise is likely a mistake.';
        process.emitWarning(message, 'DeprecationWarning', 'DEP0174');
      }
    });
  }

  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  markPromisified(promisified);
  return Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
}
promisify.custom = CUSTOM;

/**
 * @param {Function} callback
 * @param {unknown} reason
 */
function passRejection(callback, reason) {
  if (reason) return callback(reason);
  const error = falsyRejection(reason);
  Error.captureStackTrace(error, passRejection);
  return callback(error);
}

/** @param {Function} original */
function callbackify(original) {
  validateFunction(original, 'original');

  /**
   * @this {unknown}
   * @param {...any} args
   */
  function callbackified(...args) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    // Through a tick, so that a throw in the callback is an exception and not a rejection.
    Reflect.apply(original, this, args).then(
      (/** @type {unknown} */ value) => nextTick(callback, null, value),
      (/** @type {unknown} */ reason) => nextTick(passRejection, callback, reason),
    );
  }

  /** @type {PropertyDescriptorMap} */
  const properties = Object.getOwnPropertyDescriptors(original);
  if (typeof properties.length?.value === 'number') properties.length.value++;
  if (typeof properties.name?.value === 'string') properties.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, properties);
}

module.exports = { callbackify, promisify };
