'use strict';

// The timeline's panel: zooming, panning and picking.

const { button, h, panel } = require('./dom.js');
const { describeRun, duration } = require('./names.js');
const { Drawing } = require('./timeline-drawing.js');

const SHORTEST_SPAN = 20;
const DRAG_PIXELS = 4;

class Timeline {
  #canvas = document.createElement('canvas');
  #range = h('span.range');
  #drawing;
  #whole;
  /** @type {Step | undefined} */
  #step;
  element = panel('timeline', h('span.bar', 'Timeline', this.#range,
    button('', 'Zoom out (-)', () => this.zoom(2), '\u2212'),
    button('', 'Zoom in (+)', () => this.zoom(0.5), '+'),
    button('', 'Show everything (0)', () => this.zoom(Infinity), 'all')), this.#canvas);

  /**
   * @param {Trace} trace
   * @param {Controls} controls
   */
  constructor(trace, controls) {
    const canvas = this.#canvas;
    const from = trace.runs[0]?.start ?? 0;
    this.#whole = { from, span: Math.max((trace.duration - from) * 1.01, SHORTEST_SPAN) };
    const drawing = this.#drawing = Object.assign(new Drawing(canvas, trace), this.#whole);

    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      drawing.from += event.deltaX * drawing.timePerPixel;
      this.zoom(2 ** (event.deltaY / 200), drawing.timeAt(event.offsetX));
    }, { passive: false });

    /** @type {{ x: number, from: number, moved: boolean } | undefined} */
    let drag;
    canvas.onpointerdown = ({ offsetX, pointerId }) => {
      drag = { x: offsetX, from: drawing.from, moved: false };
      canvas.setPointerCapture(pointerId);
    };
    canvas.onpointermove = ({ offsetX, offsetY }) => {
      const run = drawing.runAt(offsetX, offsetY);
      canvas.title = run ? describeRun(run) : '';
      if (!drag || !(drag.moved ||= Math.abs(offsetX - drag.x) > DRAG_PIXELS)) return;
      drawing.from = drag.from - (offsetX - drag.x) * drawing.timePerPixel;
      this.#draw();
    };
    canvas.onpointerup = ({ offsetX, offsetY }) => {
      const clicked = drag?.moved === false;
      drag = undefined;
      if (!clicked) return;
      const run = drawing.runAt(offsetX, offsetY);
      if (run) controls.showRun(run);
      else controls.showTime(drawing.timeAt(offsetX));
    };

    const recolour = () => {
      drawing.forgetColours();
      this.#draw();
    };
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', recolour);
    new MutationObserver(recolour).observe(document.documentElement, { attributes: true });
    new ResizeObserver(() => this.#draw()).observe(canvas);
  }

  /** @param {Step} step */
  show(step) {
    this.#step = step;
    const drawing = this.#drawing;
    if (step.time < drawing.from || step.time > drawing.from + drawing.span) {
      drawing.from = step.time - drawing.span / 2;
    }
    this.#draw();
  }

  /**
   * @param {number} factor Of the span in view.
   * @param {number} [pivot] The time that stays where it is.
   */
  zoom(factor, pivot = this.#pivot()) {
    const drawing = this.#drawing;
    const span = Math.max(SHORTEST_SPAN, Math.min(drawing.span * factor, this.#whole.span));
    drawing.from = pivot - (pivot - drawing.from) * span / drawing.span;
    drawing.span = span;
    this.#draw();
  }

  /** The step if it is in view, or else the middle of what is. */
  #pivot() {
    const { from, span } = this.#drawing;
    const { time } = this.#step;
    return time >= from && time <= from + span ? time : from + span / 2;
  }

  #draw() {
    const drawing = this.#drawing;
    const { from, span } = this.#whole;
    drawing.from = Math.max(from, Math.min(drawing.from, from + span - drawing.span));
    const view = `${duration(drawing.span)} in view, from ${duration(drawing.from)}`;
    this.#range.textContent = `${view}. Scroll to zoom, drag to move.`;
    if (this.#step) drawing.draw(this.#step);
  }
}

module.exports = { Timeline };
