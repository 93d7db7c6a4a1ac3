'use strict';

// What is behind an Http2Stream. It is closed when either side says so or the engine has finished
// with it, and destroyed once the program has read and written all that it will.

const { Buffer } = require('../../core/buffer/index.js');
const { getContext } = require('../../prelude/context.js');
const { setImmediate } = require('../../prelude/immediates.js');
const { AbortError } = require('../../base/errors.js');
const { errnoError } = require('../../base/system-errors.js');
const { errnoNamed } = require('../../io/net/errors.js');
const { Body } = require('./body.js');
const { CANCEL, ERROR_NAMES, INTERNAL_ERROR, NO_ERROR } = require('./constants.js');
const { http2Error } = require('./errors.js');
const { StreamFigures, clientChannels, serverChannels } = require('./reports.js');

const native = binding('http2');

/** @typedef {InstanceType<typeof import('./connection.js').Connection>} Connection */
/** @typedef {InstanceType<typeof import('./headers.js').Fields>} Fields */

class Exchange {
  /** 0 until it is open. */
  id = 0;

  isClosed = false;
  isAborted = false;
  isHead = false;
  endsAfterHeaders = false;
  rstCode = NO_ERROR;

  /** Whether the head of the request or response has been settled. */
  hasResponded = false;

  /** Whether the client has had its response's head. */
  hasResponse = false;

  /** Whether a file is the body, so that the end of the Writable side means nothing. */
  sendsFile = false;

  /** @type {'no' | 'later' | 'now' | 'sent'} */
  trailers = 'no';

  /** @type {Fields | undefined} */
  sentHeaders;

  /** @type {Http2Headers | undefined} */
  sentTrailers;

  /** @type {Http2Headers[] | undefined} */
  sentInfoHeaders;

  /** The request's, for a push or a 421. @type {Http2Headers | undefined} */
  requestHeaders;

  /** @type {InstanceType<typeof import('./idle-timer.js').IdleTimer> | null} */
  idleTimer = null;

  context = getContext();
  figures = StreamFigures.ifObserved();
  body = new Body(this);

  #isOver = false;
  #isReset = false;
  #isDestroyed = false;
  #hasRead = false;
  #isReading = false;
  #hasEndedInput = false;

  /** Bytes received for which the peer has no new credit. */
  #owed = 0;

  /**
   * @param {NetStream} stream
   * @param {Connection} connection
   */
  constructor(stream, connection) {
    this.stream = stream;
    this.connection = connection;
    this.channels = connection.isServer ? serverChannels : clientChannels;
    connection.exchanges.add(this);
  }

  get isDestroyed() {
    return this.#isDestroyed;
  }

  /** Null unless the engine has this stream. */
  get wire() {
    return this.id === 0 || this.#isOver ? null : this.connection.wire;
  }

  noteActivity() {
    this.idleTimer?.refresh();
    this.connection.idleTimer.refresh();
  }

  /** @param {number} id */
  open(id) {
    this.id = this.body.id = id;
    this.connection.register(this);
    if (this.body.unoffered > 0) this.wire?.offer(this.body);
  }

