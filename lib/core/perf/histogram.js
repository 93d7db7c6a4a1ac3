'use strict';

// Node's interface to an HDR histogram.

const { HdrHistogram } = require('vendor:hdr-histogram');
const {
  codedError, illegalConstructor, invalidArgType, outOfRange, unsupported,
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

const statistics = () => require('./statistics.js');

/** Averages in which a value's weight halves with each `halfLife` values after it. */
class MovingAverages {
  isEmpty = true;
  mean = 0;
  variance = 0;
  errorRate = 0;

  constructor(halfLife = 0, threshold = 0) {
    this.halfLife = halfLife;
    this.threshold = threshold;
  }

  /** @param {number} value */
  record(value) {
    const weight = this.isEmpty ? 1 : 1 - 0.5 ** (1 / this.halfLife);
    const gap = value - this.mean;
    const isError = this.threshold > 0 && value > this.threshold;
    this.isEmpty = false;
    this.mean += weight * gap;
    this.variance = (1 - weight) * (this.variance + weight * gap ** 2);
    this.errorRate += weight * (Number(isError) - this.errorRate);
  }
}

/** The counts behind a histogram. Whoever holds them can record, and clones share them. */
class Samples {
  exceeds = 0;
  /** @type {bigint | undefined} */
  lastDeltaNs;
  moving = new MovingAverages();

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
    if (value > this.highest) {
      this.exceeds++;
      return;
    }
    this.hdr.recordValueWithExpectedInterval(value, interval);
    if (this.moving.halfLife > 0) this.moving.record(value);
  }

  /**
   * @param {number} rank From 1, for the least.
   * @returns {number}
   */
  valueAtRank(rank) {
    const count = this.hdr.totalCount;
    return count === 0 ? 0 : this.hdr.getValueAtPercentile(100 * (Math.max(rank, 1) - 0.5) / count);
  }

  /** @param {Samples} other */
  add(other) {
    this.exceeds += other.exceeds;
    for (const [value, count] of [...other.buckets()]) {
      if (value > this.highest) this.exceeds += count;
      else this.hdr.recordValueWithCount(value, count);
    }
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

/**
 * @param {any} value
 * @param {string} name
 */
function validateFraction(value, name) {
  validateNumber(value, name);
  if (!(value > 0 && value < 1)) throw outOfRange(name, '> 0 && < 1', value);
}

/** @param {{ confidence?: number }} [options] */
function toConfidence(options = {}) {
  validateObject(options, 'options');
  const { confidence = 0.95 } = options;
  validateFraction(confidence, 'options.confidence');
  return confidence;
}

/**
 * @param {Histogram} own
 * @param {unknown} other
 * @returns {[Samples, Samples]}
 */
function toPair(own, other) {
  if (other instanceof Histogram) return [own[kSamples], other[kSamples]];
  throw invalidArgType('other', 'Histogram', other);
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
  get ewmaMean() { return this[kSamples].moving.mean; }
  get ewmaStddev() { return Math.sqrt(this[kSamples].moving.variance); }
  get ewmaErrorRate() { return this[kSamples].moving.errorRate; }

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
    return this[kSamples].valueAtRank(Math.round(percentile / 100 * this.count));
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

  /** @param {number} sloTarget */
  burnRate(sloTarget) {
    validateFraction(sloTarget, 'sloTarget');
    return this.ewmaErrorRate / (1 - sloTarget);
  }

  /** @param {number} stepSize */
  linearBuckets(stepSize) {
    validateInteger(stepSize, 'stepSize', 1);
    return statistics().rebucket(this[kSamples], (index) => (index + 1) * stepSize);
  }

  /**
   * @param {number} firstBucket
   * @param {number} base
   */
  logBuckets(firstBucket, base) {
    validateInteger(firstBucket, 'firstBucket', 1);
    validateNumber(base, 'base');
    if (!(base > 1)) throw outOfRange('base', '> 1', base);
    return statistics().rebucket(this[kSamples], (index) => firstBucket * base ** index);
  }

  /** @param {object} [options] */
  meanCI(options) { return statistics().meanCI(this[kSamples], toConfidence(options)); }

  /**
   * @param {number} percentile
   * @param {object} [options]
   */
  percentileCI(percentile, options) {
    validatePercentile(percentile, 'percentile');
    return statistics().percentileCI(this[kSamples], percentile, toConfidence(options));
  }

  /** @param {Histogram} other */
  ksTest(other) { return statistics().ksTest(...toPair(this, other)); }
  /** @param {Histogram} other */
  cliffsD(other) { return statistics().cliffsD(...toPair(this, other)); }
  /** @param {Histogram} other */
  cohensD(other) { return statistics().cohensD(...toPair(this, other)); }
  /** @param {Histogram} other */
  mannWhitneyTest(other) { return statistics().mannWhitneyTest(...toPair(this, other)); }

  /**
   * @param {Histogram} other
   * @param {object} [options]
   */
  welchTest(other, options) {
    return statistics().welchTest(...toPair(this, other), toConfidence(options));
  }

  export() { throw unsupported('histogram.export'); }
  qrde() { return Promise.reject(unsupported('histogram.qrde')); }

  reset() {
    this.#hdr.reset();
    const { halfLife, threshold } = this[kSamples].moving;
    const moving = new MovingAverages(halfLife, threshold);
    Object.assign(this[kSamples], { exceeds: 0, lastDeltaNs: undefined, moving });
  }

  toJSON() {
    const { count, min, max, mean, exceeds, stddev, skewness, kurtosis } = this;
    const percentiles = Object.fromEntries(this.percentiles);
    const { ewmaMean, ewmaStddev, ewmaErrorRate } = this;
    return {
      count, min, max, mean, exceeds, stddev, skewness, kurtosis, ewmaMean, ewmaStddev,
      ewmaErrorRate, percentiles,
    };
  }

  [kClone]() {
    const samples = this[kSamples];
    const { shape, exceeds, moving } = samples;
    return new Recipe(module, reviveHistogram, {
      ticket: ticketFor(samples), shape, exceeds, moving, buckets: [...samples.buckets()],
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
    this[kSamples].add(samplesOf(other));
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

/** @param {{ lowest?: number | bigint, highest?: number | bigint, figures?: number }} options */
function toShape({ lowest = 1, highest = MAX_SAFE_INTEGER, figures = 3 }) {
  const low = toPositive(lowest, 'options.lowest');
  const high = toPositive(highest, 'options.highest');
  if (high < 2 * low) {
    throw outOfRange('options.highest', `>= 2 * options.lowest (${2 * low}n)`, highest);
  }
  validateInteger(figures, 'options.figures', 1, 5);
  return [low, Math.min(high, MAX_SAFE_INTEGER), figures];
}

/** @param {Parameters<typeof toShape>[0] & { halfLife?: number, threshold?: number }} [options] */
function createHistogram(options = {}) {
  validateObject(options, 'options');
  const samples = new Samples(...toShape(options));
  const { halfLife = 0, threshold = 0 } = options;
  validateNumber(halfLife, 'options.halfLife', 0);
  validateNumber(threshold, 'options.threshold', 0);
  samples.moving = new MovingAverages(halfLife, threshold);
  return new RecordableHistogram(samples);
}

function importHistogram() {
  throw unsupported('perf_hooks.importHistogram');
}

/** @param {Record<string, any>} data */
function reviveHistogram({ ticket, shape, exceeds, moving, buckets, isRecordable }) {
  let samples = stateFor(ticket);
  if (samples === undefined) {
    samples = Object.assign(new Samples(...shape), { exceeds });
    Object.assign(samples.moving, moving);
    for (const [value, count] of buckets) samples.hdr.recordValueWithCount(value, count);
  }
  return isRecordable ? new RecordableHistogram(samples) : new Histogram(samples);
}

module.exports = {
  Histogram, RecordableHistogram, Samples, createHistogram, importHistogram, reviveHistogram,
  toPositive, toShape,
};
