'use strict';

// What can be inferred from a histogram's samples, or from two histograms'.

const { outOfRange } = require('../../base/errors.js');
const { binomialQuantile, criticalT, twoTailed } = require('./distributions.js');

/** @typedef {import('./histogram.js').Samples} Samples */

const MOST_BUCKETS = 2 ** 24;

/** @param {object} fields */
const bare = (fields) => Object.setPrototypeOf(fields, null);

/** @param {Samples} samples With the variance of the population that they were drawn from. */
function summarize({ hdr: { totalCount: count, mean, stdDeviation } }) {
  return { count, mean, variance: stdDeviation ** 2 * count / (count - 1) };
}

/**
 * For each value that either has, in order: how often each has it, and has less.
 * @param {Samples} first
 * @param {Samples} second
 */
function* sideBySide(first, second) {
  const counts = [new Map(first.buckets()), new Map(second.buckets())];
  let less = [0, 0];
  for (const value of Float64Array.from(new Set(counts.flatMap((map) => [...map.keys()]))).sort()) {
    const equal = counts.map((map) => map.get(value) ?? 0);
    yield { equal, less };
    less = less.map((count, side) => count + equal[side]);
  }
}

/** @type {(first: Samples, second: Samples) => number} */
function ksTest(first, second) {
  const sizes = [first.hdr.totalCount, second.hdr.totalCount];
  let widest = 0;
  for (const { equal, less } of sideBySide(first, second)) {
    const [own, other] = sizes.map((size, side) => (less[side] + equal[side]) / size);
    widest = Math.max(widest, Math.abs(own - other) || 0);
  }
  return widest;
}

/** @type {(first: Samples, second: Samples) => { wins: number, pairs: number, ties: number }} */
function rankPairs(first, second) {
  let wins = 0;
  let ties = 0;
  for (const { equal, less } of sideBySide(first, second)) {
    wins += equal[0] * (less[1] + equal[1] / 2);
    ties += (equal[0] + equal[1]) ** 3 - (equal[0] + equal[1]);
  }
  return { wins, ties, pairs: first.hdr.totalCount * second.hdr.totalCount };
}

/** @type {(first: Samples, second: Samples) => number} */
function cliffsD(first, second) {
  const { wins, pairs } = rankPairs(first, second);
  return (2 * wins - pairs) / pairs || 0;
}

/** @type {(first: Samples, second: Samples) => object} */
function mannWhitneyTest(first, second) {
  const { wins, pairs, ties } = rankPairs(first, second);
  const count = first.hdr.totalCount + second.hdr.totalCount;
  const deviation = Math.sqrt(pairs / 12 * (count + 1 - ties / (count * (count - 1))));
  if (!(deviation > 0)) return bare({ uStatistic: 0, zScore: 0, pValue: 1 });
  const zScore = (wins - pairs / 2) / deviation;
  return bare({ uStatistic: wins, zScore, pValue: twoTailed(zScore) });
}

/** @type {(first: Samples, second: Samples) => number} */
function cohensD(first, second) {
  const [a, b] = [first, second].map(summarize);
  const pooled = (a.variance * (a.count - 1) + b.variance * (b.count - 1)) /
    (a.count + b.count - 2);
  return a.count > 1 && b.count > 1 && pooled > 0 ? (a.mean - b.mean) / Math.sqrt(pooled) : 0;
}

/** @type {(first: Samples, second: Samples, confidence: number) => object} */
function welchTest(first, second, confidence) {
  const [a, b] = [first, second].map(summarize);
  const [shareA, shareB] = [a.variance / a.count, b.variance / b.count];
  const error = Math.sqrt(shareA + shareB);
  if (!(a.count > 1 && b.count > 1 && error > 0)) {
    const confidenceInterval = bare({ lower: 0, upper: 0 });
    return bare({ tStatistic: 0, degreesOfFreedom: 0, pValue: 1, confidenceInterval });
  }
  const gap = a.mean - b.mean;
  const freedom = error ** 4 / (shareA ** 2 / (a.count - 1) + shareB ** 2 / (b.count - 1));
  const reach = criticalT(confidence, freedom) * error;
  return bare({
    tStatistic: gap / error,
    degreesOfFreedom: freedom,
    pValue: twoTailed(gap / error, freedom),
    confidenceInterval: bare({ lower: gap - reach, upper: gap + reach }),
  });
}

/** @type {(samples: Samples, confidence: number) => object} */
function meanCI(samples, confidence) {
  const { count, mean, variance } = summarize(samples);
  const reach = count > 1 ? criticalT(confidence, count - 1) * Math.sqrt(variance / count) : NaN;
  return bare({ mean: count > 0 ? mean : NaN, lower: mean - reach, upper: mean + reach });
}

/** @type {(samples: Samples, percentile: number, confidence: number) => object} */
function percentileCI(samples, percentile, confidence) {
  const count = samples.hdr.totalCount;
  const value = samples.valueAtRank(Math.round(percentile / 100 * count));
  if (count < 2) return bare({ value, lower: value, upper: value });
  const rankAt = (/** @type {number} */ tail) => binomialQuantile(tail, count, percentile / 100);
  const tail = (1 - confidence) / 2;
  const [lower, upper] = [rankAt(tail), rankAt(1 - tail) + 1].map((at) => samples.valueAtRank(at));
  return bare({ value, lower, upper });
}

/**
 * @param {Samples} samples
 * @param {(index: number) => number} boundAt The most that a new bucket holds.
 */
function rebucket(samples, boundAt) {
  const largest = samples.hdr.lowestEquivalentValue(samples.hdr.maxValue);
  if (boundAt(MOST_BUCKETS - 1) < largest) {
    throw outOfRange('the number of buckets', `<= ${MOST_BUCKETS}`, 'more');
  }
  /** @type {Map<number, number>} */
  const counts = new Map();
  /** @param {number} at @param {number} count */
  function addToBucket(at, count) {
    counts.set(boundAt(at), (counts.get(boundAt(at)) ?? 0) + count);
  }
  let index = 0;
  for (const [value, count] of samples.buckets()) {
    while (boundAt(index) < value) addToBucket(index++, 0);
    addToBucket(index, count);
  }
  return counts;
}

module.exports = {
  cliffsD, cohensD, ksTest, mannWhitneyTest, meanCI, percentileCI, rebucket, welchTest,
};
