'use strict';

// One trace's panels, and the step that they all show.

const { h } = require('./dom.js');
const { causesPanel, orderPanel, outputPanel, stackPanel } = require('./lists.js');
const { loopPanel } = require('./loop-panel.js');
const { narrationPanel } = require('./narration.js');
const { countBefore } = require('./search.js');
const { SourcePanel } = require('./source-panel.js');
const { listSteps } = require('./steps.js');
const { Timeline } = require('./timeline.js');
const { Transport } = require('./transport.js');

/** @implements {Controls} */
class Viewer {
  index = 0;
  #trace;
  #source;
  /** @type {Panel[]} */
  #panels;

  /**
   * @param {Trace} trace
   * @param {string} title
   * @param {number} [parting] The index of the first run that differs from another trace's.
   */
  constructor(trace, title, parting) {
    this.#trace = trace;
    this.steps = listSteps(trace);
    this.#source = new SourcePanel(trace);
    this.timeline = new Timeline(trace, this);
    this.transport = new Transport(this);
    this.#panels = [
      narrationPanel(trace), this.#source, outputPanel(trace), loopPanel(trace, this),
      stackPanel(this), causesPanel(this), orderPanel(trace, this, parting), this.timeline,
    ];
    this.header = h('header', h('h1', title),
      trace.cut && h('span.cut', `Cut at the limit of ${trace.cut}`), this.transport.element);
    this.element = h('article.viewer', this.header, ...this.#panels.map((each) => each.element));
  }

  /** @param {number} index */
  show(index) {
    this.index = Math.max(0, Math.min(index, this.steps.length - 1));
    this.transport.show();
    for (const each of this.#panels) each.show(this.steps[this.index]);
  }

  /**
   * A move by the reader, which ends playing.
   * @param {number} index
   */
  go(index) {
    this.transport.pause();
    this.show(index);
  }

  /** @param {number} direction */
  step(direction) {
    this.go(this.index + direction);
  }

  /**
   * To the start of a callback.
   * @param {number} direction
   */
  skip(direction) {
    const { runs } = this.#trace;
    const run = direction > 0
      ? runs[countBefore(runs, ({ step }) => step <= this.index)]
      : runs[countBefore(runs, ({ step }) => step < this.index) - 1];
    this.go(run?.step ?? direction * Infinity);
  }

  /** To the moment that queued the running callback. */
  showCause() {
    const { run } = this.steps[this.index];
    if (!run?.cause) return;
    const order = Math.min(run.queued.order, run.cause.endOrder);
    this.go(countBefore(this.steps, (step) => step.order <= order) - 1);
  }

  /** @param {Run} run */
  showRun(run) {
    this.go(run.step);
  }

  /** @param {number} time */
  showTime(time) {
    this.go(countBefore(this.steps, (step) => step.time <= time) - 1);
  }

  /** @param {Frame} frame */
  showSource(frame) {
    this.#source.visit(frame);
  }
}

module.exports = { Viewer };
