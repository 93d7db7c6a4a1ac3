'use strict';

// What is behind an Http2Session: its socket and engine, its streams, and how it ends.

const { setImmediate } = require('../../prelude/immediates.js');
const { nextTick } = require('../../prelude/ticks.js');
const { socketClosed } = require('../../io/net/errors.js');
const { CANCEL, INTERNAL_ERROR, NO_ERROR } = require('./constants.js');
const { Controls } = require('./controls.js');
const { http2Error, streamCancelled } = require('./errors.js');
const { IdleTimer } = require('./idle-timer.js');
const { SessionFigures } = require('./reports.js');
const { readLimits } = require('./settings.js');
const { Wire } = require('./wire.js');

const native = binding('http2');

/** @typedef {InstanceType<typeof import('./exchange.js').Exchange>} Exchange */

/** @type {WeakSet<object>} */
const boundSockets = new WeakSet();

class Connection {
  /** Null until the socket has connected, and once destroyed. @type {Wire | null} */
  wire = null;

  /** Those not yet destroyed. @type {Set<Exchange>} */
  exchanges = new Set();

  /** Those that the engine has. @type {Map<number, Exchange>} */
  byId = new Map();

  isConnecting = true;
  isClosed = false;
  isDestroyed = false;

  /** @type {number | undefined} */
  goawayCode;
  goawayLastStreamID = 0;
  destroyCode = NO_ERROR;

  /** @type {boolean | undefined} */
  encrypted;

  /** @type {string | false | undefined} */
  alpnProtocol;

  /** @type {Set<string> | undefined} */
  origins;

  figures = new SessionFigures();

  /** What waits for the socket to connect. @type {(() => void)[]} */
  #waiting = [];

