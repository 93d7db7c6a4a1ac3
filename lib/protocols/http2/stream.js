'use strict';

// Http2Stream: the checks of its methods. The work is in exchange.js.

const { setImmediate } = require('../../prelude/immediates.js');
const { deprecate } = require('../../base/deprecate.js');
const { Duplex } = require('../../core/stream/classes.js');
const { validateFunction, validateUint32 } = require('../../base/validate.js');
const { NO_ERROR, constants } = require('./constants.js');
const { http2Error, libraryError } = require('./errors.js');
const { Exchange } = require('./exchange.js');
const { Fields } = require('./headers.js');
const { IdleTimer } = require('./idle-timer.js');

const native = binding('http2');

/** @typedef {InstanceType<typeof import('./connection.js').Connection>} Connection */

const kExchange = Symbol('exchange');

/**
 * @param {NetStream} stream
 * @returns {InstanceType<typeof Exchange>}
 */
const exchangeOf = (stream) => stream[kExchange];

/** @param {NetStream} stream */
function openExchangeOf(stream) {
  const exchange = exchangeOf(stream);
  if (stream.destroyed || exchange.isClosed) throw http2Error('INVALID_STREAM');
  exchange.noteActivity();
  return exchange;
}

/** @this {NetStream} */
function onFinish() {
  exchangeOf(this).destroyIfDone();
}

const warnOfPriority = deprecate(() => {},
  'http2Stream.priority is longer supported after priority signalling was deprecated in RFC 9113',
  'DEP0194');

class Http2Stream extends /** @type {new (options: object) => NetStream} */ (Duplex) {
  /**
   * @param {Connection} connection
   * @param {number} [highWaterMark]
   */
  constructor(connection, highWaterMark) {
    super({ allowHalfOpen: true, autoDestroy: false, decodeStrings: false, highWaterMark });
    this[kExchange] = new Exchange(this, connection);
    this._readableState.readingMore = true;
    this.on('finish', onFinish);
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    if (depth < 0) return this;
    const { id = '<pending>', closed, destroyed, state } = this;
    const { _readableState: readableState, _writableState: writableState } = this;
    const shown = { id, closed, destroyed, state, readableState, writableState };
    return `Http2Stream ${inspect(shown, options)}`;
  }

  get bufferSize() {
    return this.writableLength;
  }

  get endAfterHeaders() {
    return exchangeOf(this).endsAfterHeaders;
  }

  get sentHeaders() {
    return exchangeOf(this).sentHeaders?.object;
  }

  get sentTrailers() {
    return exchangeOf(this).sentTrailers;
  }

  get sentInfoHeaders() {
    return exchangeOf(this).sentInfoHeaders;
  }

  get pending() {
    return exchangeOf(this).id === 0;
  }

  get id() {
    return exchangeOf(this).id || undefined;
  }

  get session() {
    const { connection, isDestroyed } = exchangeOf(this);
    return isDestroyed ? undefined : connection.session;
  }

  get headersSent() {
    return exchangeOf(this).hasResponded;
  }

  get aborted() {
    return exchangeOf(this).isAborted;
  }

  get headRequest() {
    return exchangeOf(this).isHead;
  }

  get rstCode() {
    return exchangeOf(this).rstCode;
  }

  get closed() {
    return exchangeOf(this).isClosed;
  }

  get state() {
    const { connection: { wire }, id, isDestroyed } = exchangeOf(this);
    if (isDestroyed || id === 0 || wire === null) return {};
    const found = native.streamState(wire.engine, id);
    const [state, localClose, remoteClose, localWindowSize] =
      found ?? [constants.NGHTTP2_STREAM_STATE_IDLE, 0, 0, 0];
    const weight = found ? constants.NGHTTP2_DEFAULT_WEIGHT : 0;
    return { state, weight, sumDependencyWeight: 0, localClose, remoteClose, localWindowSize };
  }

  _read() {
    exchangeOf(this).read();
  }

  /**
   * @param {string | Uint8Array} chunk
   * @param {string} encoding
   * @param {ErrorCallback} done
   */
  _write(chunk, encoding, done) {
    const exchange = exchangeOf(this);
    exchange.write([{ chunk, encoding }], done);
    const { bodyChunkSent } = exchange.channels;
    bodyChunkSent?.publish({ stream: this, writev: false, data: chunk, encoding });
  }

  /**
   * @param {WriteEntry[]} entries
   * @param {ErrorCallback} done
   */
  _writev(entries, done) {
    const exchange = exchangeOf(this);
    exchange.write(entries, done);
    if (!exchange.channels.bodyChunkSent?.hasSubscribers) return;
    const areBuffers = entries.every(({ chunk }) => typeof chunk !== 'string');
    const data = entries.map(({ chunk, encoding }) => (areBuffers ? chunk : { chunk, encoding }));
    exchange.channels.bodyChunkSent.publish({ stream: this, writev: true, data, encoding: '' });
  }

  /**
   * @param {ErrorCallback} done
   * @returns {void}
   */
  _final(done) {
    const exchange = exchangeOf(this);
    if (exchange.id === 0) return void this.once('ready', () => this._final(done));
    if (!exchange.sendsFile) exchange.endOutput();
    exchange.channels.bodySent?.publish({ stream: this });
    done();
  }

  /**
   * @param {Error | null} error
   * @param {ErrorCallback} done
   */
  _destroy(error, done) {
    done(exchangeOf(this).destroy(error ?? null));
  }

  _onTimeout() {
    if (!this.destroyed) this.emit('timeout');
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    const exchange = exchangeOf(this);
    if (this.destroyed) return this;
    const readBacklog = () =>
      exchange.body.unsent + (this.writableLength > 0 ? exchange.wire?.backlog ?? 0 : 0);
    (exchange.idleTimer ??= new IdleTimer(this, readBacklog)).set(milliseconds, callback);
    exchange.connection.idleTimer.refresh();
    return this;
  }

  /** @param {Http2Headers} [headers] */
  sendTrailers(headers) {
    const exchange = openExchangeOf(this);
    if (exchange.trailers === 'sent') throw http2Error('TRAILERS_ALREADY_SENT');
    if (exchange.trailers !== 'now') throw http2Error('TRAILERS_NOT_READY');
    const fields = new Fields(headers);
    const block = fields.encode('trailers', exchange.connection.options.strictSingleValueFields);
    exchange.sentTrailers = fields.object;
    exchange.trailers = 'sent';
    const status = exchange.wire?.sendHeaders('trailers', exchange.id, block) ?? 0;
    if (status < 0) setImmediate(() => this.destroy(libraryError(status)));
    else exchange.destroyIfDone();
  }

  /**
   * @param {number} [code]
   * @param {() => void} [callback]
   */
  close(code = NO_ERROR, callback = undefined) {
    validateUint32(code, 'code');
    if (callback !== undefined) validateFunction(callback, 'callback');
    if (this.closed) return;
    if (callback !== undefined) this.once('close', callback);
    exchangeOf(this).close(code);
  }

  /** RFC 9113 has done away with priorities. */
  priority() {
    warnOfPriority();
    if (this.destroyed) throw http2Error('INVALID_STREAM');
  }
}

class ClientHttp2Stream extends Http2Stream {
  get headersSent() {
    return true;
  }
}

module.exports = { ClientHttp2Stream, Http2Stream, exchangeOf, openExchangeOf };
