'use strict';

// The receiving end of a port or a broadcast channel: its messages, and the handle through which
// the loop delivers them (S41).

const ports = binding('ports');

/** The key under which a port or a broadcast channel keeps its inbox. */
const kInbox = Symbol('inbox');

/** @typedef {{ data: unknown, moved: object[] }} Message */
/** @typedef {{ message: Message, next: Link | null }} Link */

/** What outlasts a port when it is transferred: the waiting messages and the peer. */
class Endpoint {
  /** @type {Link | null} */
  #first = null;
  /** @type {Link | null} */
  #last = null;
  size = 0;
  /** Whether the peer has gone, so that nothing follows the waiting messages. */
  ended = false;
  /** @type {Endpoint | null} */
  peer = null;
  /** @type {Inbox | null} */
  inbox = null;

  /** @param {Message} message */
  put(message) {
    /** @type {Link} */
    const link = { message, next: null };
    if (this.#last === null) this.#first = link;
    else this.#last.next = link;
    this.#last = link;
    this.size++;
    this.inbox?.reportBacklog();
  }

  take() {
    const link = this.#first;
    if (link === null) return undefined;
    this.#first = link.next;
    if (link.next === null) this.#last = null;
    this.size--;
    return link.message;
  }

  disconnect() {
    const { peer } = this;
    if (peer === null) return;
    this.peer = peer.peer = null;
    peer.ended = true;
    peer.inbox?.reportBacklog();
  }
}

class Inbox {
  #handle;
  #onMessage;
  #onClosed;
  #started = false;
  refed = false;
  /** @type {'open' | 'closing' | 'closed'} */
  state = 'open';

  /**
   * @param {Endpoint} endpoint
   * @param {(message: Message) => void} onMessage
   * @param {() => void} [onClosed]
   */
  constructor(endpoint, onMessage, onClosed) {
    this.endpoint = endpoint;
    this.#onMessage = onMessage;
    this.#onClosed = onClosed;
    const deliverMessage = () => this.#deliver();
    this.#handle = ports.open(deliverMessage);
    endpoint.inbox = this;
    this.reportBacklog();
  }

  /** The end of the channel counts as one more message, which even a stopped inbox takes. */
  reportBacklog() {
    const { ended, size } = this.endpoint;
    ports.setBacklog(this.#handle, this.#started || size === 0 ? size + Number(ended) : 0);
  }

  /** @param {boolean} started */
  setStarted(started) {
    this.#started = started;
    this.reportBacklog();
  }

  /** @param {boolean} refed */
  setRef(refed) {
    if (this.state !== 'open') return;
    this.refed = refed;
    ports.setRef(this.#handle, refed);
  }

  /** Takes the next message at once, started or not. */
  receive() {
    const message = this.endpoint.take();
    if (message === undefined && this.endpoint.ended) this.close();
    this.reportBacklog();
    return message;
  }

  /** Closes the inbox but not its endpoint, which another inbox may take over. */
  detach() {
    const { endpoint } = this;
    this.endpoint = new Endpoint();
    this.reportBacklog();
    this.close();
    return endpoint;
  }

  /** The peer hears of it only once the close phase has served this end. */
  close() {
    if (this.state !== 'open') return;
    this.state = 'closing';
    const finishClose = () => {
      this.state = 'closed';
      this.refed = false;
      this.endpoint.disconnect();
      this.endpoint = new Endpoint();
      this.#onClosed?.();
    };
    ports.close(this.#handle, finishClose);
  }

  #deliver() {
    const message = this.endpoint.take();
    if (message === undefined) this.close();
    else this.#onMessage(message);
  }
}

module.exports = { Endpoint, Inbox, kInbox };
