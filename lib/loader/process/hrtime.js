'use strict';

const { outOfRange } = require('../../base/errors.js');
const { validateArray } = require('../../base/validate.js');

const { monotonicNs } = binding('scheduler');

const NS_PER_SECOND = 1e9;
const reading = new BigUint64Array(1);
const halves = new Uint32Array(reading.buffer);

/** @param {[number, number]} [since] */
function hrtime(since) {
  // In halves, since dividing a BigInt and converting it are slow.
  reading[0] = monotonicNs();
  const rest = halves[1] * (2 ** 32 - 4 * NS_PER_SECOND) + halves[0];
  const wholeSeconds = Math.floor(rest / NS_PER_SECOND);
  const seconds = halves[1] * 4 + wholeSeconds;
  const nanoseconds = rest - wholeSeconds * NS_PER_SECOND;
  if (since === undefined) return [seconds, nanoseconds];
  validateArray(since, 'time');
  if (since.length !== 2) throw outOfRange('time', '2', since.length);
  const borrow = nanoseconds < since[1] ? 1 : 0;
  return [seconds - since[0] - borrow, nanoseconds - since[1] + borrow * NS_PER_SECOND];
}

hrtime.bigint = () => monotonicNs();

module.exports = { hrtime };
