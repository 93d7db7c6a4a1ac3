'use strict';

// Draws a span of time on a canvas. The cost follows its width in pixels, not the number of runs.

const { queueOf } = require('./queues.js');
const { countBefore } = require('./search.js');

const GUTTER = 84;
const AXIS_HEIGHT = 20;
const LANE_HEIGHT = 15;
const THINNEST_BAR = 3;
const MOST_ARROWS = 20;
const MOST_THREADS = 4;

/** @typedef {{ start: number, end: number, colour: string, label?: string, run?: Run }} Bar */
/** @typedef {{ label: string, bars: Bar[] }} Lane */
/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */

const QUEUE_LANES = [
  ['script', 'script'], ['ticks', 'ticks'], ['microtasks', 'microtasks'], ['timers', 'timers'],
  ['pending', 'pending'], ['poll', 'I/O'], ['check', 'immediates'], ['close', 'close'],
];

/** @param {Trace} trace */
function phaseBars({ runs, sleeps }) {
  /** @type {Bar[]} */
  const bars = [];
  runs.forEach(({ phase, iteration, start, end }, index) => {
    const last = runs[index - 1];
    if (last?.phase === phase && last.iteration === iteration) {
      bars.at(-1).end = end;
      return;
    }
    const inLoop = !['start', 'beforeExit', 'exit'].includes(phase);
    bars.push({ start, end, colour: inLoop ? phase : 'script', label: phase });
  });
  for (const { start, end } of sleeps) bars.push({ start, end, colour: 'line', label: 'asleep' });
  return bars;
}

/**
 * @param {Trace} trace
 * @returns {Lane[]}
 */
function listLanes(trace) {
  const byQueue = Map.groupBy(trace.runs, (run) => queueOf(run));
  // A larger pool shares the lanes.
  const byThread = Map.groupBy(trace.runs.filter((run) => run.pool),
    (run) => (run.pool.thread - 1) % MOST_THREADS);
  const lanes = [
    { label: 'phase', bars: phaseBars(trace) },
    ...QUEUE_LANES.map(([colour, label]) => ({
      label,
      bars: (byQueue.get(colour) ?? []).map((run) => (
        { start: run.start, end: run.end, colour, run })),
    })),
    ...[...byThread].sort(([a], [b]) => a - b).map(([thread, runs]) => ({
      label: `pool ${thread + 1}`,
      bars: runs.map((run) => ({ start: run.pool.start, end: run.pool.end, colour: 'poll', run })),
    })),
  ];
  for (const { bars } of lanes) bars.sort((a, b) => a.start - b.start);
  return lanes.filter(({ bars }) => bars.length > 0);
}

/**
 * @param {Context} context
 * @param {number} width
 * @param {number} height
 */
function clipToBars(context, width, height) {
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.beginPath();
  context.rect(GUTTER - 1, 0, width, height);
  context.clip();
}

