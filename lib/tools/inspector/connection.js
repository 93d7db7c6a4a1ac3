'use strict';

// The library's end of a session, in which messages are text.

const native = binding('inspector');

/** @type {Record<number, (message: string) => void>} */
const receivers = /** @type {any} */ ({ __proto__: null });

class Connection {
  #id;

  /**
   * @param {boolean} across To the thread that a server serves, or else to the main thread. Its
   *   messages may then interrupt any script.
   * @param {(message: string) => void} onMessage
   */
  constructor(across, onMessage) {
    this.#id = across ? native.connectAcross() : native.connect();
    receivers[this.#id] = across ? (message) => later(() => onMessage(message)) : onMessage;
  }

  /** @param {string} message */
  send(message) {
    native.send(this.#id, message);
  }

  close() {
    delete receivers[this.#id];
    native.disconnect(this.#id);
  }
}

/**
 * Uses only V8's queue, since one of the loop's may be what was interrupted.
 * @param {() => void} task
 */
async function later(task) {
  await undefined;
  task();
}

/**
 * @param {number} id
 * @param {string} message
 */
function receive(id, message) {
  receivers[id]?.(message);
}

module.exports = { Connection, later, receive };
