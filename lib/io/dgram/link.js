'use strict';

// What is behind a dgram.Socket: its handle, and its way from new to bound, connected and closed.

const { nextTick } = require('../../prelude/ticks.js');
const { addressError, errnoError } = require('../../base/system-errors.js');
const { errnoNamed, invalidDescriptorKind, ipBlocked } = require('../net/errors.js');
const { isIP } = require('../net/ip.js');
const { sharing } = require('../net/sharing.js');
const { alreadyBound, notRunning } = require('./errors.js');
const { UdpHandle } = require('./handle.js');
const { bufferSize } = require('./options.js');

/** @typedef {InstanceType<typeof UdpHandle>} Handle */
/** @typedef {(error: Error | null, address: string) => void} OnFound */

class Link {
  /** Null once closed. @type {Handle | null} */
  handle = new UdpHandle();

  /** @type {'unbound' | 'binding' | 'bound'} */
  binding = 'unbound';

  /** @type {'apart' | 'connecting' | 'connected'} */
  connection = 'apart';

  /** Sends, connections and closes that wait for the binding. @type {(() => void)[]} */
  #waiting = [];

  #socket;
  #options;
  #version;

  /**
   * @param {NetStream} socket
   * @param {SocketOptions} options
   */
  constructor(socket, options) {
    this.#socket = socket;
    this.#options = options;
    this.#version = options.type === 'udp4' ? 4 : 6;
    this.openHandle().owner = socket;
  }

  get anyAddress() {
    return this.#version === 4 ? '0.0.0.0' : '::';
  }

  get loopbackAddress() {
    return this.#version === 4 ? '127.0.0.1' : '::1';
  }

  openHandle() {
    if (this.handle === null) throw notRunning();
    return this.handle;
  }

  /**
   * @param {string} host
   * @param {OnFound} done Not called if the socket has closed.
   */
  #lookUp(host, done) {
    const lookup = this.#options.lookup ?? require('../dns/index.js').lookup;
    /** @type {OnFound} */
    const onFound = (error, address) => this.handle && done(error, address);
    lookup(host, this.#version, onFound);
  }

