'use strict';

// The workings of a ReadableStream, its reader, and the feed of one that holds whole chunks.

const { badState, checkedSize } = require('./arguments.js');
const {
  DONE,
  Prospect,
  ignore,
  rejected,
  then,
  whenSettled,
  whenStarted,
} = require('./promises.js');
const { Queue } = require('../../base/queue.js');

/**
 * One read. Exactly one of these is called, perhaps before the read returns.
 * @typedef {object} Request
 * @property {(chunk: any) => void} onChunk
 * @property {(lastView?: any) => void} onClose
 * @property {(error: unknown) => void} onError
 */

/**
 * @typedef {object} Source
 * @property {() => unknown} pull It may throw, or give a promise.
 * @property {(reason: unknown) => Promise<unknown>} cancel
 */

/** @type {Source} */
const SPENT = { pull: ignore, cancel: () => DONE };

class Readable {
  /** @type {'readable' | 'closed' | 'errored'} */
  state = 'readable';
  /** @type {unknown} */
  storedError;
  isDisturbed = false;
  /** @type {Reader | undefined} */
  reader;
  /** @type {any} A ChunkFeed or a ByteFeed. */
  feed;
  /** @type {any} The public object. */
  face;
  /** For those who watch without a lock. */
  ending = new Prospect();

  get pendingReads() {
    return this.reader === undefined ? 0 : this.reader.requests.length;
  }

  /**
   * @param {unknown} reason
   * @returns {Promise<void>}
   */
  cancel(reason) {
    this.isDisturbed = true;
    if (this.state === 'closed') return (async () => {})();
    if (this.state === 'errored') return rejected(this.storedError);
    this.close();
    if (this.reader?.bringsBuffers) this.reader.endRequests((request) => request.onClose());
    return then(this.feed.cancel(reason), ignore);
  }

  close() {
    this.state = 'closed';
    this.ending.settle();
    const { reader } = this;
    reader?.closed.settle();
    if (reader?.bringsBuffers === false) reader.endRequests((request) => request.onClose());
  }

  /** @param {unknown} error */
  fail(error) {
    this.state = 'errored';
    this.storedError = error;
    this.ending.settle(() => error);
    this.reader?.closed.settle(() => error);
    this.reader?.endRequests((request) => request.onError(error));
  }
}

class Reader {
  /** @type {Readable | undefined} Until the lock is released. */
  stream;
  /** @type {Queue<Request>} */
  requests = new Queue();
  closed = new Prospect();

  /**
   * @param {Readable} stream
   * @param {boolean} [bringsBuffers]
   */
  constructor(stream, bringsBuffers = false) {
    if (stream.reader !== undefined) throw badState('ReadableStream is locked');
    this.bringsBuffers = bringsBuffers;
    this.stream = stream;
    stream.reader = this;
    if (stream.state === 'closed') this.closed.settle();
    else if (stream.state === 'errored') this.closed.settle(() => stream.storedError);
  }

  /** @param {(request: Request) => void} end */
  endRequests(end) {
    const { requests } = this;
    if (requests.length === 0) return;
    this.requests = new Queue();
    while (requests.length > 0) end(requests.shift());
  }

  /** @param {Request} request */
  read(request) {
    const stream = /** @type {Readable} */ (this.stream);
    stream.isDisturbed = true;
    if (stream.state === 'closed') request.onClose();
    else if (stream.state === 'errored') request.onError(stream.storedError);
    else if (stream.feed.hasChunk) request.onChunk(stream.feed.takeChunk());
    else stream.feed.awaitChunk(request);
  }

  release() {
    const { stream } = this;
    if (stream === undefined) return;
    this.closed = this.closed.failed(() => badState('Reader released'));
    stream.feed.onRelease();
    stream.reader = this.stream = undefined;
    if (this.requests.length === 0) return;
    const error = badState('Releasing reader');
    this.endRequests((request) => request.onError(error));
  }
}

/** What both kinds of controller do: ask the source for more while there is room. */
class Feed {
  stream;
  highWaterMark;
  /** @type {Queue<any>} */
  queue = new Queue();
  queuedSize = 0;
  isClosing = false;
  #isStarted = false;
  #isPulling = false;
  #pullsAgain = false;
  source = SPENT;

