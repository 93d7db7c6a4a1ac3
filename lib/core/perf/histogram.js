'use strict';

// Node's interface to an HDR histogram.

const { HdrHistogram } = require('vendor:hdr-histogram');
const {
  codedError, illegalConstructor, invalidArgType, outOfRange,
} = require('../../base/errors.js');
const { validateArray, validateInteger, validateNumber, validateObject } =
  require('../../base/validate.js');
const { Recipe, kClone } = require('../web/clone-keys.js');
const { stateFor, ticketFor } = require('../web/shared-state.js');

const { monotonicNs } = binding('scheduler');
const { MAX_SAFE_INTEGER } = Number;

/** The minimum of an empty histogram. */
const LARGEST_INT64 = 2n ** 63n - 1n;

const kSamples = Symbol('samples');

/** The counts behind a histogram. Whoever holds them can record, and clones share them. */
class Samples {
  exceeds = 0;
  /** @type {bigint | undefined} */
  lastDeltaNs;

  constructor(lowest = 1, highest = MAX_SAFE_INTEGER, figures = 3) {
    this.highest = highest;
    this.shape = [lowest, highest, figures];
    this.hdr = new HdrHistogram(lowest, highest, figures);
  }

  /**
   * @param {number} value
   * @param {number} [interval] If samples are expected this often, also records those missed.
   */
  record(value, interval = 0) {
    if (value > this.highest) this.exceeds++;
    else this.hdr.recordValueWithExpectedInterval(value, interval);
  }

  /** @returns {Generator<[value: number, count: number]>} By the lowest value of each bucket. */
  * buckets() {
    const { hdr } = this;
    for (let index = 0, seen = 0; seen < hdr.totalCount; index++) {
      const count = hdr.getCountAtIndex(index);
      seen += count;
      if (count > 0) yield [hdr.valueFromIndex(index), count];
    }
  }

  /** @param {number} order The mean of the standard scores, each raised to this power. */
  moment(order) {
    const { hdr } = this;
    const { mean, stdDeviation, totalCount } = hdr;
    let sum = 0;
    for (const [value, count] of this.buckets()) {
      sum += count * ((hdr.medianEquivalentValue(value) - mean) / stdDeviation) ** order;
    }
    return sum / totalCount;
  }
}

/**
 * @param {unknown} percentile
 * @param {string} name
 */
function validatePercentile(percentile, name) {
  validateNumber(percentile, name);
  if (!(Number(percentile) > 0 && Number(percentile) <= 100)) {
    throw outOfRange(name, '> 0 && <= 100', percentile);
  }
}

class Histogram {
  /** @param {Samples} [samples] */
  constructor(samples = undefined) {
    if (!(samples instanceof Samples)) throw illegalConstructor();
    this[kSamples] = samples;
  }

  get #hdr() { return this[kSamples].hdr; }

