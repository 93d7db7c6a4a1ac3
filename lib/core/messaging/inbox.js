'use strict';

// One end of a channel, opened on this thread's loop, which delivers its messages (S41). They are
// cargo: see src/modules/threads/cargo.h.

const { getContext, setContext } = require('../../prelude/context.js');
const { HandleResource } = require('../async/handle-resource.js');

const ports = binding('ports');

/** The key under which a port or a broadcast channel keeps its inbox. */
const kInbox = Symbol('inbox');

class Inbox {
  #handle;
  #onMessage;
  #onClosed;
  #context = getContext();
  /** @type {InstanceType<typeof HandleResource> | null} */
  #resource = null;
  refed = false;
  /** @type {'open' | 'closing' | 'closed'} */
  state = 'open';

  /**
   * @param {Parcel} endpoint
   * @param {(message: any) => void} onMessage
   * @param {() => void} [onClosed]
   */
  constructor(endpoint, onMessage, onClosed) {
    this.#onMessage = onMessage;
    this.#onClosed = onClosed;
    const deliverMessage = (/** @type {unknown} */ message, /** @type {boolean} */ ended) => {
      if (ended) this.close();
      else if (this.#resource === null) this.#onMessage(message);
      else this.#resource.run(() => this.#onMessage(message));
    };
    this.#handle = ports.open(endpoint, deliverMessage);
  }

  /** @param {object} owner What async hooks are shown. */
  announce(owner) {
    this.#resource = HandleResource.ifWatched(owner, 'MESSAGEPORT');
  }

  /**
   * @param {unknown} message
   * @returns {boolean} Whether anyone was there to get it.
   */
  post(message) {
    return ports.post(this.state === 'open' ? this.#handle : null, message);
  }

  /** @param {Inbox} other */
  isPeerOf(other) {
    return ports.arePeers(this.#handle, other.#handle);
  }

  /** @param {boolean} started */
  setStarted(started) {
    ports.setStarted(this.#handle, started);
  }

  /** @param {boolean} refed */
  setRef(refed) {
    if (this.state !== 'open') return;
    this.refed = refed;
    ports.setRef(this.#handle, refed);
  }

  /**
   * Takes the next message at once, started or not.
   * @returns {[message: any] | undefined}
   */
  receive() {
    const taken = ports.take(this.#handle);
    if (taken === true) this.close();
    return typeof taken === 'boolean' ? undefined : taken;
  }

  /** Stops this thread until there is a message, or the channel has ended. */
  waitForNews() {
    ports.waitForNews(this.#handle);
  }

  /** Delivers at once all that waits. */
  drain() {
    for (let taken = this.receive(); taken !== undefined; taken = this.receive()) {
      this.#onMessage(taken[0]);
    }
  }

  /** Closes the inbox but not its endpoint, which another inbox may take over. */
  detach() {
    const endpoint = ports.detach(this.#handle);
    this.close();
    return endpoint;
  }

  close() {
    if (this.state !== 'open') return;
    this.state = 'closing';
    const finishClose = () => {
      setContext(this.#context);
      this.state = 'closed';
      this.refed = false;
      this.#onClosed?.();
      this.#resource?.destroy();
    };
    ports.close(this.#handle, finishClose);
  }
}

/**
 * An inbox for the library's own messages, which flow at once and keep nothing alive.
 * @param {Parcel} endpoint
 * @param {(message: any) => void} onMessage
 * @param {() => void} [onClosed]
 */
function listen(endpoint, onMessage, onClosed) {
  const inbox = new Inbox(endpoint, onMessage, onClosed);
  inbox.setStarted(true);
  return inbox;
}

module.exports = { Inbox, kInbox, listen };