class Drawing {
  from = 0;
  span = 1;
  #canvas;
  #context;
  // The bars, which a step leaves as they are.
  #backdrop = new OffscreenCanvas(1, 1);
  #backdropView = '';
  #lanes;
  #width = 1;
  /** @type {Record<string, string>} */
  #colours = {};

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Trace} trace
   */
  constructor(canvas, trace) {
    this.#canvas = canvas;
    this.#context = canvas.getContext('2d');
    this.#lanes = listLanes(trace);
    canvas.style.height = `${AXIS_HEIGHT + this.#lanes.length * LANE_HEIGHT + 4}px`;
  }

  get timePerPixel() {
    return this.span / Math.max(1, this.#width - GUTTER);
  }

  /** @param {number} x */
  timeAt(x) {
    return this.from + (x - GUTTER) * this.timePerPixel;
  }

  /** @param {number} time */
  #x(time) {
    return GUTTER + (time - this.from) / this.timePerPixel;
  }

  /** @param {number} lane */
  #y(lane) {
    return AXIS_HEIGHT + (lane + 0.5) * LANE_HEIGHT;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  runAt(x, y) {
    const bars = this.#lanes[Math.floor((y - AXIS_HEIGHT) / LANE_HEIGHT)]?.bars ?? [];
    const bar = bars[countBefore(bars, ({ start }) => this.#x(start) <= x + 1) - 1];
    return bar && x <= this.#x(bar.end) + 2 * THINNEST_BAR ? bar.run : undefined;
  }

  forgetColours() {
    this.#colours = {};
    this.#backdropView = '';
  }

  /**
   * A canvas cannot read the theme's variables, but an element can.
   * @param {string} name
   */
  #colour(name) {
    if (!(name in this.#colours)) {
      this.#canvas.style.color = `var(--${name})`;
      this.#colours[name] = getComputedStyle(this.#canvas).color;
    }
    return this.#colours[name];
  }

  /** @param {Step} step */
  draw(step) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (width === 0) return;
    this.#width = width;
    const view = [this.from, this.span, width, devicePixelRatio].join();
    if (view !== this.#backdropView) this.#drawBackdrop(height);
    this.#backdropView = view;

    const context = this.#context;
    const now = this.#x(step.time);
    context.reset();
    context.drawImage(this.#backdrop, 0, 0);
    clipToBars(context, width, height);
    context.globalAlpha = 0.5;
    context.fillStyle = this.#colour('panel');
    // What is still to come is faded, but for the lane that has words.
    context.fillRect(now + THINNEST_BAR, AXIS_HEIGHT + LANE_HEIGHT, width - now, height);
    this.#drawCauses(step.run);
    context.fillRect(now - 0.75, AXIS_HEIGHT - 4, 1.5, height);
  }

  /** @param {number} height */
  #drawBackdrop(height) {
    for (const canvas of [this.#canvas, this.#backdrop]) {
      canvas.width = this.#width * devicePixelRatio;
      canvas.height = height * devicePixelRatio;
    }
    const context = this.#backdrop.getContext('2d');
    context.font = '11px system-ui, sans-serif';
    context.textBaseline = 'middle';
    context.fillStyle = this.#colour('muted');
    context.scale(devicePixelRatio, devicePixelRatio);
    this.#lanes.forEach(({ label }, index) => context.fillText(label, 12, this.#y(index)));
    clipToBars(context, this.#width, height);
    this.#drawAxis(context, height);
    this.#lanes.forEach(({ bars }, index) => this.#drawLane(context, bars, this.#y(index)));
  }

  /**
   * @param {Context} context
   * @param {number} height
   */
  #drawAxis(context, height) {
    const rough = this.timePerPixel * 90;
    const power = 10 ** Math.floor(Math.log10(rough));
    const gap = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough);
    const digits = Math.max(0, Math.ceil(-Math.log10(gap / 1000) - 1e-9));
    for (let n = Math.max(0, Math.ceil(this.from / gap)); n * gap < this.from + this.span; n++) {
      const x = Math.round(this.#x(n * gap));
      context.fillStyle = this.#colour('line');
      context.fillRect(x, 4, 1, height);
      context.fillStyle = this.#colour('muted');
      context.fillText(`${(n * gap / 1000).toFixed(digits)} ms`, x + 4, 10);
    }
  }

  /**
   * @param {Context} context
   * @param {Bar[]} bars
   * @param {number} y
   */
  #drawLane(context, bars, y) {
    let index = Math.max(0, countBefore(bars, (bar) => bar.start < this.from) - 1);
    while (index < bars.length && bars[index].start < this.from + this.span) {
      const { start, end, colour, label } = bars[index];
      const left = Math.max(this.#x(start), 0);
      const width = Math.max(Math.min(this.#x(end), this.#width) - left - 0.5, THINNEST_BAR);
      context.fillStyle = this.#colour(colour);
      context.fillRect(left, y - 6, width, 12);
      const labelLeft = Math.max(left, GUTTER) + 4;
      if (label && left + width - labelLeft > 6.5 * label.length) {
        context.fillStyle = this.#colour(colour === 'line' ? 'text' : 'panel');
        context.fillText(label, labelLeft, y + 0.5);
      }
      // Of the bars that start within this one's first pixels, only the last can reach further.
      const covered = start + THINNEST_BAR * this.timePerPixel;
      index = Math.max(index + 1, countBefore(bars, (bar) => bar.start < covered) - 1);
    }
  }

  /** @param {Run} run */
  #laneOf(run) {
    const queue = queueOf(run);
    return this.#lanes.findIndex(({ bars }) => bars[0].run && bars[0].colour === queue);
  }

  /** @param {Run} [current] */
  #drawCauses(current) {
    const context = this.#context;
    context.strokeStyle = context.fillStyle = this.#colour('text');
    let run = current;
    for (let drawn = 0; run?.cause && drawn < MOST_ARROWS; drawn++, run = run.cause) {
      if (run.cause.trace !== run.trace) break;
      const [fromX, toX] = [Math.min(run.queued.time, run.cause.end), run.start]
        .map((time) => Math.max(-this.#width, Math.min(this.#x(time), 2 * this.#width)));
      const [fromY, toY] = [run.cause, run].map((end) => this.#y(this.#laneOf(end)));
      context.globalAlpha = drawn === 0 ? 0.9 : 0.5;
      const bendY = fromY === toY ? toY - LANE_HEIGHT * 1.5 : toY;
      context.stroke(new Path2D(`M${fromX},${fromY}Q${fromX},${bendY} ${toX},${toY}`));
      context.fill(new Path2D(`M${toX},${toY}l-6,-3.5v7zM${fromX - 2},${fromY - 2}h4v4h-4z`));
    }
    context.globalAlpha = 1;
  }
}

module.exports = { Drawing };
