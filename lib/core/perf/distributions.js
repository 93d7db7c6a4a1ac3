'use strict';

// The probability distributions that a histogram's tests and intervals need. All three come from
// the incomplete beta function.

const MOST_TERMS = 100_000;
/** Student's t with this many degrees of freedom is the normal distribution to seven digits. */
const NEARLY_NORMAL = 1e7;

/**
 * By Stirling's series, which is accurate from 15 on.
 * @param {number} x
 * @returns {number}
 */
function logGamma(x) {
  if (x < 15) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/**
 * The regularized function, by its continued fraction (DLMF 8.17.22).
 * @param {number} x
 * @param {number} a
 * @param {number} b
 * @returns {number}
 */
function incompleteBeta(x, a, b) {
  if (x <= 0) return 0;
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a);
  let fraction = 1;
  for (let term = 1, above = 1, below = 0; term < MOST_TERMS; term++) {
    const m = term >> 1;
    const part = x * (term % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m)) /
      ((a + term - 1) * (a + term));
    above = 1 + part / above;
    below = 1 / (1 + part * below);
    const change = above * below;
    fraction *= change;
    if (Math.abs(change - 1) < 1e-14) break;
  }
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b);
  return Math.exp(a * Math.log(x) + b * Math.log1p(-x) - logBeta) / (a * fraction);
}

/**
 * The chance of a statistic at least as far from 0.
 * @param {number} statistic
 * @param {number} [freedom] of Student's t. Without it, the distribution is normal.
 */
function twoTailed(statistic, freedom = NEARLY_NORMAL) {
  return incompleteBeta(freedom / (freedom + statistic ** 2), freedom / 2, 0.5);
}

/**
 * The least number up to `high`, to within `precision`, that is enough.
 * @param {(x: number) => boolean} isEnough
 * @param {number} high
 * @param {number} precision
 */
function bisect(isEnough, high, precision) {
  for (let low = 0; high - low > Math.max(precision, high * 1e-14);) {
    const middle = (low + high) / 2;
    if (isEnough(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/**
 * How many standard errors a two-sided interval reaches each way.
 * @param {number} confidence
 * @param {number} freedom
 */
function criticalT(confidence, freedom) {
  return bisect((t) => twoTailed(t, freedom) <= 1 - confidence, 1e18, 1e-14);
}

/**
 * The fewest successes that are not exceeded with that probability.
 * @param {number} probability
 * @param {number} trials
 * @param {number} chance of each success
 */
function binomialQuantile(probability, trials, chance) {
  const atMost = (/** @type {number} */ successes) => (
    successes >= trials ? 1 : incompleteBeta(1 - chance, trials - successes, successes + 1));
  return Math.floor(bisect((x) => atMost(Math.floor(x)) >= probability, trials, 0.25));
}

module.exports = { binomialQuantile, criticalT, twoTailed };