  /**
   * @param {NetStream} session
   * @param {boolean} isServer
   * @param {Http2Options} options
   * @param {NetSocket} socket Or any Duplex.
   */
  constructor(session, isServer, options, socket) {
    if (boundSockets.has(socket)) throw http2Error('SOCKET_BOUND');
    this.session = session;
    this.isServer = isServer;
    this.options = options;
    this.limits = readLimits(options, isServer);
    this.idleTimer = new IdleTimer(session, () => this.#backlog);
    this.controls = new Controls(this);
    /** @type {NetSocket | undefined} */
    this.socket = socket;
    socket.on('error', (/** @type {Error} */ error) => this.#onSocketError(error));
    socket.on('close', () => this.#onSocketClose());
    boundSockets.add(socket);
  }

  /** How much has been written and not yet sent. */
  get #backlog() {
    let size = this.wire?.backlog ?? 0;
    for (const { body } of this.exchanges) size += body.unsent;
    return size;
  }

  /** @param {import('./wire.js').OnEvent} onEvent */
  start(onEvent) {
    const socket = /** @type {NetSocket} */ (this.socket);
    socket.setNoDelay?.();
    socket.disableRenegotiation?.();
    const begin = () => this.#begin(socket, onEvent);
    if (socket.destroyed) nextTick(() => this.#onSocketClose());
    else if (!socket.connecting && !socket.secureConnecting) begin();
    else socket.once(socket.encrypted ? 'secureConnect' : 'connect', begin);
  }

  /**
   * @param {NetSocket} socket
   * @param {import('./wire.js').OnEvent} onEvent
   */
  #begin(socket, onEvent) {
    nextTick(() => this.session.emit('connect', this.session, socket));
    if (this.isDestroyed) return;
    const engine = native.create(this.isServer, this.limits);
    if (engine === undefined) return this.destroy(http2Error('NO_MEM'));
    this.wire = new Wire(engine, socket, onEvent);
    this.isConnecting = false;
    this.encrypted = Boolean(socket.encrypted);
    this.alpnProtocol = this.encrypted ? socket.alpnProtocol : 'h2c';
    this.controls.sendSettings(this.options.settings);
    if (this.isServer && Array.isArray(this.options.origins)) {
      this.session.origin(...this.options.origins);
    }
    this.wire.startReading();
  }

  /** @param {() => void} action Dropped if the session is destroyed first. */
  whenConnected(action) {
    if (!this.isConnecting) return action();
    if (this.#waiting.push(action) > 1) return;
    this.session.once('connect', () => {
      for (const each of this.#waiting.splice(0)) if (!this.isDestroyed) each();
    });
  }

  /** The wire of a session that is connected and not destroyed. */
  openWire() {
    if (this.wire === null) throw http2Error('INVALID_SESSION');
    this.idleTimer.refresh();
    return this.wire;
  }

  /** The origins that an encrypted session may be used for. */
  originSet() {
    const { servername, remoteAddress = '', remotePort } = Object(this.socket);
    const host = servername || (remoteAddress.includes(':') ? `[${remoteAddress}]` : remoteAddress);
    const url = `https://${host}${remotePort ? `:${remotePort}` : ''}`;
    const { URL } = require('../../core/url/index.js');
    return (this.origins ??= new Set(URL.canParse(url) ? [new URL(url).origin] : []));
  }

  /** @param {Exchange} exchange One that has just got its id. */
  register(exchange) {
    const { figures } = this;
    this.byId.set(exchange.id, exchange);
    this.wire?.add(exchange.body);
    figures.streamCount++;
    figures.maxConcurrentStreams = Math.max(figures.maxConcurrentStreams, this.byId.size);
  }

  /** @param {Exchange} exchange One that has been destroyed. */
  release(exchange) {
    this.exchanges.delete(exchange);
    if (exchange.id !== 0) this.figures.streamTime += exchange.figures?.finish(exchange.id) ?? 0;
    if (this.isClosed) this.#destroyOnceIdle();
  }

  /**
   * @param {number} code
   * @param {number} [lastId]
   * @param {ArrayBufferView} [payload]
   */
  goaway(code, lastId = 0, payload = undefined) {
    this.whenConnected(() => {
      const wire = this.openWire();
      native.goaway(wire.engine, code >>> 0, lastId | 0, payload);
      wire.noteNews();
    });
  }

  /** Takes no new streams, and ends when the others have. */
  close() {
    if (this.isClosed || this.isDestroyed) return;
    this.isClosed = true;
    this.goaway(NO_ERROR);
    if (this.isConnecting && this.exchanges.size === 0) this.destroy();
    else this.#destroyOnceIdle();
  }

  #destroyOnceIdle() {
    if (this.exchanges.size > 0) return;
    setImmediate(() => {
      if (this.exchanges.size === 0) this.destroy();
    });
  }

  /** @param {Error & { code?: string }} error */
  #onSocketError(error) {
    // A peer that has said goodbye need not read our answer.
    const isExpected = error.code === 'ECONNRESET' && this.goawayCode !== undefined;
    this.destroy(isExpected ? undefined : error);
  }

  #onSocketClose() {
    if (this.isDestroyed) return;
    const error = this.isConnecting ? socketClosed() : undefined;
    for (const exchange of this.exchanges) exchange.close(CANCEL);
    this.isClosed = true;
    this.destroy(error, NO_ERROR);
  }

  /**
   * @param {Error} [error]
   * @param {number} [code]
   */
  destroy(error, code = error ? INTERNAL_ERROR : NO_ERROR) {
    if (this.isDestroyed) return;
    const { wire } = this;
    const socket = /** @type {NetSocket} */ (this.socket);
    this.isDestroyed = true;
    this.destroyCode = code;
    this.idleTimer.stop();
    this.session.removeAllListeners('timeout');
    for (const { id, stream } of this.exchanges) {
      stream.destroy(id === 0 ? streamCancelled(error) : error);
    }
    this.wire = null;
    this.socket = undefined;
    this.controls.cancel();
    boundSockets.delete(socket);

    const report = () => {
      if (error) this.session.emit('error', error);
      this.session.emit('close');
    };
    if (socket.destroyed) nextTick(report);
    else socket.once('close', report);
    if (wire === null) return this.#hangUp(socket);
    this.figures.finish(this.isServer, wire.engine);
    wire.close(code, () => this.#hangUp(socket));
    for (const exchange of this.byId.values()) exchange.cancelWrite();
    this.byId.clear();
  }

  /**
   * After an orderly close the peer ends the socket, so that nothing it has sent meets a reset.
   * @param {NetSocket} socket
   */
  #hangUp(socket) {
    if (socket.destroyed) return;
    if (this.isConnecting) socket.destroy();
    else socket.end(() => this.isClosed || setImmediate(() => socket.destroy()));
  }
}

module.exports = { Connection };
