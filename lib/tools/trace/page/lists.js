'use strict';

// The panels that are lists: the call stack, the causes, the order of callbacks and the output.

const { button, h, panel, update } = require('./dom.js');
const { count, lineAt, place, runName, shortPlace } = require('./names.js');
const { queueOf, waitsForPromise } = require('./queues.js');
const { countBefore } = require('./search.js');
const { runningFrame } = require('./source-panel.js');

const MOST_CAUSES = 10;
const RUNS_EACH_SIDE = 12;
const MOST_OUTPUTS = 200;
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
  const name = runName(run);
  return button(`.run.${queueOf(run)}${classes}`, `${name}\n${run.request}`,
    () => controls.showRun(run), h('b', `#${run.number}`), h('code', name), h('small', run.kind));
}

/**
 * @param {Controls} controls
 * @returns {Panel}
 */
function causesPanel(controls) {
  const list = h('div.list');

  /** @param {Run} run */
  function link(run) {
    const { site } = run.queued;
    const verb = !run.wait ? 'followed' : waitsForPromise(run.wait) ? 'settled' : 'scheduled';
    return button('.link', lineAt(site), () => site && controls.showSource(site),
      site ? `${verb} at ${shortPlace(site)} by` : `${verb}${run.wait ? ' by' : ''}`);
  }

  return {
    element: panel('causes', 'Chain of causes', list),
    show(step) {
      const rows = [];
      let { run } = step;
      for (let shown = 0; run && shown < MOST_CAUSES; shown++, run = run.cause) {
        rows.push(runRow(run, controls, shown === 0 ? '.current' : ''), run.cause && link(run));
      }
      if (run) rows.push(h('p.hint', `${count(run.depth + 1)} earlier callbacks`));
      update(list, ...rows, rows.length === 0 && h('p.hint', 'No callback is running.'));
    },
  };
}

/**
 * @param {Trace} trace
 * @param {Controls} controls
 * @param {number} [parting] The index of the first run that differs from another trace's.
 * @returns {Panel}
 */
function orderPanel({ runs }, controls, parting) {
  const list = h('div.list');
  return {
    element: panel('order', 'Order of callbacks', list),
    show(step) {
      const at = Math.max(0, countBefore(runs, (run) => run.order <= step.order) - 1);
      const first = Math.max(0, at - RUNS_EACH_SIDE);
      const rows = runs.slice(first, at + RUNS_EACH_SIDE).map((run) => runRow(run, controls,
        (run === step.run ? '.current' : run.index > at ? '.later' : '') +
        (run.index === parting ? '.parting' : '')));
      update(list, ...rows);
      const row = /** @type {HTMLElement} */ (list.children[at - first]);
      list.scrollTop = row?.offsetTop - list.clientHeight / 2 + 12;
    },
  };
}

/**
 * @param {Trace} trace
 * @returns {Panel}
 */
function outputPanel({ outputs }) {
  const text = h('pre.list');
  return {
    element: panel('output', 'Output so far', text),
    show(step) {
      const end = countBefore(outputs, (output) => output.order <= step.order);
      const first = Math.max(0, end - MOST_OUTPUTS);
      update(text, first > 0 && h('p.hint', `${count(first)} earlier writes`),
        ...outputs.slice(first, end).map((output) => h(
          `span${output.fd === 2 ? '.stderr' : ''}${output === step.output ? '.new' : ''}`,
          output.text.replace(TERMINAL_STYLES, ''))));
      text.scrollTop = text.scrollHeight;
    },
  };
}

module.exports = { stackPanel, causesPanel, orderPanel, outputPanel };
