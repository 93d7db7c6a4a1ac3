'use strict';

// The panels that are lists: the call stack, the causes and the output.

const { button, h, link, panel, update } = require('./dom.js');
const {
  count, describeRun, duration, lineAt, loopName, place, runName, shortPlace,
} = require('./names.js');
const { queueOf, waitsForPromise } = require('./queues.js');
const { countBefore } = require('./search.js');
const { runningFrame } = require('./source-panel.js');

const MOST_CAUSES = 30;
const OUTPUTS_EACH_SIDE = 150;
const TERMINAL_STYLES = /\x1b\[[\d;]*[A-Za-z]/g;

/** @param {Run} run */
function callerOf({ kind, phase }) {
  if (kind === 'tick') return 'the tick queue';
  if (queueOf({ kind }) === 'microtasks') return 'the microtask queue';
  return kind === 'script' || kind === 'runtime' ? 'the runtime' : `the ${phase} phase`;
}

/**
 * @param {Controls} controls
 * @returns {Panel}
 */
function stackPanel(controls) {
  const list = h('div.list');
  return {
    element: panel('stack', 'Call stack', list),
    show(step) {
      const { run, moment } = step;
      if (!run) {
        update(list, h('p.hint', 'Empty: no JavaScript is running.'));
        return;
      }
      const frames = moment?.stack.length > 0 ? moment.stack : [runningFrame(step)];
      const rows = frames.map((frame, index) => {
        const name = frame?.name || (index === frames.length - 1 ? runName(run) : '(anonymous)');
        return button('.frame', place(frame), () => frame && controls.showSource(frame),
          h('code', name), h('small', shortPlace(frame)));
      });
      list.className = `list ${queueOf(run)}`;
      update(list, ...rows, h('p.hint', `called by ${callerOf(run)}`));
    },
  };
}

/**
 * @param {Run} run
 * @param {Controls} controls
 * @param {string} [classes]
 */
function runRow(run, controls, classes = '') {
  return button(`.run.${queueOf(run)}${classes}`, describeRun(run), () => controls.showRun(run),
    h('b', `#${run.number}`), h('code', runName(run)), h('small', run.kind),
    h('small.length', duration(run.end - run.start)));
}

/** @param {Run} run */
function howCaused({ wait, caused, scheduled, cause, trace }) {
  if (!wait) return 'followed';
  if (waitsForPromise(wait)) return 'settled';
  if (cause.trace !== trace || caused.order !== scheduled.order) return 'sent';
  return scheduled === wait.scheduled ? 'scheduled' : 'asked for';
}

/**
 * @param {Controls} controls
 * @returns {Panel}
 */
function causesPanel(controls) {
  const list = h('div.list');

  /** @param {Run} run */
  function reason(run) {
    const { site } = run.caused;
    const words = [
      howCaused(run), site && `at ${shortPlace(site)}`,
      run.cause.trace !== run.trace && `in ${loopName(run.cause.trace)}`, run.wait && 'by',
    ].filter(Boolean).join(' ');
    return button('.link', lineAt(site), () => site && controls.showSource(site), words);
  }

  return {
    element: panel('causes', 'Chain of causes', list),
    show(step) {
      const rows = [];
      let { run } = step;
      for (let shown = 0; run && shown < MOST_CAUSES; shown++, run = run.cause) {
        rows.push(runRow(run, controls, shown === 0 ? '.current' : ''), run.cause && reason(run));
      }
      if (run) rows.push(h('p.hint', 'and earlier callbacks'));
      update(list, ...rows, rows.length === 0 && h('p.hint', 'No callback is running.'));
    },
  };
}

/**
 * What is still to be printed is shown too, more faintly.
 * @param {Trace} trace
 * @param {Trace} printer
 * @param {Controls} controls
 * @returns {Panel}
 */
function outputPanel(trace, printer, controls) {
  const { outputs } = printer;
  const text = h('pre.list');
  const title = printer === trace ? 'Output' : `Output of ${loopName(printer)}`;
  return {
    element: panel('output', title, text),
    show(step) {
      const now = step.type === 'end' ? Infinity : step.time + trace.laterBy - printer.laterBy;
      const end = countBefore(outputs, ({ moment }) => moment.time <= now);
      const first = Math.max(0, end - OUTPUTS_EACH_SIDE);
      const writes = outputs.slice(first, end + OUTPUTS_EACH_SIDE).map((output, index) => {
        const state =
          first + index >= end ? '.later' : output.fd === 2 ? '.printed.stderr' : '.printed';
        return link(`${state}${output === step.output ? '.new' : ''}`,
          'Go to the step that printed this', () => controls.showMoment(printer, output.order),
          output.text.replace(TERMINAL_STYLES, ''));
      });
      const after = outputs.length - first - writes.length;
      update(text, first > 0 && h('p.hint', `${count(first)} earlier writes`), ...writes,
        after > 0 && h('p.hint', `${count(after)} later writes`),
        outputs.length === 0 && h('p.hint', 'Nothing is printed.'));
      const last = /** @type {HTMLElement} */ ([...text.querySelectorAll('.printed')].at(-1));
      const bottom = last ? last.offsetTop + last.offsetHeight : 0;
      if (bottom <= text.scrollTop || bottom > text.scrollTop + text.clientHeight) {
        text.scrollTop = bottom - text.clientHeight / 2;
      }
    },
  };
}

module.exports = { stackPanel, causesPanel, outputPanel, runRow };
