'use strict';

// The moments at which the reader can stop.

const { countBefore } = require('./search.js');

/**
 * @param {Trace} trace
 * @param {Delay[]} delays
 * @returns {Step[]}
 */
function listSteps(trace, delays) {
  /** @type {Step[]} */
  const steps = [];
  /** One write may come to several reads. */
  const sends = new Set();

  /**
   * Leaves out what happened in a hidden callback.
   * @param {Step['type']} type
   * @param {Moment} moment
   * @param {Partial<Step>} subject
   */
  function addInRun(type, moment, subject) {
    const run = trace.byNumber[moment.cause];
    if (!run || moment.order > run.endOrder) return;
    steps.push({ type, order: moment.order, time: moment.time, run, moment, ...subject });
  }

  for (const run of trace.runs) {
    steps.push({ type: 'run', order: run.order, time: run.start, run });
    const { wait, queued } = run;
    if (!wait || queued === wait.scheduled || sends.has(queued.order)) continue;
    if (wait.kind !== 'promise') sends.add(queued.order);
    addInRun(wait.kind === 'promise' ? 'settle' : 'send', queued, { wait });
  }
  for (const wait of trace.waits) {
    addInRun('schedule', wait.scheduled, { wait });
    if (wait.gone) addInRun('cancel', wait.gone, { wait });
  }
  for (const output of trace.outputs) addInRun('output', output.moment, { output });
  for (const { error, moment } of trace.throws) addInRun('throw', moment, { text: error });
  for (const sleep of trace.sleeps) {
    steps.push({ type: 'sleep', order: sleep.order, time: sleep.start, sleep });
  }
  steps.sort((a, b) => a.order - b.order);
  const lastOrder = trace.end?.order ?? trace.runs.at(-1)?.endOrder ?? 0;
  steps.push({ type: 'end', order: lastOrder, time: trace.duration });

  const merged = mergeSleeps(steps);
  for (const { time, text } of delays) {
    const at = countBefore(merged, (step) => step.time + trace.laterBy < time);
    const index = Math.max(1, Math.min(at, merged.length - 1));
    merged.splice(index, 0, { ...merged[index - 1], type: 'delay', text, output: undefined });
  }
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
