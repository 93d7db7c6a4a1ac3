'use strict';

// The buttons and the slider that move a viewer through its steps.

const { button, fill, h, svg } = require('./dom.js');
const { count } = require('./names.js');

/** @typedef {import('./viewer.js').Viewer} Viewer */

const SPEEDS = [1, 3, 10, 60];

const ICONS = {
  run: 'M2 3l6 5-6 5zM8 3l6 5-6 5z',
  step: 'M3 3l7 5-7 5zM11 3h2v10h-2z',
  play: 'M4 2l10 6-10 6z',
  pause: 'M3 2h4v12H3zM9 2h4v12H9z',
};

/**
 * @param {keyof ICONS} name
 * @param {number} direction
 */
function icon(name, direction) {
  const transform = direction < 0 ? 'matrix(-1 0 0 1 16 0)' : 'scale(1)';
  return svg('svg', { viewBox: '0 0 16 16' }, svg('path', { d: ICONS[name], transform }));
}

class Transport {
  #viewer;
  #slider = Object.assign(document.createElement('input'), { type: 'range', ariaLabel: 'Step' });
  #position = h('span.position');
  #speed = Object.assign(document.createElement('select'), { ariaLabel: 'Speed' });
  #back = button('.play', 'Play backwards (Shift+Space)', () => this.toggle(-1));
  #forwards = button('.play', 'Play (Space)', () => this.toggle(1));
  #direction = 0;
  #timer = 0;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.#slider.max = `${viewer.steps.length - 1}`;
    this.#slider.oninput = () => viewer.go(this.#slider.valueAsNumber);
    fill(this.#speed, ...SPEEDS.map((speed) => new Option(`${speed}/s`, `${speed}`)));
    this.element = h('div.transport',
      button('', 'Previous callback (Up)', () => viewer.skip(-1), icon('run', -1)),
      button('', 'Previous step (Left)', () => viewer.step(-1), icon('step', -1)),
      this.#back, this.#forwards,
      button('', 'Next step (Right)', () => viewer.step(1), icon('step', 1)),
      button('', 'Next callback (Down)', () => viewer.skip(1), icon('run', 1)),
      this.#speed, this.#slider, this.#position);
    this.#play(0);
  }

  /** @param {number} direction */
  toggle(direction) {
    const { index, steps } = this.#viewer;
    if (this.#direction === 0 && direction > 0 && index === steps.length - 1) this.#viewer.go(0);
    this.#play(this.#direction === direction ? 0 : direction);
  }

  pause() {
    if (this.#direction !== 0) this.#play(0);
  }

  /** @param {number} direction 0 to stop. */
  #play(direction) {
    this.#direction = direction;
    fill(this.#back, icon(direction < 0 ? 'pause' : 'play', -1));
    fill(this.#forwards, icon(direction > 0 ? 'pause' : 'play', 1));
    clearTimeout(this.#timer);
    if (direction !== 0) this.#advance();
  }

  #advance() {
    const next = this.#viewer.index + this.#direction;
    if (!(next in this.#viewer.steps)) {
      this.pause();
      return;
    }
    this.#viewer.show(next);
    this.#timer = setTimeout(() => this.#advance(), 1000 / Number(this.#speed.value));
  }

  show() {
    const { index, steps } = this.#viewer;
    this.#slider.valueAsNumber = index;
    this.#position.textContent = `step ${count(index + 1)} of ${count(steps.length)}`;
  }
}

module.exports = { Transport };