  /**
   * @param {Readable} stream
   * @param {number} highWaterMark
   */
  constructor(stream, highWaterMark) {
    this.stream = stream;
    this.highWaterMark = highWaterMark;
    stream.feed = this;
  }

  /**
   * @param {Source} source
   * @param {() => unknown} [start]
   */
  begin(source, start = ignore) {
    this.source = source;
    whenStarted(start(), () => {
      this.#isStarted = true;
      this.pullIfNeeded();
    }, this.#onFailure);
  }

  get hasChunk() {
    return this.queue.length > 0;
  }

  get isOpen() {
    return !this.isClosing && this.stream.state === 'readable';
  }

  get desiredSize() {
    const { state } = this.stream;
    if (state === 'readable') return this.highWaterMark - this.queuedSize;
    return state === 'closed' ? 0 : null;
  }

  get wantsMore() {
    return this.#isStarted && this.isOpen &&
      (this.highWaterMark > this.queuedSize || this.stream.pendingReads > 0);
  }

  #onPulled = () => {
    this.#isPulling = false;
    if (!this.#pullsAgain) return;
    this.#pullsAgain = false;
    this.pullIfNeeded();
  };

  /** @param {unknown} error */
  #onFailure = (error) => this.fail(error);

  pullIfNeeded() {
    if (!this.wantsMore) return;
    if (this.#isPulling) {
      this.#pullsAgain = true;
      return;
    }
    this.#isPulling = true;
    let result;
    try {
      result = this.source.pull();
    } catch (error) {
      result = rejected(error);
    }
    whenSettled(result, this.#onPulled, this.#onFailure);
  }

  /** After a chunk has left the queue. */
  refill() {
    if (this.isClosing && this.queue.length === 0) this.finish();
    else this.pullIfNeeded();
  }

  finish() {
    this.source = SPENT;
    this.stream.close();
  }

  discard() {
    this.queue.clear();
    this.queuedSize = 0;
  }

  /** @param {unknown} reason */
  cancel(reason) {
    const { source } = this;
    this.discard();
    this.source = SPENT;
    return source.cancel(reason);
  }

  /** @param {unknown} error */
  fail(error) {
    if (this.stream.state !== 'readable') return;
    this.discard();
    this.source = SPENT;
    this.stream.fail(error);
  }

  onRelease() {}
}

class ChunkFeed extends Feed {
  /** With one, each chunk in the queue is followed by its size. */
  #measure;

  /**
   * @param {Readable} stream
   * @param {number} highWaterMark
   * @param {Function} [measure]
   */
  constructor(stream, highWaterMark, measure = undefined) {
    super(stream, highWaterMark);
    this.#measure = measure;
  }

  takeChunk() {
    const chunk = this.queue.shift();
    this.queuedSize -= this.#measure === undefined ? 1 : this.queue.shift();
    // Rounding could take it there.
    if (this.queuedSize < 0) this.queuedSize = 0;
    this.refill();
    return chunk;
  }

  /** @param {Request} request */
  awaitChunk(request) {
    this.stream.reader?.requests.push(request);
    this.pullIfNeeded();
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    if (!this.isOpen) return;
    const { reader } = this.stream;
    if (reader !== undefined && reader.requests.length > 0) {
      reader.requests.shift().onChunk(chunk);
    } else if (this.#measure === undefined) {
      this.queue.push(chunk);
      this.queuedSize++;
    } else {
      this.#enqueueMeasured(chunk, this.#measure);
    }
    this.pullIfNeeded();
  }

  /**
   * @param {unknown} chunk
   * @param {Function} measure
   */
  #enqueueMeasured(chunk, measure) {
    let size;
    try {
      size = checkedSize(measure(chunk));
    } catch (error) {
      this.fail(error);
      throw error;
    }
    // `measure` may have ended the stream.
    if (this.stream.state !== 'readable') return;
    this.queue.push(chunk);
    this.queue.push(size);
    this.queuedSize += size;
  }

  close() {
    if (!this.isOpen) return;
    this.isClosing = true;
    if (this.queue.length === 0) this.finish();
  }
}

module.exports = { ChunkFeed, Feed, Readable, Reader };
