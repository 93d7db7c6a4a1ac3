'use strict';

// The workings of a WritableStream, its controller and its writer.

const { badState, checkedSize } = require('./arguments.js');
const {
  DONE, Prospect, ignore, rejected, resolved, then, whenSettled, whenStarted, withResolvers,
} = require('./promises.js');
const { Queue } = require('../../base/queue.js');

/** @typedef {{resolve(nothing?: any): void, reject(error: unknown): void}} Request */

/**
 * @typedef {object} Sink
 * @property {(chunk: unknown) => unknown} write It may throw, or give a promise.
 * @property {() => Promise<unknown>} close
 * @property {(reason: unknown) => Promise<unknown>} abort
 */

/** @type {Sink} */
const SPENT = { write: ignore, close: () => DONE, abort: () => DONE };

class Writable {
  /** @type {'writable' | 'erroring' | 'closed' | 'errored'} */
  state = 'writable';
  /** @type {unknown} */
  storedError;
  /** @type {Writer | undefined} */
  writer;
  /** @type {any} The public object. */
  face;
  /** For those who watch without a lock. */
  ending = new Prospect();
  hasBackpressure;

  #sink = SPENT;
  #highWaterMark;
  #measure;
  #isStarted = false;
  /** @type {Queue<any>} For each write that has not begun: its chunk, size and request. */
  #queue = new Queue();
  /** With the write in flight. */
  #queuedSize = 0;
  /** @type {Request | undefined} */
  #writing;
  #writingSize = 0;
  /** @type {Request | undefined} */
  #closeRequest;
  #isClosing = false;
  /** @type {(PromiseWithResolvers<void> & {reason: unknown, wasErroring: boolean}) | undefined} */
  #abortRequest;
  /** @type {import('../web/abort.js').AbortController | undefined} */
  #aborter;

  /**
   * @param {number} highWaterMark
   * @param {Function} [measure]
   */
  constructor(highWaterMark, measure = undefined) {
    this.#highWaterMark = highWaterMark;
    this.#measure = measure;
    this.hasBackpressure = highWaterMark <= 0;
  }

  /**
   * @param {Sink} sink
   * @param {() => unknown} [start]
   */
  begin(sink, start = ignore) {
    this.#sink = sink;
    whenStarted(start(), () => {
      this.#isStarted = true;
      this.#advance();
    }, (error) => {
      this.#isStarted = true;
      this.#onSinkFailure(error);
    });
  }

  get aborter() {
    this.#aborter ??= new (require('../web/abort.js').AbortController)();
    return this.#aborter;
  }

  get isCloseRequested() {
    return this.#closeRequest !== undefined;
  }

  get isOpen() {
    return this.state === 'writable' && this.#closeRequest === undefined;
  }

  get hasEnded() {
    return this.state === 'closed' || this.state === 'errored';
  }

  get desiredSize() {
    if (this.state === 'writable') return this.#highWaterMark - this.#queuedSize;
    return this.state === 'closed' ? 0 : null;
  }

  /**
   * @param {unknown} reason
   * @returns {Promise<void>}
   */
  abort(reason) {
    if (!this.hasEnded) this.aborter.abort(reason);
    // A listener of the signal may have ended it.
    if (this.hasEnded) return resolved();
    if (this.#abortRequest !== undefined) return this.#abortRequest.promise;
    const wasErroring = this.state === 'erroring';
    const request = this.#abortRequest = { ...withResolvers(), reason, wasErroring };
    if (!wasErroring) this.#startErroring(reason);
    return request.promise;
  }

  /** @returns {Promise<void>} */
  close() {
    if (this.hasEnded) return rejected(badState('WritableStream is closed'));
    if (this.isCloseRequested) return rejected(badState('Failure closing WritableStream'));
    const request = this.#closeRequest = withResolvers();
    if (this.state === 'writable') this.writer?.ready.settle();
    this.#advance();
    return request.promise;
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.state !== 'writable') return;
    this.#forgetSink();
    this.#startErroring(error);
  }