  /**
   * A socket has one family, though the system would let it take an address of the other.
   * @param {string} address
   */
  #isOwnFamily(address) {
    return isIP(address) === this.#version;
  }

  /**
   * @param {string} address
   * @param {'sendBlockList' | 'receiveBlockList'} list
   */
  #isBlocked(address, list) {
    return Boolean(this.#options[list]?.check(address, `ipv${isIP(address)}`));
  }

  requireUnbound() {
    this.openHandle();
    if (this.binding !== 'unbound') throw alreadyBound();
  }

  /** @param {{ port: number, address?: string, exclusive?: boolean, fd?: number }} place */
  bind({ port, address, exclusive, fd }) {
    const { type, ipv6Only, reuseAddr, reusePort } = this.#options;
    const borrow = exclusive || reusePort ? null : sharing.borrow;
    if (fd !== undefined && borrow === null) return this.#open(fd);
    this.binding = 'binding';
    /** @type {(error: Error | null, found: string | null) => void} */
    const bindTo = (error, found) => {
      if (error) return this.#onBound(error);
      if (borrow === null) return this.#onBound(this.bindNow(String(found), port));
      const place = { address: found, port, addressType: type, fd, ipv6Only, reuseAddr };
      borrow(this.#socket, place, (status, handle) => {
        if (this.handle === null) return handle?.close();
        if (status === 0) return this.adopt(handle);
        this.#onBound(
          found ? addressError(status, 'bind', found, port) : errnoError(status, 'open'));
      });
    };
    if (fd === undefined) this.#lookUp(address || this.anyAddress, bindTo);
    else bindTo(null, null);
  }

  /** @param {number} fd */
  #open(fd) {
    const kind = binding('stdio').descriptorKind(fd);
    if (kind !== 'UDP') throw invalidDescriptorKind(kind);
    const status = this.openHandle().open(fd);
    if (status < 0) throw errnoError(status, 'open');
    this.#startReading();
    this.#onBound(null);
  }

  /**
   * @param {string} address
   * @param {number} port
   * @returns {Error | null}
   */
  bindNow(address, port) {
    const status = this.#isOwnFamily(address)
      ? this.openHandle().bind(address, port, this.#options)
      : errnoNamed('EINVAL');
    if (status < 0) return addressError(status, 'bind', address, port);
    this.#startReading();
    return null;
  }

  /** @param {Handle} handle One that another process has bound. */
  adopt(handle) {
    const own = this.openHandle();
    if (!own.hasRef()) handle.unref();
    own.close();
    this.handle = handle;
    handle.owner = this.#socket;
    this.#startReading();
    this.#onBound(null);
  }

  #startReading() {
    const handle = this.openHandle();
    const { recvBufferSize, sendBufferSize } = this.#options;
    handle.onmessage = (status, message, sender) => {
      if (!message || !sender) {
        this.#socket.emit('error', errnoError(status, 'recvmsg'));
      } else if (!this.#isBlocked(sender.address, 'receiveBlockList')) {
        this.#socket.emit('message', message, { ...sender, size: message.length });
      }
    };
    handle.readStart();
    this.binding = 'bound';
    if (recvBufferSize) bufferSize(handle, false, recvBufferSize);
    if (sendBufferSize) bufferSize(handle, true, sendBufferSize);
  }

  /** @param {Error | null} error What waits is then dropped. */
  #onBound(error) {
    if (error) {
      this.binding = 'unbound';
      this.connection = 'apart';
      this.#waiting = [];
      this.#socket.emit('error', error);
      return;
    }
    try {
      this.#socket.emit('listening');
    } finally {
      for (const action of this.#waiting.splice(0)) if (this.handle) action();
    }
  }

  /** @param {() => void} action */
  whenBound(action) {
    if (this.binding === 'unbound') this.#socket.bind({ port: 0, exclusive: true });
    if (this.binding === 'bound') action();
    else this.#waiting.push(action);
  }

  /**
   * @param {number} port
   * @param {string} host
   * @param {Function} [callback] Already a listener for 'connect'.
   */
  connect(port, host, callback) {
    this.connection = 'connecting';
    this.whenBound(() => this.#lookUp(host || this.loopbackAddress, (lookupError, address) => {
      const error = lookupError ?? this.connectNow(address, port, host);
      if (error) this.connection = 'apart';
      nextTick(() => {
        if (!error) return this.#socket.emit('connect');
        if (!callback) return this.#socket.emit('error', error);
        this.#socket.off('connect', callback);
        return callback(error);
      });
    }));
  }

  /**
   * @param {string} address
   * @param {number} port
   * @returns {Error | null}
   */
  connectNow(address, port, host = address) {
    if (this.#isBlocked(address, 'sendBlockList')) return ipBlocked(address);
    const status = this.#isOwnFamily(address)
      ? this.openHandle().connect(address, port)
      : errnoNamed('EINVAL');
    if (status < 0) return addressError(status, 'connect', host, port);
    this.connection = 'connected';
    return null;
  }

  /** @param {ReturnType<typeof import('./send-arguments.js').readSendArguments>} parcel */
  send({ message, port, address: host, callback }) {
    /** @param {number} status */
    const onSent = (status) => {
      if (status < 0) callback?.(addressError(status, 'send', host, port));
      else callback?.(null, message.length);
    };
    /** @type {OnFound} */
    const sendTo = (error, address) => {
      if (error) {
        nextTick(() => (callback ? callback(error) : this.#socket.emit('error', error)));
      } else if (this.#isBlocked(address, 'sendBlockList')) {
        nextTick(() => callback?.(ipBlocked(address)));
      } else if (this.#isOwnFamily(address)) {
        this.openHandle().send(message, address, port, onSent);
      } else {
        nextTick(onSent, errnoNamed('EINVAL'));
      }
    };
    this.openHandle();
    this.whenBound(() => {
      if (port === 0) this.openHandle().send(message, undefined, 0, onSent);
      else this.#lookUp(host || this.loopbackAddress, sendTo);
    });
  }

  close() {
    if (this.#waiting.length > 0) {
      this.#waiting.push(() => this.close());
      return;
    }
    this.openHandle().close();
    this.handle = null;
    nextTick(() => this.#socket.emit('close'));
  }
}

module.exports = { Link };
