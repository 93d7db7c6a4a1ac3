'use strict';

const { outOfRange } = require('../../base/errors.js');
const { validateArray } = require('../../base/validate.js');

const { monotonicNs } = binding('scheduler');

const NS_PER_SECOND = 1e9;

/** @param {[number, number]} [since] */
function hrtime(since) {
  const now = monotonicNs();
  const seconds = Number(now / BigInt(NS_PER_SECOND));
  const nanoseconds = Number(now % BigInt(NS_PER_SECOND));
  if (since === undefined) return [seconds, nanoseconds];
  validateArray(since, 'time');
  if (since.length !== 2) throw outOfRange('time', '2', since.length);
  const borrow = nanoseconds < since[1] ? 1 : 0;
  return [seconds - since[0] - borrow, nanoseconds - since[1] + borrow * NS_PER_SECOND];
}

hrtime.bigint = () => monotonicNs();

module.exports = { hrtime };
