'use strict';

const { clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { validateFunction } = require('../../base/validate.js');
const { validateTimeout } = require('../../io/net/socket.js');

/** Makes a session or a stream emit 'timeout' when nothing has happened for a while. */
class IdleTimer {
  /** @type {ReturnType<typeof setTimeout> | null} */
  #timer = null;

  #lastBacklog = 0;
  #owner;
  #readBacklog;

  /**
   * @param {NetStream} owner
   * @param {() => number} readBacklog How much has been written and not yet sent.
   */
  constructor(owner, readBacklog) {
    this.#owner = owner;
    this.#readBacklog = readBacklog;
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  set(milliseconds, callback) {
    this.#owner.timeout = milliseconds;
    const delay = validateTimeout(milliseconds);
    this.stop();
    if (delay > 0) this.#timer = setTimeout(() => this.#onDue(), delay).unref();
    if (callback === undefined) return;
    validateFunction(callback, 'callback');
    if (delay > 0) this.#owner.once('timeout', callback);
    else this.#owner.off('timeout', callback);
  }

  /** A long write that is making progress is not idleness. */
  #onDue() {
    const backlog = this.#readBacklog();
    const hasProgressed = backlog > 0 && backlog !== this.#lastBacklog;
    this.#lastBacklog = backlog;
    if (hasProgressed) this.refresh();
    else this.#owner._onTimeout();
  }

  refresh() {
    this.#timer?.refresh();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }
}

module.exports = { IdleTimer };
