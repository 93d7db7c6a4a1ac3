'use strict';

// The moments at which the reader can stop.

/**
 * @param {Trace} trace
 * @returns {Step[]}
 */
function listSteps(trace) {
  /** @type {Step[]} */
  const steps = [];

  /**
   * Leaves out what happened in a hidden callback.
   * @param {Step['type']} type
   * @param {Moment} moment
   * @param {Wait} [wait]
   * @param {Output} [output]
   */
  function addInRun(type, moment, wait, output) {
    const run = trace.byNumber[moment.cause];
    if (!run || moment.order > run.endOrder) return;
    steps.push({ type, order: moment.order, time: moment.time, run, moment, wait, output });
  }

  for (const run of trace.runs) {
    steps.push({ type: 'run', order: run.order, time: run.start, run });
    if (run.wait && run.queued !== run.wait.scheduled) addInRun('settle', run.queued, run.wait);
  }
  for (const wait of trace.waits) {
    addInRun('schedule', wait.scheduled, wait);
    if (wait.gone) addInRun('cancel', wait.gone, wait);
  }
  for (const output of trace.outputs) addInRun('output', output.moment, undefined, output);
  for (const sleep of trace.sleeps) {
    steps.push({ type: 'sleep', order: sleep.order, time: sleep.start, sleep });
  }
  steps.sort((a, b) => a.order - b.order);
  const lastOrder = trace.end?.order ?? trace.runs.at(-1)?.endOrder ?? 0;
  steps.push({ type: 'end', order: lastOrder, time: trace.duration });

  const merged = mergeSleeps(steps);
  merged.forEach((step, index) => {
    if (step.type === 'run') step.run.step = index;
  });
  return merged;
}

/**
 * Waking for a hidden callback is no step.
 * @param {Step[]} steps
 */
function mergeSleeps(steps) {
  /** @type {Step[]} */
  const merged = [];
  for (const step of steps) {
    const last = merged.at(-1);
    if (step.sleep && last?.sleep) last.sleep = { ...last.sleep, end: step.sleep.end };
    else merged.push(step);
  }
  return merged;
}

module.exports = { listSteps };
