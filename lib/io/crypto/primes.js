'use strict';

const { codedError, outOfRange } = require('../../base/errors.js');
const {
  validateBoolean, validateFunction, validateInt32, validateObject,
} = require('../../base/validate.js');
const { binaryBytes, fromBigInt, toBigInt } = require('./inputs.js');
const { checked, runLater, runNow } = require('./jobs.js');

const native = binding('numbers');

/**
 * @param {unknown} number
 * @param {string} name
 */
function numberBytes(number, name) {
  if (typeof number !== 'bigint') {
    return binaryBytes(number, name, ['ArrayBuffer', 'TypedArray', 'Buffer', 'DataView', 'bigint']);
  }
  if (number < 0n) throw outOfRange(name, '>= 0', number);
  return fromBigInt(number);
}

/**
 * @param {number} size
 * @param {any} options
 * @returns {import('./jobs.js').Job<ArrayBuffer | bigint>}
 */
function generationJob(size, options) {
  validateObject(options, 'options');
  const { safe = false, bigint = false } = options;
  validateBoolean(safe, 'options.safe');
  validateBoolean(bigint, 'options.bigint');
  const [add, rem] = ['add', 'rem'].map((name) =>
    (options[name] === undefined ? undefined : numberBytes(options[name], `options.${name}`)));
  // OpenSSL would search for ever, or find a prime that is not random.
  if (add && toBigInt(add).toString(2).length > size) {
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', 'invalid options.add');
  }
  if (add && rem && toBigInt(rem) >= toBigInt(add)) {
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', 'invalid options.rem');
  }
  return {
    start: (done) => native.generatePrime(size, safe, add, rem, done),
    finish(outcome) {
      const prime = checked(outcome, 'could not generate prime');
      return bigint ? toBigInt(prime) : prime;
    },
  };
}

/**
 * @param {Uint8Array} candidate
 * @param {any} options
 * @returns {import('./jobs.js').Job<boolean>}
 */
function checkJob(candidate, options) {
  validateObject(options, 'options');
  // OpenSSL makes at least 64 rounds, and more for a large number, whatever it is asked.
  const { checks = 0 } = options;
  validateInt32(checks, 'options.checks', 0);
  return { start: (done) => native.checkPrime(candidate, done), finish: checked };
}

/** @type {Record<string, (...args: any[]) => unknown>} */
module.exports = {
  generatePrime(size, options, callback) {
    validateInt32(size, 'size', 1);
    if (typeof options === 'function') [options, callback] = [{}, options];
    validateFunction(callback, 'callback');
    runLater(generationJob(size, options), callback);
  },

  generatePrimeSync(size, options = {}) {
    validateInt32(size, 'size', 1);
    return runNow(generationJob(size, options));
  },

  checkPrime(candidate, options = {}, callback = undefined) {
    const bytes = numberBytes(candidate, 'candidate');
    if (typeof options === 'function') [options, callback] = [{}, options];
    validateFunction(callback, 'callback');
    runLater(checkJob(bytes, options), callback);
  },

  checkPrimeSync(candidate, options = {}) {
    return runNow(checkJob(numberBytes(candidate, 'candidate'), options));
  },
};
