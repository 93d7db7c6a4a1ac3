'use strict';

const assert = require('node:assert/strict');
const { eventLoopUtilization, monitorEventLoopDelay } = require('node:perf_hooks');
const { test } = require('node:test');
const { setImmediate: nextCheck, setTimeout: sleep } = require('node:timers/promises');
const { program } = require('./fixture.js');

const beforeLoop = eventLoopUtilization();
const loopStartBeforeLoop = performance.nodeTiming.loopStart;

function block(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

test('utilization is zero until the loop starts', () => {
  assert.deepEqual(beforeLoop, { idle: 0, active: 0, utilization: 0 });
});

test('a blocked loop is active, and a sleeping one idle', async () => {
  await nextCheck();
  const start = performance.eventLoopUtilization();
  block(30);
  const blocked = eventLoopUtilization(start);
  assert.deepEqual([blocked.idle, blocked.utilization], [0, 1]);
  assert.ok(blocked.active >= 29);
  while (eventLoopUtilization(start).idle < 20) await sleep(30);
  assert.ok(eventLoopUtilization(start).utilization < 1);
});

test('two results give their difference', () => {
  assert.deepEqual(eventLoopUtilization({ idle: 40, active: 20 }, { idle: 10, active: 10 }),
    { idle: 30, active: 10, utilization: 0.25 });
});

for (const options of [{ resolution: 1 }, { samplePerIteration: true }]) {
  test(`a delay is recorded with ${JSON.stringify(options)}, only while enabled`, async () => {
    const histogram = monitorEventLoopDelay(options);
    assert.deepEqual([histogram.enable(), histogram.enable()], [true, false]);
    while (histogram.count === 0) await sleep(1);
    block(40);
    await sleep(5);
    await nextCheck();
    assert.deepEqual([histogram.disable(), histogram.disable()], [true, false]);
    assert.ok(histogram.max >= 39e6, `${histogram.max}`);
    const { count } = histogram;
    await sleep(5);
    assert.equal(histogram.count, count);
  });

  test(`a monitor with ${JSON.stringify(options)} lets the process end`, () => {
    const line = `require('perf_hooks').monitorEventLoopDelay(${JSON.stringify(options)}).enable()`;
    assert.equal(program([line]).run().status, 0);
  });
}

test('bad options are refused', () => {
  assert.throws(() => monitorEventLoopDelay(null), { code: 'ERR_INVALID_ARG_TYPE' });
  assert.throws(() => monitorEventLoopDelay({ resolution: 0 }), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => monitorEventLoopDelay({ samplePerIteration: 1 }),
    { code: 'ERR_INVALID_ARG_TYPE' });
});

test('nodeTiming has the stages in order, and -1 for those to come', () => {
  const { v8Start, environment, bootstrapComplete, loopStart, loopExit, duration } =
    performance.nodeTiming;
  const stages = [v8Start, environment, bootstrapComplete, loopStart, duration];
  assert.deepEqual([...new Set(stages)].sort((a, b) => a - b), stages);
  assert.deepEqual([loopStartBeforeLoop, loopExit], [-1, -1]);
});