  /** @returns {number} */
  get count() { return this.#hdr.totalCount; }
  get countBigInt() { return BigInt(this.count); }
  get min() { return Number(this.minBigInt); }
  get maxBigInt() { return BigInt(this.max); }
  get mean() { return this.count === 0 ? NaN : this.#hdr.mean; }
  get stddev() { return this.count === 0 ? NaN : this.#hdr.stdDeviation; }
  get exceeds() { return this[kSamples].exceeds; }
  get exceedsBigInt() { return BigInt(this.exceeds); }
  get skewness() { return this.count > 2 && this.stddev > 0 ? this[kSamples].moment(3) : 0; }
  get kurtosis() { return this.count > 3 && this.stddev > 0 ? this[kSamples].moment(4) - 3 : 0; }

  get minBigInt() {
    const [first] = this[kSamples].buckets();
    return first === undefined ? LARGEST_INT64 : BigInt(first[0]);
  }

  /** @returns {number} */
  get max() {
    return this.count === 0 ? 0 : this.#hdr.highestEquivalentValue(this.#hdr.maxValue);
  }

  /** Each step halves the distance to 100. */
  get percentiles() {
    /** @type {Map<number, number>} */
    const steps = new Map();
    let percentile = 0;
    let seen = 0;
    let last = 0;
    for (const [value, count] of this[kSamples].buckets()) {
      seen += count;
      last = value;
      while (percentile <= 100 * seen / this.count) {
        steps.set(percentile, value);
        percentile += (100 - percentile) / 2;
        if (seen === this.count) break;
      }
    }
    return steps.set(100, last);
  }

  get percentilesBigInt() {
    return new Map([...this.percentiles].map(([step, value]) => [step, BigInt(value)]));
  }

  /**
   * @param {number} percentile
   * @returns {number}
   */
  percentile(percentile) {
    validatePercentile(percentile, 'percentile');
    return this.#hdr.getValueAtPercentile(percentile);
  }

  /** @param {number} percentile */
  percentileBigInt(percentile) {
    return BigInt(this.percentile(percentile));
  }

  /** @param {number[]} percentiles */
  percentilesAt(percentiles) {
    validateArray(percentiles, 'percentiles');
    return new Map(percentiles.map((percentile) => [percentile, this.percentile(percentile)]));
  }

  /** @param {number} value */
  countAt(value) {
    validateNumber(value, 'value');
    const wanted = this.#hdr.lowestEquivalentValue(value);
    return [...this[kSamples].buckets()].find(([start]) => start === wanted)?.[1] ?? 0;
  }

  /** @param {number} value */
  cdf(value) {
    validateNumber(value, 'value');
    let atMost = 0;
    for (const [start, count] of this[kSamples].buckets()) if (start <= value) atMost += count;
    return atMost === 0 ? 0 : atMost / this.count;
  }

  /** @param {number} value */
  ccdf(value) {
    return 1 - this.cdf(value);
  }

  reset() {
    this.#hdr.reset();
    Object.assign(this[kSamples], { exceeds: 0, lastDeltaNs: undefined });
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev, skewness, kurtosis } = this;
    const percentiles = Object.fromEntries(this.percentiles);
    return { count, min, max, mean, exceeds, stddev, skewness, kurtosis, percentiles };
  }

  [kClone]() {
    const samples = this[kSamples];
    const { shape, exceeds } = samples;
    return new Recipe(module, reviveHistogram, {
      ticket: ticketFor(samples), shape, exceeds, buckets: [...samples.buckets()],
      isRecordable: this instanceof RecordableHistogram,
    });
  }

  /**
   * @param {number} depth
   * @param {{ depth?: number | null }} options
   * @param {Function} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return this;
    const { min, max, mean, exceeds, stddev, skewness, kurtosis, count, percentiles } = this;
    const fields = { min, max, mean, exceeds, stddev, skewness, kurtosis, count, percentiles };
    return `Histogram ${inspect(fields, { ...options, depth: depth === null ? null : depth - 1 })}`;
  }
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function toPositive(value, name) {
  if (typeof value !== 'bigint') validateInteger(value, name, 1);
  else if (value < 1n || value > LARGEST_INT64) {
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', 'value is out of range');
  }
  return Number(value);
}

/**
 * @param {unknown} other
 * @returns {Samples}
 */
function samplesOf(other) {
  if (other instanceof RecordableHistogram) return other[kSamples];
  throw invalidArgType('other', 'RecordableHistogram', other);
}

class RecordableHistogram extends Histogram {
  /** @param {number | bigint} val */
  record(val) {
    this[kSamples].record(toPositive(val, 'val'));
  }

  /**
   * @param {number | bigint} val
   * @param {number | bigint} expectedInterval
   */
  recordCorrected(val, expectedInterval) {
    this[kSamples].record(toPositive(val, 'val'), toPositive(expectedInterval, 'expectedInterval'));
  }

  /** Records the nanoseconds since the last call. */
  recordDelta() {
    const samples = this[kSamples];
    const now = monotonicNs();
    if (samples.lastDeltaNs !== undefined) samples.record(Number(now - samples.lastDeltaNs));
    samples.lastDeltaNs = now;
  }

  /** @param {RecordableHistogram} other */
  add(other) {
    const own = this[kSamples];
    own.exceeds += samplesOf(other).exceeds;
    for (const [value, count] of [...samplesOf(other).buckets()]) {
      if (value > own.highest) own.exceeds += count;
      else own.hdr.recordValueWithCount(value, count);
    }
  }

  /** @param {RecordableHistogram} other No count goes below zero. */
  subtract(other) {
    const removed = new Map(samplesOf(other).buckets());
    const { hdr } = this[kSamples];
    const before = [...this[kSamples].buckets()];
    hdr.reset();
    for (const [value, count] of before) {
      const left = count - (removed.get(value) ?? 0);
      if (left > 0) hdr.recordValueWithCount(value, left);
    }
  }
}

/** @param {{ lowest?: number | bigint, highest?: number | bigint, figures?: number }} [options] */
function createHistogram(options = {}) {
  validateObject(options, 'options');
  const { lowest = 1, highest = MAX_SAFE_INTEGER, figures = 3 } = options;
  const low = toPositive(lowest, 'options.lowest');
  const high = toPositive(highest, 'options.highest');
  if (high < 2 * low) {
    throw outOfRange('options.highest', `>= 2 * options.lowest (${2 * low}n)`, highest);
  }
  validateInteger(figures, 'options.figures', 1, 5);
  return new RecordableHistogram(new Samples(low, Math.min(high, MAX_SAFE_INTEGER), figures));
}

/** @param {Record<string, any>} data */
function reviveHistogram({ ticket, shape, exceeds, buckets, isRecordable }) {
  let samples = stateFor(ticket);
  if (samples === undefined) {
    samples = Object.assign(new Samples(...shape), { exceeds });
    for (const [value, count] of buckets) samples.hdr.recordValueWithCount(value, count);
  }
  return isRecordable ? new RecordableHistogram(samples) : new Histogram(samples);
}

module.exports = { Histogram, RecordableHistogram, Samples, createHistogram, reviveHistogram };
