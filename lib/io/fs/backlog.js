'use strict';

const { Buffer } = require('../../core/buffer/index.js');

/** @typedef {string | Uint8Array} Piece */

/** What a Utf8Stream has yet to write, gathered into batches of about `maxWrite` bytes. */
class Backlog {
  /** @type {{ pieces: Piece[], size: number, isSealed?: boolean }[]} */
  #batches = [];
  #maxWrite;
  /** Includes a batch that has been taken and is not yet written. */
  size = 0;

  /** @param {number} maxWrite */
  constructor(maxWrite) {
    this.#maxWrite = maxWrite;
  }

  get isEmpty() {
    return this.#batches.length === 0;
  }

  /**
   * @param {Piece} piece
   * @param {number} size
   */
  add(piece, size) {
    const last = this.#batches.at(-1);
    const isOpen = last && !last.isSealed && typeof last.pieces[0] === typeof piece;
    if (isOpen && last.size + size <= this.#maxWrite) {
      last.pieces.push(piece);
      last.size += size;
    } else {
      this.#batches.push({ pieces: [piece], size });
    }
    this.size += size;
  }

  /** Keeps later pieces out of the next batch. */
  sealNext() {
    if (!this.isEmpty) this.#batches[0].isSealed = true;
  }

  /** @returns {Piece} */
  take() {
    const pieces = this.#batches.shift()?.pieces ?? [''];
    if (typeof pieces[0] === 'string') return pieces.join('');
    return Buffer.concat(/** @type {Uint8Array[]} */ (pieces));
  }

  /**
   * Counts part of a taken batch as written. The rest goes first next time, as bytes if the cut
   * may be inside a character.
   * @param {Piece} batch
   * @param {number} [written] All, if a replacement for `fs.writeSync` does not say.
   */
  settle(batch, written = Buffer.byteLength(batch)) {
    this.size -= written;
    const size = Buffer.byteLength(batch) - written;
    if (size <= 0) return;
    const isAscii = typeof batch === 'string' && size + written === batch.length;
    const rest = isAscii ? batch.slice(written) : Buffer.from(batch).subarray(written);
    this.#batches.unshift({ pieces: [rest], size });
  }
}

module.exports = { Backlog };
