'use strict';

// Http2Session and a server's kind of it: the checks of their methods.

const { codedError, invalidArgType, outOfRange } = require('../../base/errors.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const validate = require('../../base/validate.js');
const { Connection } = require('./connection.js');
const { NO_ERROR, constants } = require('./constants.js');
const { PING_SIZE } = require('./controls.js');
const { http2Error, libraryError } = require('./errors.js');
const { onEvent } = require('./inflow.js');
const { sessionSocket } = require('./socket-view.js');

const native = binding('http2');

const MAX_STREAM_ID = 2 ** 32 - 1;
const MAX_EXTENSION_SIZE = 16382;

/** In the order in which the binding gives them. */
const STATE_NAMES = [
  'effectiveLocalWindowSize', 'effectiveRecvDataLength', 'nextStreamID', 'localWindowSize',
  'lastProcStreamID', 'remoteWindowSize', 'outboundQueueSize', 'deflateDynamicTableSize',
  'inflateDynamicTableSize',
];

const kConnection = Symbol('connection');
const kSocketView = Symbol('socketView');

/**
 * @param {NetStream} session
 * @returns {InstanceType<typeof Connection>}
 */
const connectionOf = (session) => session[kConnection];

/** @param {NetStream} session */
function liveConnectionOf(session) {
  const connection = connectionOf(session);
  if (connection.isDestroyed) throw http2Error('INVALID_SESSION');
  return connection;
}

/**
 * Gives the engine something to send, as soon as there is an engine.
 * @param {NetStream} session
 * @param {(engine: NativeHttp2) => number} action
 */
function submit(session, action) {
  const connection = connectionOf(session);
  connection.whenConnected(() => {
    const wire = connection.openWire();
    const status = action(wire.engine);
    wire.noteNews();
    if (status < 0) connection.destroy(libraryError(status));
  });
}

class Http2Session extends /** @type {new () => NetStream} */ (EventEmitter) {
  /**
   * @param {boolean} isServer
   * @param {Http2Options} options
   * @param {NetSocket} socket
   */
  constructor(isServer, options, socket) {
    super();
    const connection = (this[kConnection] = new Connection(this, isServer, options, socket));
    connection.start((events, at, input) => onEvent(connection, events, at, input));
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return this;
    const { type, closed, destroyed, state, localSettings, remoteSettings } = this;
    const shown = { type, closed, destroyed, state, localSettings, remoteSettings };
    return `Http2Session ${inspect(shown, options)}`;
  }

  /**
   * @param {Error} error
   * @param {string} event
   * @param {NetStream} stream
   */
  [Symbol.for('nodejs.rejection')](error, event, stream) {
    (event === 'stream' ? stream : this).destroy(error);
  }

  get encrypted() {
    return connectionOf(this).encrypted;
  }

  get alpnProtocol() {
    return connectionOf(this).alpnProtocol;
  }

  get originSet() {
    return this.encrypted && !this.destroyed ? [...connectionOf(this).originSet()] : undefined;
  }

  get connecting() {
    return connectionOf(this).isConnecting;
  }

  get closed() {
    return connectionOf(this).isClosed;
  }

  get destroyed() {
    return connectionOf(this).isDestroyed;
  }

  get socket() {
    if (this.destroyed) return this[kSocketView];
    return (this[kSocketView] ??= sessionSocket(connectionOf(this)));
  }

  get type() {
    return constants[`NGHTTP2_SESSION_${connectionOf(this).isServer ? 'SERVER' : 'CLIENT'}`];
  }

  get goawayCode() {
    return connectionOf(this).goawayCode ?? NO_ERROR;
  }

  get goawayLastStreamID() {
    return connectionOf(this).goawayLastStreamID;
  }

  get pendingSettingsAck() {
    return connectionOf(this).controls.awaitsSettingsAck;
  }

  get state() {
    const { wire } = connectionOf(this);
    const values = wire === null ? [] : native.sessionState(wire.engine);
    return Object.fromEntries(values.map((value, index) => [STATE_NAMES[index], value]));
  }

  get localSettings() {
    return connectionOf(this).controls.settings(false);
  }

  get remoteSettings() {
    return connectionOf(this).controls.settings(true);
  }

  /** @param {number} id */
  setNextStreamID(id) {
    liveConnectionOf(this);
    validate.validateNumber(id, 'id');
    if (id <= 0 || id > MAX_STREAM_ID) throw outOfRange('id', `> 0 and <= ${MAX_STREAM_ID}`, id);
    // An id that cannot be next is ignored.
    submit(this, (engine) => Math.max(native.setNextStreamId(engine, id | 0), 0));
  }

  /** @param {number} windowSize */
  setLocalWindowSize(windowSize) {
    liveConnectionOf(this);
    validate.validateInt32(windowSize, 'windowSize', 0);
    submit(this, (engine) => native.setWindowSize(engine, windowSize));
  }

  /** @param {...any} args A payload, if any, and a callback. */
  ping(...args) {
    const { controls } = liveConnectionOf(this);
    const [payload, callback] = typeof args[0] === 'function' ? [undefined, args[0]] : args;
    if (payload) {
      validate.validateBuffer(payload, 'payload');
      if (payload.byteLength !== PING_SIZE) throw http2Error('PING_LENGTH');
    }
    validate.validateFunction(callback, 'callback');
    return controls.ping(payload, callback);
  }

  /**
   * @param {import('./settings.js').Settings} settings
   * @param {Function} [callback]
   */
  settings(settings, callback) {
    const { controls } = liveConnectionOf(this);
    if (callback) validate.validateFunction(callback, 'callback');
    controls.sendSettings(settings, callback || undefined);
  }

  /**
   * @param {number} [code]
   * @param {number} [lastStreamID]
   * @param {ArrayBufferView} [opaqueData]
   */
  goaway(code = NO_ERROR, lastStreamID = 0, opaqueData = undefined) {
    const connection = liveConnectionOf(this);
    if (opaqueData !== undefined) validate.validateBuffer(opaqueData, 'opaqueData');
    validate.validateNumber(code, 'code');
    validate.validateNumber(lastStreamID, 'lastStreamID');
    connection.goaway(code, lastStreamID, opaqueData);
  }

  /**
   * @param {any} [error] Or a code.
   * @param {unknown} [code]
   */
  destroy(error, code) {
    const connection = connectionOf(this);
    if (typeof error !== 'number') {
      connection.destroy(error ?? undefined, typeof code === 'number' ? code >>> 0 : undefined);
    } else {
      connection.destroy(error ? http2Error('SESSION_ERROR', error) : undefined, error >>> 0);
    }
  }

  /** @param {unknown} [callback] */
  close(callback) {
    if (this.closed || this.destroyed) return;
    if (typeof callback === 'function') this.once('close', callback);
    connectionOf(this).close();
  }

  _onTimeout() {
    if (!this.destroyed) this.emit('timeout');
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    if (!this.destroyed) connectionOf(this).idleTimer.set(milliseconds, callback);
    return this;
  }

  ref() {
    connectionOf(this).socket?.ref?.();
  }

  unref() {
    connectionOf(this).socket?.unref?.();
  }
}

/**
 * @param {any} value A URL, as text or not, or anything with an `origin`.
 * @returns {unknown}
 */
function originOf(value) {
  if (typeof value === 'string') return new (require('../../core/url/index.js').URL)(value).origin;
  return typeof value === 'object' && value !== null ? value.origin : value;
}

class ServerHttp2Session extends Http2Session {
  #server;

  /**
   * @param {Http2Options} options
   * @param {NetSocket} socket
   * @param {NetServer} [server]
   */
  constructor(options, socket, server) {
    super(true, options, socket);
    this.#server = server;
  }

  get server() {
    return this.destroyed ? undefined : this.#server;
  }

  /**
   * @param {string} alt
   * @param {unknown} originOrStream
   */
  altsvc(alt, originOrStream) {
    liveConnectionOf(this);
    const isStream = typeof originOrStream === 'number';
    const origin = isStream ? '' : originOf(originOrStream);
    if (isStream && (originOrStream >>> 0 !== originOrStream || originOrStream === 0)) {
      throw outOfRange('originOrStream', `> 0 && < ${2 ** 32}`, originOrStream);
    }
    if (typeof origin !== 'string') {
      throw invalidArgType('originOrStream', ['string', 'number', 'URL', 'object'], originOrStream);
    }
    if (origin === 'null' || (origin === '' && !isStream)) {
      throw http2Error('ALTSVC_INVALID_ORIGIN');
    }
    validate.validateString(alt, 'alt');
    if (!/^[\t -~\x80-\xff]*$/.test(alt)) {
      throw codedError(TypeError, 'ERR_INVALID_CHAR', 'Invalid character in alt');
    }
    if (alt.length + origin.length > MAX_EXTENSION_SIZE) throw http2Error('ALTSVC_LENGTH');
    submit(this, (engine) => native.altSvc(engine, isStream ? originOrStream | 0 : 0, origin, alt));
  }

  /** @param {...unknown} given */
  origin(...given) {
    liveConnectionOf(this);
    if (given.length === 0) return;
    const origins = given.map((each) => {
      const origin = /** @type {string} */ (originOf(each));
      validate.validateString(origin, 'origin');
      if (origin === 'null') throw http2Error('INVALID_ORIGIN');
      return origin;
    });
    if (origins.join('..').length > MAX_EXTENSION_SIZE) throw http2Error('ORIGIN_LENGTH');
    submit(this, (engine) => native.origins(engine, origins));
  }
}

module.exports = { Http2Session, ServerHttp2Session, connectionOf };
