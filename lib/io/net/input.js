'use strict';

const { errnoError } = require('../../base/system-errors.js');

/** @typedef {import('./transport.js').Status} Status */

/** @type {Uint8Array} */
const NO_SPACE = new Uint8Array(0);

/**
 * @param {Status} status
 * @param {string} syscall
 */
function toError(status, syscall) {
  return typeof status === 'number' ? errnoError(status, syscall) : status;
}

/** A socket's incoming side: runs its transport while there is demand, and routes what comes. */
class SocketInput {
  #socket;
  #reading = false;
  #ended = false;

  /** @type {((chunk: Buffer) => void) | null} */
  #consumer = null;

  /** @type {OnRead | null} */
  #onread = null;

  /** The program's memory for the next read. It outlasts a change of handle. */
  #space = NO_SPACE;

  /**
   * @param {NetSocket} socket
   * @param {OnRead} [onread]
   */
  constructor(socket, onread) {
    this.#socket = socket;
    const space = onread?.buffer;
    const hasSpace = space instanceof Uint8Array || typeof space === 'function';
    if (hasSpace && typeof onread?.callback === 'function') this.#onread = onread;
  }

  /** Whether bytes go past the Readable side, which then gives no backpressure. */
  get isDirect() {
    return this.#consumer !== null || this.#onread !== null;
  }

  /** Programs may transfer a chunk's ArrayBuffer, or take it to be the chunk. */
  get needsOwnMemory() {
    return this.#consumer === null;
  }

  /** @param {NetHandle} handle */
  attach(handle) {
    this.#reading = false;
    this.#ended = false;
    handle.receiver = this;
    if (this.#onread !== null) this.#readIntoUserMemory(handle, this.#onread);
  }

  /**
   * @param {NetHandle} handle
   * @param {OnRead} onread
   */
  #readIntoUserMemory(handle, { buffer, callback }) {
    /** @param {number} count */
    const onFilled = (count) => {
      this.#socket._unrefTimer();
      const wantsMore = callback.call(this.#socket, count, this.#space) !== false;
      if (typeof buffer === 'function') offer(buffer());
      if (!wantsMore) this.stop();
    };
    /** @param {Uint8Array} next */
    const offer = (next) => {
      if (!(next instanceof Uint8Array)) return;
      this.#space = next;
      handle.readInto?.(next, onFilled);
    };
    if (this.#space.length > 0) offer(this.#space);
    else offer(typeof buffer === 'function' ? buffer() : buffer);
    if (handle.readInto) return;
    // A layered transport has its own memory, so its chunks are copied over.
    this.#consumer = (chunk) => {
      for (let start = 0; start < chunk.length && this.#space.length > 0; ) {
        const part = chunk.subarray(start, (start += this.#space.length));
        this.#space.set(part);
        onFilled(part.length);
      }
    };
  }

  start() {
    const { _handle: handle, connecting } = this.#socket;
    if (this.#reading || this.#ended || connecting || !handle) return;
    this.#reading = true;
    const status = handle.readStart();
    if (status) this.#socket.destroy(toError(status, 'read'));
  }

  stop() {
    if (!this.#reading) return;
    this.#reading = false;
    const status = this.#socket._handle?.readStop();
    if (status) this.#socket.destroy(toError(status, 'read'));
  }

  /** @param {((chunk: Buffer) => void) | null} consumer */
  divert(consumer) {
    const socket = this.#socket;
    this.#consumer = consumer;
    if (consumer === null) {
      // No push will answer the read that is outstanding, so let the stream ask again.
      socket._readableState.reading = false;
      if (socket.readableFlowing !== false) this.start();
      return;
    }
    while (socket.readableLength > 0 && this.#consumer === consumer) consumer(socket.read());
    if (socket.readableFlowing !== false) this.start();
  }

  /** @param {Buffer} chunk */
  onData(chunk) {
    const socket = this.#socket;
    if (socket.destroyed) return;
    socket._unrefTimer();
    if (this.#consumer !== null) this.#consumer(chunk);
    else if (!socket.push(chunk)) this.stop();
  }

  /** @param {Status} status */
  onEnd(status) {
    const socket = this.#socket;
    this.#reading = false;
    this.#ended = true;
    if (socket.destroyed) return;
    if (status) {
      socket.destroy(toError(status, 'read'));
      return;
    }
    socket._unrefTimer();
    socket.push(null);
    // With nothing buffered, 'end' comes even if nobody reads.
    socket.read(0);
  }
}

module.exports = { SocketInput, toError };
