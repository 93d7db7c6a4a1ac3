'use strict';

// Requests and replies between a primary and one worker, as internal messages of their channel.

/** @typedef {Record<string, any>} Note */
/** @typedef {(note: Note, handle?: any) => void} Handler */

const COMMAND = 'NODE_CLUSTER';

class Line {
  #peer;
  #count = 0;

  /** By the number of the request. @type {Map<number, Handler>} */
  #awaited = new Map();

  /**
   * @param {NetStream} peer A ChildProcess, or `process`.
   * @param {Record<string, Handler>} handlers By the `act` of a request.
   */
  constructor(peer, handlers) {
    this.#peer = peer;
    peer.on('internalMessage', (/** @type {Note} */ note, /** @type {unknown} */ handle) => {
      if (note.cmd !== COMMAND) return;
      const onReply = this.#awaited.get(note.ack);
      this.#awaited.delete(note.ack);
      if (onReply) onReply(note, handle);
      else if (Object.hasOwn(handlers, note.act)) handlers[note.act](note, handle);
    });
  }

  /**
   * @param {Note} note
   * @param {unknown} [handle]
   * @param {Handler} [onReply]
   * @returns {boolean} False if the other side has gone.
   */
  send(note, handle, onReply) {
    if (!this.#peer.connected) return false;
    const seq = this.#count++;
    if (onReply) this.#awaited.set(seq, onReply);
    // A peer that has died is reported by 'disconnect' and 'exit'.
    this.#peer.send({ cmd: COMMAND, ...note, seq }, handle, { swallowErrors: true });
    return true;
  }

  /**
   * @param {Note} request
   * @param {Note} [answer]
   * @param {unknown} [handle]
   */
  reply(request, answer, handle) {
    this.send({ ...answer, ack: request.seq }, handle);
  }
}

module.exports = { Line };
