'use strict';

// Searches by halves, where each question costs a run and some answers are likelier than others.

/**
 * @param {number[]} weights
 * @returns {number} Where to cut them in two parts of about equal weight, neither of them empty.
 */
function middleOf(weights) {
  const half = weights.reduce((sum, weight) => sum + weight, 0) / 2;
  let cut = 1;
  for (let sum = weights[0]; cut < weights.length - 1 && sum + weights[cut] / 2 < half; cut++) {
    sum += weights[cut];
  }
  return cut;
}

/**
 * @template Item
 * @param {Item[]} items The test is taken to be false up to one of them, and true from there on.
 * @param {(item: Item) => boolean} test
 * @param {number[]} [weights] How likely each is to be that one, and last that none is.
 * @returns {number} Its index, or the number of items.
 */
function firstTrue(items, test, weights = Array(items.length + 1).fill(1)) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const probe = low + middleOf(weights.slice(low, high + 1)) - 1;
    if (test(items[probe])) high = probe;
    else low = probe + 1;
  }
  return low;
}

module.exports = { firstTrue, middleOf };
