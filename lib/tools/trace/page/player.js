'use strict';

// Moves viewers through their steps together. A row is one step of each, and callbacks with the
// same number always start in the same row.

const { countBefore } = require('./search.js');

/** @typedef {import('./viewer.js').Viewer} Viewer */

class Player {
  index = 0;
  /** @type {number[][]} By viewer, its step in each row. */
  #tracks;
  /** @type {number[]} The rows in which callbacks start. */
  #starts = [];
  #viewers;
  #onShow;

  /**
   * @param {Viewer[]} viewers
   * @param {() => void} onShow
   */
  constructor(viewers, onShow) {
    this.#viewers = viewers;
    this.#onShow = onShow;
    this.#tracks = viewers.map(() => /** @type {number[]} */ ([]));
    const most = Math.max(...viewers.map(({ trace }) => trace.runs.length));
    let from = viewers.map(() => 0);
    for (let run = 0; run <= most; run++) {
      const to = viewers.map(({ trace, steps }) => trace.runs[run]?.step ?? steps.length - 1);
      const rows = Math.max(...to.map((end, i) => end - from[i]));
      this.#tracks.forEach((track, i) => {
        const last = Math.max(from[i], to[i] - 1);
        for (let row = 0; row < rows; row++) track.push(Math.min(from[i] + row, last));
      });
      if (run < most) this.#starts.push(this.length);
      from = to;
    }
    this.#tracks.forEach((track, i) => track.push(from[i]));
  }

  get length() {
    return this.#tracks[0].length;
  }

  /** @param {number} index */
  show(index) {
    this.index = Math.max(0, Math.min(index, this.length - 1));
    this.#viewers.forEach((viewer, i) => viewer.show(this.#tracks[i][this.index]));
    this.#onShow();
  }

  /** @param {Viewer} viewer @param {number} step */
  rowOf(viewer, step) {
    return countBefore(this.#tracks[this.#viewers.indexOf(viewer)], (each) => each < step);
  }

  /** @param {number} run Its index. */
  rowOfRun(run) {
    return this.#starts[run] ?? Infinity;
  }

  /** @param {number} direction The row in which the next or the last callback starts. */
  nextStart(direction) {
    const starts = this.#starts;
    const row = direction > 0
      ? starts[countBefore(starts, (start) => start <= this.index)]
      : starts[countBefore(starts, (start) => start < this.index) - 1];
    return row ?? direction * Infinity;
  }
}

module.exports = { Player };
