'use strict';

// The buttons and the slider that move the stage through its steps.

const { button, fill, h, svg } = require('./dom.js');
const { count } = require('./names.js');

/** @typedef {import('./stage.js').Stage} Stage */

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
  #stage;
  #slider = Object.assign(document.createElement('input'), { type: 'range', ariaLabel: 'Step' });
  #position = h('span.position');
  #speed = Object.assign(document.createElement('select'), { ariaLabel: 'Speed' });
  #back = button('.play', 'Play backwards (Shift+Space)', () => this.toggle(-1));
  #forwards = button('.play', 'Play (Space)', () => this.toggle(1));
  #direction = 0;
  #timer = 0;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    this.#slider.oninput = () => stage.go(this.#slider.valueAsNumber);
    fill(this.#speed, ...SPEEDS.map((speed) => new Option(`${speed}/s`, `${speed}`)));
    this.element = h('div.transport',
      button('', 'Previous callback (Up)', () => stage.skip(-1), icon('run', -1)),
      button('', 'Previous step (Left)', () => stage.step(-1), icon('step', -1)),
      this.#back, this.#forwards,
      button('', 'Next step (Right)', () => stage.step(1), icon('step', 1)),
      button('', 'Next callback (Down)', () => stage.skip(1), icon('run', 1)),
      this.#speed, h('div.progress', this.#slider, this.#position));
    this.#play(0);
  }

  /** @param {number} direction */
  toggle(direction) {
    const { index, length } = this.#stage.player;
    if (this.#direction === 0 && direction > 0 && index === length - 1) this.#stage.go(0);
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
    const { player } = this.#stage;
    const next = player.index + this.#direction;
    if (next < 0 || next >= player.length) {
      this.pause();
      return;
    }
    player.show(next);
    this.#timer = setTimeout(() => this.#advance(), 1000 / Number(this.#speed.value));
  }

  show() {
    const { index, length } = this.#stage.player;
    this.#slider.max = `${length - 1}`;
    this.#slider.valueAsNumber = index;
    this.#position.textContent = `step ${count(index + 1)} of ${count(length)}`;
  }
}

module.exports = { Transport };
