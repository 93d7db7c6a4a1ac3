'use strict';

// One trace's panels, and the step that they all show.

const { CallbackList } = require('./callback-list.js');
const { h } = require('./dom.js');
const { causesPanel, outputPanel, stackPanel } = require('./lists.js');
const { loopPanel } = require('./loop-panel.js');
const { narrationPanel } = require('./narration.js');
const { countBefore } = require('./search.js');
const { SourcePanel } = require('./source-panel.js');
const { listSteps } = require('./steps.js');
const { Timeline } = require('./timeline.js');

/** @param {number} order Finds the last step that is not after it. */
const stepAt = (order) => (/** @type {Viewer} */ { steps }) => {
  const after = countBefore(steps, (step) => step.order < order);
  return steps[after]?.order === order ? after : after - 1;
};

/** @implements {Controls} */
class Viewer {
  #index = -1;
  #stage;
  #source;
  /** @type {Panel[]} */
  #panels;

  /**
   * @param {Trace} trace
   * @param {import('./stage.js').Stage} stage
   * @param {{ label?: string, delays?: Delay[], parting?: number, printer?: Trace }} setting
   *   `parting` is the index of the first run that differs from another trace's, and `printer` is
   *   the loop whose output to show.
   */
  constructor(trace, stage, { label, delays = [], parting, printer = trace }) {
    this.trace = trace;
    this.#stage = stage;
    this.steps = listSteps(trace, delays);
    this.#source = new SourcePanel(trace);
    this.timeline = new Timeline(trace, this);
    this.callbacks = new CallbackList(trace, this, parting);
    this.#panels = [
      narrationPanel(trace), this.#source, outputPanel(trace, printer, this),
        loopPanel(trace, this),
      stackPanel(this), causesPanel(this), this.callbacks, this.timeline,
    ];
    const cut = trace.cut && h('span.cut', `Cut at the limit of ${trace.cut}`);
    this.element = h('article.viewer', (label || cut) && h('header', label && h('h1', label), cut),
      label && h('h1.again', label), ...this.#panels.map((each) => each.element));
  }

  /** @param {number} index */
  show(index) {
    if (index === this.#index) return;
    this.#index = index;
    for (const each of this.#panels) each.show(this.steps[index]);
  }

  /** To the moment that queued the running callback. */
  showCause() {
    const { run } = this.steps[this.#index];
    if (run?.cause) {
      this.showMoment(run.cause.trace, Math.min(run.caused.order, run.cause.endOrder));
    }
  }

  /** @param {Trace} trace @param {number} order */
  showMoment(trace, order) {
    this.#stage.visit(trace, stepAt(order));
  }

  /** @param {Run} run */
  showRun(run) {
    this.#stage.visit(run.trace, () => run.step);
  }

  /** @param {number} time */
  showTime(time) {
    this.#stage.visit(this.trace,
      ({ steps }) => countBefore(steps, (step) => step.time <= time) - 1);
  }

  /** @param {Frame} frame */
  showSource(frame) {
    this.#source.visit(frame);
  }
}

module.exports = { Viewer };
