'use strict';

/** Keeps input that comes while an entry is running, and replays it in order. */
class Backlog {
  /** @type {(() => void)[]} */
  #steps = [];
  #next = 0;
  #holds = 0;

  /** @param {() => void} step */
  run(step) {
    if (this.#holds > 0) this.#steps.push(step);
    else step();
  }

  hold() {
    this.#holds++;
  }

  release() {
    this.#holds--;
    while (this.#holds === 0 && this.#next < this.#steps.length) this.#steps[this.#next++]();
    if (this.#next === this.#steps.length) this.discard();
  }

  discard() {
    this.#steps = [];
    this.#next = 0;
  }
}

module.exports = { Backlog };
