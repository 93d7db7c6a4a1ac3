'use strict';

// One side of the channel on which a worker and its parent talk of everything but the program's own
// messages. Each message is an array that starts with a word.

const { listen } = require('../../core/messaging/inbox.js');

class Control {
  #inbox;
  #holds = 0;

  /**
   * @param {Parcel} endpoint
   * @param {Record<string, (...args: any[]) => void>} handlers By word.
   */
  constructor(endpoint, handlers) {
    this.#inbox = listen(endpoint, (message) => handlers[message[0]](message[1], message[2]));
  }

  /** @param {unknown[]} message */
  post(message) {
    this.#inbox.post(message);
  }

  /** @param {1 | -1} change Counts the reasons to keep this thread alive. */
  hold(change) {
    this.#holds += change;
    this.#inbox.setRef(this.#holds > 0);
  }

  drain() {
    this.#inbox.drain();
  }

  close() {
    this.#inbox.setRef(false);
    this.#inbox.close();
  }
}

module.exports = { Control };