  /** The program wants input. */
  read() {
    // Until now this has kept the stream from reading ahead, which would look like the program.
    if (!this.#hasRead) this.stream._readableState.readingMore = false;
    this.#hasRead = this.#isReading = true;
    this.#repay();
  }

  #repay() {
    const { wire } = this;
    if (this.#owed === 0 || wire === null) return;
    native.consume(wire.engine, this.id, this.#owed);
    this.#owed = 0;
    wire.noteNews();
  }

  /** @param {Buffer} chunk */
  onData(chunk) {
    this.noteActivity();
    this.figures?.noteRead(chunk.length);
    this.#owed += chunk.length;
    if (!this.#hasEndedInput && !this.stream.push(chunk)) this.#isReading = false;
    if (this.#isReading) this.#repay();
  }

  endInput() {
    if (this.#hasEndedInput) return;
    this.#hasEndedInput = true;
    this.stream.push(null);
  }

  /**
   * @param {Uint8Array[]} pieces
   * @param {ErrorCallback} done
   */
  send(pieces, done) {
    let size = 0;
    for (const piece of pieces) size += piece.length;
    if (size === 0 || this.#isOver) return done();
    this.noteActivity();
    this.body.hold(pieces, size, done);
    this.wire?.offer(this.body);
  }

  /**
   * @param {WriteEntry[]} entries
   * @param {ErrorCallback} done
   */
  write(entries, done) {
    if (this.connection.isServer && !this.hasResponded && !this.isClosed) this.stream.respond();
    this.send(entries.map(({ chunk, encoding }) =>
      (typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk)), done);
  }

  endOutput() {
    if (this.body.hasEnded || this.#isReset) return;
    this.body.hasEnded = true;
    this.wire?.offer(this.body);
  }

  isLastWrite() {
    const state = this.stream._writableState;
    return state.ending && !this.sendsFile && !this.#isReset && state.getBuffer().length === 0;
  }

  /** @param {number} size */
  noteSent(size) {
    if (this.body.unsent === 0) this.noteActivity();
    this.figures?.noteSent(size);
  }

  /** @param {number} code */
  #markClosed(code) {
    const { stream } = this;
    this.isClosed = true;
    this.rstCode = code;
    if (this.idleTimer !== null) {
      this.idleTimer.stop();
      stream.removeAllListeners('timeout');
    }
    if (!stream.writableEnded) {
      this.isAborted = true;
      stream.emit('aborted');
      stream.end();
    }
    if (this.channels.close.hasSubscribers) this.channels.close.publish({ stream });
  }

  /** @param {number} code */
  #reset(code) {
    if (this.#isReset) return;
    if (this.id === 0) {
      this.stream.once('ready', () => this.#reset(code));
      return;
    }
    this.#isReset = true;
    const { wire } = this;
    if (wire === null) return;
    native.reset(wire.engine, this.id, code);
    wire.noteNews();
  }

  /**
   * With no error, what has been written is sent first.
   * @param {number} code
   */
  close(code) {
    if (this.isClosed) return;
    const { stream } = this;
    const wasEnding = stream.writableEnded;
    this.#markClosed(code);
    this.endInput();
    if (code === NO_ERROR && wasEnding && !stream.writableFinished) {
      stream.once('finish', () => this.#reset(code));
    } else {
      this.#reset(code);
    }
  }

  /**
   * The engine has finished with the stream.
   * @param {number} code
   */
  onClose(code) {
    const { stream } = this;
    this.#isOver = true;
    if (this.#isDestroyed) return this.cancelWrite();
    if (!this.isClosed) this.#markClosed(code);
    if (code !== NO_ERROR) return void stream.destroy();
    // The peer has said that it needs no more.
    if (this.body.unsent > 0) this.body.finishWrite();
    if (!stream.readable) return this.destroyIfDone();
    stream.on('end', () => this.destroyIfDone());
    this.endInput();
    if (this.#isIgnored) stream.resume();
    else stream.read(0);
  }

  /** Whether this is a request that the server shows no sign of reading. */
  get #isIgnored() {
    return this.connection.isServer && !this.#hasRead && this.stream.readableFlowing === null;
  }

  destroyIfDone() {
    const { stream } = this;
    if (this.#isDestroyed || !stream.writableFinished) return;
    if (this.#isOver) {
      if (!stream.readable) stream.destroy();
    } else if (this.hasResponded && this.#isIgnored && !this.#hasEndedInput && !this.sendsFile &&
        (this.trailers === 'no' || this.trailers === 'sent')) {
      // The client is told to stop sending.
      setImmediate(() => this.close(NO_ERROR));
    }
  }

  /** @param {Error | null} error */
  #codeFor(error) {
    if (error === null) return this.rstCode;
    const { goawayCode, destroyCode } = this.connection;
    return goawayCode || destroyCode || (error instanceof AbortError ? CANCEL : INTERNAL_ERROR);
  }

  /**
   * @param {Error | null} error
   * @returns {Error | null} What the stream reports.
   */
  destroy(error) {
    const { connection, stream } = this;
    const code = this.#codeFor(error);
    this.#isDestroyed = true;
    if (!this.isClosed) this.#markClosed(code);
    // A session that is ending says so once for all its streams.
    if (this.id !== 0 && !connection.isDestroyed) this.#reset(this.rstCode);
    this.#isReset = true;
    this.endInput();
    this.idleTimer?.stop();
    if (this.id === 0 || this.#isOver) this.cancelWrite();
    connection.release(this);

    const isQuiet = code === NO_ERROR || code === CANCEL;
    const failure =
      error ?? (isQuiet ? null : http2Error('STREAM_ERROR', ERROR_NAMES[code] ?? code));
    if (failure && this.channels.error.hasSubscribers) {
      this.channels.error.publish({ stream, error: failure });
    }
    return failure;
  }

  /** Only once the engine can no longer ask for its bytes. */
  cancelWrite() {
    if (this.body.unsent === 0) return;
    setImmediate(() => this.body.finishWrite(errnoError(errnoNamed('ECANCELED'), 'write')));
  }
}

module.exports = { Exchange };
