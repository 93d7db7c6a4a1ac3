'use strict';

/**
 * How many items, at the start of a sorted list, pass the test.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => boolean} isBefore
 */
function countBefore(items, isBefore) {
  let low = 0;
  for (let high = items.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

module.exports = { countBefore };
