'use strict';

// The warnings for a timer's delay that is out of range (S12).

const warned = { negative: false, nan: false };

/**
 * @param {string} problem
 * @param {string} type
 */
function warn(problem, type) {
  process.emitWarning(`${problem}\nTimeout duration was set to 1.`, type);
}

/** @param {number} delay Negative, NaN or too large. */
function warnOfDelay(delay) {
  if (delay > 0) {
    warn(`${delay} does not fit into a 32-bit signed integer.`, 'TimeoutOverflowWarning');
  } else if (delay < 0) {
    if (!warned.negative) warn(`${delay} is a negative number.`, 'TimeoutNegativeWarning');
    warned.negative = true;
  } else {
    if (!warned.nan) warn(`${delay} is not a number.`, 'TimeoutNaNWarning');
    warned.nan = true;
  }
}

module.exports = { warnOfDelay };
