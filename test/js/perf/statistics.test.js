'use strict';

// The expected figures are Node 26.10's.

const assert = require('node:assert/strict');
const { createHistogram, createSlidingWindowHistogram } = require('node:perf_hooks');
const { test } = require('node:test');

function histogramOf(values, options) {
  const histogram = createHistogram(options);
  for (const value of values) histogram.record(value);
  return histogram;
}

const rounded = (value) => (
  typeof value === 'number' ? Number(value.toPrecision(5)) : Object.values(value).flatMap(rounded));

const a = histogramOf([1, 2, 3, 3, 5, 8, 13, 21, 34, 55, 5000]);
const b = histogramOf([3, 4, 4, 6, 9, 40, 41, 90, 100]);

test('two histograms are compared', () => {
  assert.deepEqual(rounded([a.ksTest(b), a.cliffsD(b), a.cohensD(b)]),
    [0.26263, -0.21212, 0.38789]);
  assert.deepEqual(rounded(a.mannWhitneyTest(b)), [39, -0.79923, 0.42416]);
  assert.deepEqual(rounded(a.welchTest(b)), [0.95876, 10.016, 0.36025, -575.6, 1445.4]);
  assert.deepEqual(rounded(a.welchTest(createHistogram())), [0, 0, 1, 0, 0]);
});

test('a mean and a percentile have intervals', () => {
  assert.deepEqual(rounded(b.meanCI({ confidence: 0.5 })), [33, 23.981, 42.019]);
  assert.deepEqual(rounded(b.percentileCI(90)), [90, 40, 100]);
  const thousand = histogramOf(Array.from({ length: 1000 }, (_, index) => index + 1));
  assert.deepEqual(rounded(thousand.percentileCI(90)), [900, 881, 919]);
});

test('buckets are regrouped, into no more than a Map holds', () => {
  assert.deepEqual([...b.linearBuckets(25)], [[25, 5], [50, 2], [75, 0], [100, 2]]);
  assert.deepEqual([...b.logBuckets(2, 4)], [[2, 0], [8, 4], [32, 1], [128, 4]]);
  assert.throws(() => histogramOf([2 ** 25]).linearBuckets(1), { code: 'ERR_OUT_OF_RANGE' });
});

test('moving averages favour the latest values', () => {
  const moving = histogramOf([10, 20, 30, 100, 5], { halfLife: 2, threshold: 25 });
  assert.deepEqual(rounded([moving.ewmaMean, moving.ewmaStddev, moving.burnRate(0.9)]),
    [31.14, 36.152, 3.5355]);
});

test('a sliding window forgets its oldest chunk', () => {
  const window = createSlidingWindowHistogram({ chunks: 2, recordsPerChunk: 2 });
  for (const value of [1, 2, 3, 4, 5]) window.record(value);
  const { count, min } = window.snapshot();
  assert.deepEqual([count, min], [3, 3]);
});
