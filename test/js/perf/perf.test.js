'use strict';

const assert = require('node:assert/strict');
const { once } = require('node:events');
const { constants, createHistogram, timerify } = require('node:perf_hooks');
const { afterEach, test } = require('node:test');
const { runAlone } = require('../run.js');

function nextEntries(options) {
  return new Promise((resolve) => {
    new PerformanceObserver((list, observer) => {
      observer.disconnect();
      resolve(list.getEntries());
    }).observe(options);
  });
}

function histogramOf(...values) {
  const histogram = createHistogram();
  for (const value of values) histogram.record(value);
  return histogram;
}

afterEach(() => {
  performance.clearMarks();
  performance.clearMeasures();
});

test('the clock advances, and needs its receiver', () => {
  const start = performance.now();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
  assert.ok(performance.now() > start);
  assert.throws(() => performance.now.call({}), { code: 'ERR_INVALID_THIS' });
});

test('a measure spans marks, times or a duration', () => {
  performance.mark('a', { startTime: 1 });
  performance.mark('b', { startTime: 9 });
  performance.mark('b', { startTime: 5 });
  const spans = [['a', 'b'], [{ start: 'a', duration: 2 }], [{ end: 'b', duration: 2 }], [{}, 'b']]
    .map((args) => performance.measure('m', ...args))
    .map(({ startTime, duration }) => [startTime, duration]);
  assert.deepEqual(spans, [[1, 4], [1, 2], [3, 2], [0, 5]]);
});

test('a bad measure names its fault', () => {
  assert.throws(() => performance.measure('m', 'unset'), { name: 'SyntaxError', message: /unset/ });
  assert.throws(() => performance.measure('m', { start: -1 }),
    { code: 'ERR_PERFORMANCE_INVALID_TIMESTAMP' });
  assert.throws(() => performance.measure('m', { start: 1, end: 2, duration: 1 }),
    { code: 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS' });
});

test('entries are listed by start time, with a copy of their detail', () => {
  const detail = { n: 1 };
  performance.mark('late', { startTime: 2 });
  performance.mark('early', { startTime: 1, detail });
  detail.n = 2;
  const marks = () => performance.getEntriesByType('mark').map((mark) => [mark.name, mark.detail]);
  assert.deepEqual(marks(), [['early', { n: 1 }], ['late', null]]);
  performance.clearMarks('early');
  assert.deepEqual(marks(), [['late', null]]);
});

test('an observer gets one batch, with earlier entries if it asks', async () => {
  performance.mark('before');
  const entries = nextEntries({ type: 'mark', buffered: true });
  performance.mark('after');
  performance.measure('ignored');
  assert.deepEqual((await entries).map(({ name }) => name), ['before', 'after']);
});

test('timerify times a call until its promise settles', async () => {
  const histogram = createHistogram();
  const entries = nextEntries({ entryTypes: ['function'] });
  const result = timerify(async function double(n) {
    return n * 2;
  }, { histogram })(4);
  assert.equal(histogram.count, 0);
  assert.equal(await result, 8);
  const [{ name, detail }] = await entries;
  assert.deepEqual([name, detail, histogram.count], ['double', [4], 1]);
});

test('a full resource buffer is announced', async () => {
  performance.setResourceTimingBufferSize(1);
  for (const url of ['first', 'second']) {
    performance.markResourceTiming({ startTime: 1, endTime: 3 }, url, 'fetch', {}, '', {}, 200);
  }
  await once(performance, 'resourcetimingbufferfull');
  const kept = performance.getEntriesByType('resource');
  assert.deepEqual(kept.map(({ name, duration }) => [name, duration]), [['first', 2]]);
});

test('a collection is an entry', () => {
  const { lines } = runAlone(() => {
    const keepAlive = setInterval(() => {}, 1);
    new PerformanceObserver((list, observer) => {
      console.log(list.getEntries().at(-1).detail.kind);
      observer.disconnect();
      clearInterval(keepAlive);
    }).observe({ type: 'gc' });
    globalThis.gc();
  }, ['--expose-gc']);
  assert.deepEqual(lines, [`${constants.NODE_PERFORMANCE_GC_MAJOR}`]);
});

test('a histogram summarises its values', () => {
  const histogram = histogramOf(1, 5n);
  const { count, min, max, mean, stddev, percentiles } = histogram;
  assert.deepEqual([count, min, max, mean, stddev], [2, 1, 5, 3, 2]);
  assert.deepEqual([...percentiles], [[0, 1], [50, 1], [75, 5], [100, 5]]);
  histogram.reset();
  assert.deepEqual([histogram.count, histogram.max, histogram.mean], [0, 0, NaN]);
});

test('histograms add and subtract', () => {
  const histogram = histogramOf(1, 2);
  histogram.add(histogramOf(3, 4));
  histogram.subtract(histogramOf(1));
  assert.deepEqual([histogram.count, histogram.min, histogram.percentile(50)], [3, 2, 3]);
});

test('a histogram counts what is too large and refuses what is too small', () => {
  const histogram = createHistogram({ highest: 10 });
  histogram.record(11);
  assert.deepEqual([histogram.count, histogram.exceeds], [0, 1]);
  assert.throws(() => histogram.record(0), { code: 'ERR_OUT_OF_RANGE' });
});
