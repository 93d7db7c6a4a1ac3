'use strict';

// The phases as a ring, with the checkpoint at its centre and the way in and out above it.

const { svg } = require('./dom.js');
const { count } = require('./names.js');
const { queueOf } = require('./queues.js');

// Clockwise from the top.
const PHASES = ['pending', 'poll', 'check', 'close', 'timers'];
const SWEEP = 360 / PHASES.length;
const INNER = 82;
const OUTER = 138;
const MIDDLE = (INNER + OUTER) / 2;
const GAP = 1.4;
const POINT = 9;

/**
 * @param {number} degrees
 * @param {number} radius
 */
function polar(degrees, radius) {
  const angle = degrees * Math.PI / 180;
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

/**
 * An arc with a point at its front and a notch at its back.
 * @param {string} phase
 * @param {number} index
 */
function segment(phase, index) {
  const from = (index - 0.5) * SWEEP + GAP - POINT / 2;
  const to = (index + 0.5) * SWEEP - GAP - POINT / 2;
  const d = `M${polar(from, OUTER)}A${OUTER},${OUTER} 0 0 1 ${polar(to, OUTER)}` +
    `L${polar(to + POINT, MIDDLE)}L${polar(to, INNER)}` +
    `A${INNER},${INNER} 0 0 0 ${polar(from, INNER)}L${polar(from + POINT, MIDDLE)}Z`;
  const [x, y] = polar(index * SWEEP, MIDDLE);
  return svg('g', { class: `stop ${phase}` }, svg('path', { d }), svg('text', { x, y }, phase));
}

/**
 * @param {string} label
 * @param {string} colour
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
function pill(label, colour, x, y, width) {
  return svg('g', { class: `stop pill ${colour}` },
    svg('rect', { x: x - width / 2, y: y - 12, width, height: 24, rx: 12 }),
    svg('text', { x, y }, label));
}

class Ring {
  /** @type {Record<string, SVGElement>} */
  #stops = {
    ...Object.fromEntries(PHASES.map((phase, index) => [phase, segment(phase, index)])),
    start: pill('script', 'script', -112, -162, 64),
    exit: pill('exit', 'script', 4, -162, 56),
    ticks: pill('ticks', 'ticks', 0, 11, 98),
    microtasks: pill('microtasks', 'microtasks', 0, 40, 98),
  };
  #iteration = svg('text', { class: 'iteration', y: -40 });
  element = svg('svg', { class: 'ring', viewBox: '-148 -178 296 322', role: 'img' },
    svg('path', { class: 'way', d: 'M-124,-147V-72m-4,-7l4,7l4,-7' }),
    svg('path', { class: 'way', d: 'M-88,-112Q-84,-162 -29,-162m-7,-4l7,4l-7,4' }),
    ...Object.values(this.#stops), this.#iteration,
    svg('text', { class: 'note', y: -14 }, 'after each callback'));

  /**
   * @param {Step} step
   * @param {Trace} trace
   */
  show({ run, sleep }, trace) {
    const last = trace.end ? 'exit' : trace.runs.at(-1)?.phase;
    const phase = run?.phase.replace('beforeExit', 'exit') ?? (sleep ? 'poll' : last);
    const queue = run && queueOf(run);
    const checkpoint = queue === 'ticks' || queue === 'microtasks' ? queue : undefined;
    for (const [name, stop] of Object.entries(this.#stops)) {
      stop.classList.toggle('lit', name === phase || name === checkpoint);
    }
    const iteration = (run ?? sleep)?.iteration;
    const label = !PHASES.includes(phase) || iteration === undefined
      ? (phase === 'start' ? 'not started' : 'stopped')
      : iteration === 0 ? 'first pass' : `iteration ${count(iteration)}`;
    this.#iteration.textContent = label;
    this.element.ariaLabel = `The loop is at ${phase}: ${label}`;
  }
}

module.exports = { Ring };
