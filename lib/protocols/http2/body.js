'use strict';

const { getContext, setContext } = require('../../prelude/context.js');

/** One stream's outgoing data. It holds one write at a time, until the engine has taken it all. */
class Body {
  id = 0;

  /** Bytes that the engine has not been told of. */
  unoffered = 0;

  /** Bytes that the engine has not taken. */
  unsent = 0;

  /** Whether no write will follow. */
  hasEnded = false;

  wantsTrailers = false;

  /** Whether it waits for the next flush. */
  isListed = false;

  /** @type {Uint8Array[]} */
  #pieces = [];
  #index = 0;
  #offset = 0;

  /** @type {ErrorCallback | null} */
  #done = null;
  #context;

  /** @param {{ isLastWrite(): boolean, noteSent(size: number): void }} owner */
  constructor(owner) {
    this.owner = owner;
    this.#context = getContext();
  }

  /**
   * @param {Uint8Array[]} pieces
   * @param {number} size
   * @param {ErrorCallback} done
   */
  hold(pieces, size, done) {
    this.#pieces = pieces;
    this.#index = 0;
    this.#offset = 0;
    this.unoffered = this.unsent = size;
    this.#done = done;
    this.#context = getContext();
  }

  /**
   * @param {Uint8Array} output
   * @param {number} start
   * @param {number} size
   */
  fill(output, start, size) {
    const end = start + size;
    let at = start;
    while (at < end && this.#index < this.#pieces.length) {
      const piece = this.#pieces[this.#index];
      const count = Math.max(Math.min(piece.length - this.#offset, end - at), 0);
      if (count === piece.length && count > 0) output.set(piece, at);
      else if (count > 0) output.set(piece.subarray(this.#offset, this.#offset + count), at);
      at += count;
      this.#offset += count;
      if (this.#offset < piece.length) continue;
      this.#index++;
      this.#offset = 0;
    }
    // The program has shrunk or detached a piece, and the output is uninitialized memory.
    if (at < end) output.fill(0, at, end);
    this.unsent -= size;
    this.owner.noteSent(size);
  }

  /** @param {Error} [error] */
  finishWrite(error) {
    const done = this.#done;
    if (done === null) return;
    this.#done = null;
    this.#pieces = [];
    this.unoffered = this.unsent = 0;
    setContext(this.#context);
    done(error);
  }
}

module.exports = { Body };
