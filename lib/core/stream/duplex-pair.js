'use strict';

const { nextTick } = require('../../prelude/ticks.js');
const { Duplex } = require('./classes.js');

/** @typedef {(error?: Error | null) => void} Done */

/** One of two streams, each of which reads what the other writes. */
class DuplexSide extends Duplex {
  /** @type {DuplexSide} */
  #peer = this;
  /** @type {Done | undefined} Completes the write that the peer has yet to read. */
  #onRead;

  /** @param {object} [options] */
  static pair(options) {
    const [left, right] = [new DuplexSide(options), new DuplexSide(options)];
    left.#peer = right;
    right.#peer = left;
    return [left, right];
  }

  /** @param {object} [options] */
  constructor(options) {
    super(options);
  }

  _read() {
    const done = this.#peer.#onRead;
    this.#peer.#onRead = undefined;
    done?.();
  }

  /**
   * @param {any} chunk
   * @param {string} encoding
   * @param {Done} done
   */
  _write(chunk, encoding, done) {
    // An empty chunk gives the peer nothing to read, so it would never ask for more.
    if (chunk.length === 0) {
      nextTick(done);
      return;
    }
    this.#peer.push(chunk);
    this.#onRead = done;
  }

  /** @param {Done} done */
  _final(done) {
    this.#peer.on('end', done);
    this.#peer.push(null);
  }

  /**
   * @param {Error | null} error
   * @param {Done} done
   */
  _destroy(error, done) {
    const peer = this.#peer;
    if (!peer.destroyed) {
      nextTick(() => {
        if (peer.destroyed) return;
        if (error) peer.destroy();
        else peer.push(null);
      });
    }
    done(error);
  }
}

module.exports = { DuplexSide };