  #forgetSink() {
    this.#sink = SPENT;
    this.#measure = undefined;
  }

  /**
   * @param {Writer} writer
   * @param {unknown} chunk
   * @param {Request} request
   */
  write(writer, chunk, request) {
    const measure = this.#measure;
    let size = 1;
    try {
      if (measure !== undefined) size = checkedSize(measure(chunk));
    } catch (error) {
      this.fail(error);
    }
    if (writer.stream !== this) return request.reject(badState('Mismatched WritableStreams'));
    if (!this.isOpen) {
      const isClosed =
        this.state !== 'errored' && (this.isCloseRequested || this.state === 'closed');
      return request.reject(isClosed ? badState('WritableStream is closed') : this.storedError);
    }
    this.#queue.push(chunk);
    this.#queue.push(size);
    this.#queue.push(request);
    this.#queuedSize += size;
    this.#updateBackpressure();
    return this.#advance();
  }

  #updateBackpressure() {
    const isFull = this.#highWaterMark <= this.#queuedSize;
    if (!this.isOpen || isFull === this.hasBackpressure) return;
    this.hasBackpressure = isFull;
    this.writer?.onBackpressure(isFull);
  }

  #advance() {
    if (!this.#isStarted || this.#writing !== undefined || this.#isClosing || this.hasEnded) return;
    if (this.state === 'erroring') this.#finishErroring();
    else if (this.#queue.length > 0) this.#startWrite();
    else if (this.#closeRequest !== undefined) this.#startClose(this.#closeRequest);
  }

  #startWrite() {
    const chunk = this.#queue.shift();
    this.#writingSize = this.#queue.shift();
    this.#writing = this.#queue.shift();
    let result;
    try {
      result = this.#sink.write(chunk);
    } catch (error) {
      result = rejected(error);
    }
    whenSettled(result, this.#onWritten, this.#onWriteFailure);
  }

  #onWritten = () => {
    this.#writing?.resolve();
    this.#writing = undefined;
    // Rounding could take it below zero.
    this.#queuedSize = Math.max(this.#queuedSize - this.#writingSize, 0);
    this.#updateBackpressure();
    this.#advance();
  };

  /** @param {unknown} error */
  #onWriteFailure = (error) => {
    if (this.state === 'writable') this.#forgetSink();
    this.#writing?.reject(error);
    this.#writing = undefined;
    this.#onSinkFailure(error);
  };

  /** @param {Request} request */
  #startClose(request) {
    const sink = this.#sink;
    this.#isClosing = true;
    this.#forgetSink();
    /** @param {(request: Request) => void} settle */
    const conclude = (settle) => {
      settle(request);
      if (this.#abortRequest !== undefined) settle(this.#abortRequest);
      this.#closeRequest = this.#abortRequest = undefined;
      this.#isClosing = false;
    };
    then(sink.close(), () => {
      conclude((each) => each.resolve());
      this.storedError = undefined;
      this.state = 'closed';
      this.writer?.closed.settle();
      this.ending.settle();
    }, (error) => {
      conclude((each) => each.reject(error));
      this.#onSinkFailure(error);
    });
  }

  /** @param {unknown} error */
  #onSinkFailure(error) {
    if (this.state === 'writable') this.#startErroring(error);
    else this.#finishErroring();
  }

  /** @param {unknown} reason */
  #startErroring(reason) {
    this.state = 'erroring';
    this.storedError = reason;
    if (this.writer !== undefined) this.writer.ready = this.writer.ready.failed(() => reason);
    this.#advance();
  }

  #finishErroring() {
    this.state = 'errored';
    this.#queuedSize = 0;
    const error = this.storedError;
    while (this.#queue.length > 0) {
      this.#queue.shift();
      this.#queue.shift();
      this.#queue.shift().reject(error);
    }
    const announce = () => {
      this.#closeRequest?.reject(error);
      this.#closeRequest = undefined;
      this.writer?.closed.settle(() => error);
      this.ending.settle(() => error);
    };
    const request = this.#abortRequest;
    const sink = this.#sink;
    this.#abortRequest = undefined;
    this.#forgetSink();
    if (request === undefined || request.wasErroring) {
      request?.reject(error);
      announce();
      return;
    }
    then(sink.abort(request.reason), () => {
      request.resolve();
      announce();
    }, (failure) => {
      request.reject(failure);
      announce();
    });
  }
}

class Writer {
  /** @type {Writable | undefined} Until the lock is released. */
  stream;
  ready = new Prospect();
  closed = new Prospect();

  /** @param {Writable} stream */
  constructor(stream) {
    if (stream.writer !== undefined) throw badState('WritableStream is locked');
    this.stream = stream;
    stream.writer = this;
    const { state, storedError } = stream;
    const failure = state.startsWith('error') ? () => storedError : undefined;
    if (!stream.isOpen || !stream.hasBackpressure) this.ready.settle(failure);
    if (stream.hasEnded) this.closed.settle(failure);
  }

  /** @param {boolean} isFull */
  onBackpressure(isFull) {
    if (isFull) this.ready = new Prospect();
    else this.ready.settle();
  }

  release() {
    if (this.stream === undefined) return;
    /** @type {Error | undefined} */
    let error;
    const failure = () => (error ??= badState('Writer has been released'));
    this.ready = this.ready.failed(failure);
    this.closed = this.closed.failed(failure);
    this.stream.writer = undefined;
    this.stream = undefined;
  }
}

module.exports = { Writable, Writer };
