'use strict';

const { now } = require('../../prelude/clock.js');
const { invalidArgType } = require('../../base/errors.js');
const { validateFunction, validateObject } = require('../../base/validate.js');
const { isObserved } = require('./observed.js');
const { publishSpan } = require('./observer.js');

const NS_PER_MS = 1e6;

/**
 * Wraps `fn` so that each call is timed, up to the settling of the promise that it returns.
 * @param {Function} fn
 * @param {{ histogram?: { record(nanoseconds: number): void } }} [options]
 */
function timerify(fn, options = {}) {
  validateFunction(fn, 'fn');
  validateObject(options, 'options');
  const { histogram } = options;
  if (histogram !== undefined &&
      !(histogram instanceof require('./histogram.js').RecordableHistogram)) {
    throw invalidArgType('options.histogram', 'RecordableHistogram', histogram);
  }

  /**
   * @param {number} start
   * @param {unknown[]} args
   */
  function report(start, args) {
    const duration = now() - start;
    histogram?.record(Math.max(1, Math.ceil(duration * NS_PER_MS)));
    if (!isObserved('function')) return;
    Object.assign(publishSpan('function', fn.name, start, args, duration), args);
  }

  /**
   * @this {unknown}
   * @param {...unknown} args
   */
  function timerified(...args) {
    const start = now();
    const result = new.target ? Reflect.construct(fn, args) : Reflect.apply(fn, this, args);
    if (!new.target && typeof result?.finally === 'function') {
      return result.finally(() => report(start, args));
    }
    report(start, args);
    return result;
  }

  return Object.defineProperties(timerified, {
    length: { enumerable: true, value: fn.length },
    name: { enumerable: true, value: `timerified ${fn.name}` },
  });
}

module.exports = { timerify };
