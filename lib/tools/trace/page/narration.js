'use strict';

// Says in words what a step is, and why it happens now.

const { h, update } = require('./dom.js');
const { count, duration, loopName, runName, waitName } = require('./names.js');
const { queueOf, waitsForPromise } = require('./queues.js');

/** @typedef {[headline: Content[], reason: string]} Account */

/** @param {string} text */
const code = (text) => h('code', text);

/** @type {Record<string, string>} */
const NOUNS = {
  'script': 'The script', 'tick': 'A tick', 'microtask': 'A microtask', 'promise': 'A promise job',
  'await': 'An async function', 'timer': 'A timer', 'pending': 'A pending callback',
  'I/O': 'An I/O callback', 'immediate': 'An immediate', 'close': 'A close callback',
  'runtime': 'The runtime',
};

const MICROTASK_RULE = 'Microtasks run after each callback and its ticks, until none is left.';

/** @param {Run | undefined} run */
const isMicrotask = (run) => run !== undefined && queueOf(run) === 'microtasks';

/** @param {Run | undefined} cause */
function microtaskRule(cause) {
  return isMicrotask(cause)
    ? 'The microtask queue is being emptied already, so it goes ahead of any tick that waits.'
    : MICROTASK_RULE;
}

/** @param {Run} run */
function whyItReads(run) {
  const { cause, trace } = run;
  if (cause && cause.trace !== trace) {
    return `It comes from #${cause.number} in ${loopName(cause.trace)}.`;
  }
  if (cause && run.caused.order !== run.scheduled.order) {
    return `#${cause.number} sent this from the other end, and the poll phase has collected it.`;
  }
  return 'The system had an event ready, and the poll phase has collected it.';
}

/** @param {Run} run */
function whyItRuns(run) {
  const before = run.trace.runs[run.index - 1];
  const settled = run.wait && waitsForPromise(run.wait) && run.cause
    ? `Its promise settled because of #${run.cause.number}. ` : '';
  switch (run.kind) {
    case 'script':
      return 'It runs to its end before any callback. Nothing can interrupt it.';
    case 'tick':
      return isMicrotask(run.cause)
        ? 'It was queued from a microtask, so it has waited until that queue was empty.'
        : 'Ticks run after each callback, ahead of its microtasks and before the loop moves on.';
    case 'microtask':
    case 'await':
      return settled + microtaskRule(before);
    case 'promise':
      return run.request === 'import'
        ? 'An ES module runs inside the microtask queue, so its microtasks come before its ticks.'
        : settled + microtaskRule(before);
    case 'timer':
      return `Its ${count(run.wait.delay)} ms have passed, and the loop has reached the timers ` +
        `phase${run.iteration === 0 ? ', which it visits once before its first iteration' : ''}.`;
    case 'pending':
      return 'The result was known at once, but is reported in a pending phase. The loop has ' +
        'one before poll, and another straight after it.';
    case 'I/O':
      return run.pool
        ? `Pool thread ${run.pool.thread} did the work in ` +
          `${duration(run.pool.end - run.pool.start)}, and the poll phase has collected the result.`
        : whyItReads(run);
    case 'immediate':
      return 'The check phase follows poll, and runs the immediates queued before it began.';
    case 'close':
      return 'The close phase serves the handles that were closed since the last one.';
    default:
      return run.phase === 'beforeExit' || run.phase === 'exit'
        ? 'Nothing keeps the loop alive any more.'
        : 'This comes from no queue. It is how uncaught errors and rejections are reported.';
  }
}

/** @param {Run} run */
function verbOf(run) {
  if (run.kind === 'script') return 'starts';
  if (run.kind === 'runtime') return 'calls';
  return run.kind === 'await' ? 'resumes' : 'runs';
}

/**
 * @param {Wait} wait
 * @param {Run} run That schedules it.
 * @returns {Account}
 */
