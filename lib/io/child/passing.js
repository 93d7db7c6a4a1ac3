'use strict';

// Sends servers and sockets over a channel. A server goes on counting the connections that it has
// sent away, so each end keeps books. The messages are Node's.

const { UdpHandle } = require('../dgram/handle.js');
const { invalidHandleType } = require('../net/errors.js');
const { StreamHandle } = require('../net/handles.js');
const { Server } = require('../net/server.js');
const { Socket, stopReading } = require('../net/socket.js');

/** @typedef {InstanceType<typeof StreamHandle>} Handle */
/** @typedef {{ cmd: string, key?: string, type?: string, seq?: number, count?: number }} Note */

/**
 * @typedef {object} Parcel
 * @property {Handle} handle
 * @property {string} type
 * @property {string} [key] Names the server that accepted a socket.
 * @property {boolean} [isGivenAway] Whether this end closes the handle once it has arrived.
 */

/** The sender's view of one server's connections at the other end. */
class Holder {
  #server;
  #key;
  #post;

  /** Those who wait for a count, oldest first. @type {((count: number) => void)[]} */
  #waiting = [];

  /**
   * @param {NetServer} server
   * @param {string} key
   * @param {(note: Note) => void} post
   */
  constructor(server, key, post) {
    this.#server = server;
    this.#key = key;
    this.#post = post;
    server._workers.push(this);
  }

  /** @param {(count: number) => void} done */
  count(done) {
    this.#post({ cmd: 'NODE_SOCKET_GET_COUNT', key: this.#key, seq: this.#waiting.push(done) });
  }

  /** @param {number} count */
  onCount(count) {
    this.#waiting.shift()?.(count);
  }

  reportWhenEmpty() {
    this.#post({ cmd: 'NODE_SOCKET_NOTIFY_CLOSE', key: this.#key });
  }

  release() {
    for (const done of this.#waiting.splice(0)) done(0);
    this.#server._workers = this.#server._workers.filter((holder) => holder !== this);
    this.#server._emitCloseIfDrained();
  }
}

/**
 * @param {InstanceType<typeof UdpHandle> | null} socket
 * @param {string} type
 * @returns {Parcel | null}
 */
function packUdp(socket, type) {
  const handle = socket?.toCarrier();
  return handle ? { handle, type, isGivenAway: true } : null;
}

class HandlePassing {
  #post;

  /** @type {Map<string, Holder>} */
  #holders = new Map();

  /** How many received sockets are open, by key. @type {Map<string, number>} */
  #openCounts = new Map();

  /** The keys whose servers are closing. @type {Set<string>} */
  #awaited = new Set();

  /** @param {(note: Note) => void} post */
  constructor(post) {
    this.#post = post;
  }

  /**
   * @param {unknown} subject
   * @param {boolean} keepOpen
   * @returns {Parcel | null} Nothing if it has closed.
   */
  pack(subject, keepOpen) {
    if (subject instanceof StreamHandle) return { handle: subject, type: 'net.Native' };
    if (subject instanceof UdpHandle) return packUdp(subject, 'dgram.Native');
    if (!(subject instanceof Socket || subject instanceof Server)) {
      const datagrams = require('../dgram/socket.js');
      if (!(subject instanceof datagrams.Socket)) throw invalidHandleType();
      return packUdp(datagrams.handleOf(subject), 'dgram.Socket');
    }
    const handle = subject._handle;
    if (!handle) return null;
    if (!(handle instanceof StreamHandle)) throw invalidHandleType();
    if (subject instanceof Server) return { handle, type: 'net.Server' };

    const server = subject._server;
    const key = server?._connectionKey;
    if (server && key && !this.#holders.has(key)) {
      this.#holders.set(key, new Holder(server, key, this.#post));
    }
    if (!keepOpen) {
      stopReading(subject);
      subject.setTimeout(0);
      subject._handle = null;
      subject._server = null;
      if (server) server._connections--;
    }
    return { handle, type: 'net.Socket', key, isGivenAway: !keepOpen };
  }

  /**
   * @param {Note} note
   * @param {Handle} handle
   */
  unpack({ type, key }, handle) {
    if (type === 'net.Server') return new Server().listen(handle);
    if (type === 'dgram.Native') return UdpHandle.fromCarrier(handle);
    if (type === 'dgram.Socket') {
      return require('../dgram/socket.js').socketAround(UdpHandle.fromCarrier(handle));
    }
    if (type !== 'net.Socket') return handle;
    const socket = new Socket({ handle });
    if (key !== undefined) {
      this.#changeCount(key, 1);
      socket.once('close', () => this.#changeCount(key, -1));
    }
    return socket;
  }

  /**
   * @param {string} key
   * @param {number} change
   */
  #changeCount(key, change) {
    const count = (this.#openCounts.get(key) ?? 0) + change;
    this.#openCounts.set(key, count);
    if (count > 0 || !this.#awaited.delete(key)) return;
    this.#post({ cmd: 'NODE_SOCKET_ALL_CLOSED', key });
  }

  /** @param {Note} note */
  onNote({ cmd, key = '', seq, count = 0 }) {
    switch (cmd) {
      case 'NODE_SOCKET_GET_COUNT':
        this.#post({ cmd: 'NODE_SOCKET_COUNT', key, seq, count: this.#openCounts.get(key) ?? 0 });
        break;
      case 'NODE_SOCKET_COUNT':
        this.#holders.get(key)?.onCount(count);
        break;
      case 'NODE_SOCKET_NOTIFY_CLOSE':
        this.#awaited.add(key);
        this.#changeCount(key, 0);
        break;
      case 'NODE_SOCKET_ALL_CLOSED':
        this.#holders.get(key)?.release();
        this.#holders.delete(key);
        break;
    }
  }

  /** The other end can no longer be asked, so its connections stop counting. */
  onDisconnect() {
    for (const holder of this.#holders.values()) holder.release();
    this.#holders.clear();
  }
}

module.exports = { HandlePassing };
