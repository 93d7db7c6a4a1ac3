'use strict';

// The `expectFailure` option: true, a label, what `assert.throws` takes, or `{ label, match }`.

const { invalidArgValue } = require('../../base/errors.js');
const { testFailure } = require('./failure.js');

/**
 * @typedef {import('./failure.js').Failure} Failure
 * @typedef {{ label: string | true, match?: unknown }} Expectation
 */

/**
 * @param {any} option
 * @returns {Expectation | undefined}
 */
function toExpectation(option) {
  if (option === undefined || option === null || option === false) return undefined;
  if (Object(option) !== option) return { label: (typeof option === 'string' && option) || true };
  if (typeof option === 'function' || option instanceof RegExp || option instanceof Error) {
    return { label: true, match: option };
  }
  const keys = Object.keys(option);
  if (keys.length === 0) {
    throw invalidArgValue('options.expectFailure', option, 'must not be an empty object');
  }
  if (keys.some((key) => key !== 'label' && key !== 'match')) return { label: true, match: option };
  return { label: option.label || true, match: option.match };
}

/**
 * What is wrong with a test that should have failed, if anything is.
 * @param {Expectation} expectation
 * @param {Failure | null} failure
 * @returns {Failure | null}
 */
function judgeExpected({ match }, failure) {
  if (!failure) return testFailure('test was expected to fail but passed', 'expectedFailure');
  if (match === undefined) return null;
  try {
    require('../assert/index.js').throws(() => { throw failure.cause; }, match);
    return null;
  } catch (mismatch) {
    return testFailure(mismatch, 'testCodeFailure',
      'The test failed, but the error did not match the expected validation');
  }
}

module.exports = { judgeExpected, toExpectation };