function scheduling(wait, run) {
  const name = code(waitName(wait));
  if (wait.runs[0]?.kind === 'await') {
    return [[code('await'), ' suspends the function and returns to its caller'],
      waitsForPromise(wait)
        ? 'The rest of the function is in no queue yet. It waits for the promise to settle.'
        : 'The value is ready, but the rest of the function still goes to the microtask queue.'];
  }
  if (waitsForPromise(wait)) {
    return [[name, ' waits for a promise'], wait.runs.length === 0
      ? 'It is in no queue, and does not run before the trace ends.'
      : 'It is in no queue yet. It becomes a microtask when the promise settles.'];
  }
  switch (wait.kind) {
    case 'tick':
      return [[name, ' joins the tick queue'], isMicrotask(run)
        ? 'This is a microtask, so the tick waits until the whole microtask queue is empty.'
        : 'It runs once the current callback has returned.'];
    case 'promise':
      return [[name, ' joins the microtask queue'], wait.request === 'resolve'
        ? 'A promise was resolved with another. It takes a job of its own to link the two.'
        : 'The promise has already settled, but a handler is never called on the spot.'];
    case 'microtask':
      return [[name, ' joins the microtask queue'], microtaskRule(run)];
    case 'timer':
      return [[`A ${count(wait.delay)} ms timer is set for `, name],
        'It runs in the first timers phase after that.' +
        (wait.delay === 1 ? ' A delay of 0 also means 1 ms.' : '')];
    case 'immediate':
      return [[name, ' joins the immediates'], 'It runs in the next check phase.'];
    case 'close':
      return [['A handle starts to close'], 'Its callback runs in the next close phase.'];
    default:
      return [[code(wait.request), wait.repeats ? ' waits for events' : ' starts'],
        wait.runs[0]?.pool
          ? 'The thread pool does the work while the program goes on. Poll collects the result.'
          : 'The system watches it while the program goes on.'];
  }
}

/**
 * @param {Trace} trace
 * @returns {Account}
 */
function ending({ end, cut, runs }) {
  if (cut) {
    return [[`The trace was cut here, at its limit of ${cut}`],
      'The program went on. A .json trace has no limit.'];
  }
  if (!end) return [['The trace stops here'], 'The process was killed, or is still running.'];
  return [[`The process ends with ${end.how}`],
    `It ran ${count(runs.length)} callback${runs.length === 1 ? '' : 's'} in ` +
    `${duration(end.time)}. Whatever is still waiting never runs.`];
}

/**
 * @param {Trace} trace
 * @param {Step} step
 * @returns {Account}
 */
function account(trace, { type, run, wait, output, sleep, text }) {
  switch (type) {
    case 'run':
      return [[`${NOUNS[run.kind]} ${verbOf(run)}: `, code(runName(run))], whyItRuns(run)];
    case 'schedule':
      return scheduling(wait, run);
    case 'settle':
      return [['A promise settles, so ', code(waitName(wait)), ' joins the microtask queue'],
        'The current callback finishes first.'];
    case 'send':
      return [['The program writes to a ', code(wait.request)],
        'What comes of it is read in a later poll phase.'];
    case 'throw':
      return [['Nothing catches ', code(text.split('\n', 1)[0])],
        'The rest of the callback does not run. Without a listener for it, the process ends.'];
    case 'delay':
      return [['Here ', text],
        'This is what the schedule changes. A real machine may do the same at any time.'];
    case 'cancel':
      return [[code(waitName(wait)), ' is cleared'], 'It leaves its queue without being called.'];
    case 'output':
      return [['The program prints ', code(output.text.trim().split('\n', 1)[0].slice(0, 200))],
        `This is still ${run.kind === 'script' ? 'the script' : `callback #${run.number}`}: ` +
        'nothing else runs until it returns.'];
    case 'sleep':
      return [[`The loop sleeps in poll for ${duration(sleep.end - sleep.start)}`],
        'Nothing is ready to run. It wakes for I/O, or when the nearest timer is due.'];
    default:
      return ending(trace);
  }
}

/**
 * @param {Trace} trace
 * @returns {Panel}
 */
function narrationPanel(trace) {
  const element = h('section');
  element.ariaLive = 'polite';
  return {
    element,
    show(step) {
      const [headline, reason] = account(trace, step);
      const { run } = step;
      const { type, sleep } = step;
      const isAlarming = type === 'delay' || type === 'throw';
      const colour = isAlarming ? 'close' : run ? queueOf(run) : sleep ? 'poll' : 'script';
      const badge = type === 'delay' ? 'delay' : run ? `#${run.number}` : sleep ? 'idle' : 'end';
      const isOwn = run && type !== 'delay';
      element.className = `narration ${colour}`;
      update(element,
        h('div.badge', h('b', badge), isOwn && run.kind),
        h('div.words', h('p.headline', ...headline), h('p.reason', reason)),
        isOwn && h('dl.times',
          run.work && h('div.work', h('dt', 'for'), h('dd', run.work)),
          run.wait && h('div', h('dt', 'waited'), h('dd', duration(run.waited))),
          h('div.ran', h('dt', 'ran'), h('dd', duration(run.end - run.start)))));
    },
  };
}

module.exports = { narrationPanel };
