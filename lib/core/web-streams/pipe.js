'use strict';

// pipeTo and pipeThrough.

const { kUnstoppable } = require('../events/target-keys.js');
const { badState } = require('./arguments.js');
const { DONE, rejected, soon, then, withResolvers } = require('./promises.js');
const { Reader } = require('./readable.js');
const { Writer } = require('./writable.js');

/** @typedef {import('./readable.js').Readable} Readable */
/** @typedef {import('./writable.js').Writable} Writable */
/**
 * @typedef {object} Options
 * @property {boolean} preventAbort
 * @property {boolean} preventCancel
 * @property {boolean} preventClose
 * @property {any} signal
 */
/** @typedef {{reason: unknown} | undefined} Failure */

/** It is the destination's writer, and the request of every read and write. */
class Pipe extends Writer {
  #source;
  #destination;
  #options;
  #reader;
  #outcome = withResolvers();
  #isReading = false;
  #isPumping = false;
  #isStopping = false;
  /** Chunks that have been read, and whose writes have not settled. */
  #unsettled = 0;
  /** @type {(() => void) | undefined} */
  #onSettled;

  /**
   * @param {Readable} source
   * @param {Writable} destination
   * @param {Options} options
   */
  constructor(source, destination, options) {
    super(destination);
    this.#source = source;
    this.#destination = destination;
    this.#options = options;
    this.#reader = new Reader(source);
  }

  run() {
    const source = this.#source;
    const destination = this.#destination;
    const { signal } = this.#options;
    source.isDisturbed = true;
    if (signal?.aborted) this.#onAbort();
    else signal?.addEventListener('abort', this.#onAbort, { once: true, [kUnstoppable]: true });
    if (source.state === 'errored') this.#onSourceError(source.storedError);
    if (destination.state === 'errored') this.#onDestinationError(destination.storedError);
    if (source.state === 'closed') this.#onSourceClose();
    if (destination.isCloseRequested || destination.state === 'closed') {
      this.#onDestinationError(badState('Destination WritableStream is closed'));
    }
    if (!this.#isStopping) {
      then(
        this.#reader.closed.promise,
        () => this.#onSourceClose(),
        (error) => this.#onSourceError(error),
      );
      then(this.closed.promise, undefined, (error) => this.#onDestinationError(error));
      this.#pump();
    }
    return this.#outcome.promise;
  }

  #pump() {
    if (this.#isPumping) return;
    const destination = this.#destination;
    this.#isPumping = true;
    while (
      !this.#isReading &&
      !this.#isStopping &&
      destination.isOpen &&
      !destination.hasBackpressure
    ) {
      const { feed } = this.#source;
      if (feed.hasChunk) {
        this.#unsettled++;
        destination.write(this, feed.takeChunk(), this);
      } else {
        this.#isReading = true;
        this.#reader.read(this);
      }
    }
    this.#isPumping = false;
  }

  /** @param {boolean} isFull */
  onBackpressure(isFull) {
    if (!isFull) this.#pump();
  }

  /** @param {unknown} chunk It may come from inside a script's `enqueue`, which must not write. */
  onChunk(chunk) {
    this.#unsettled++;
    soon(() => {
      this.#isReading = false;
      this.#destination.write(this, chunk, this);
      this.#pump();
    });
  }

  // The reader's `closed` brings the same news.
  onClose() {}
  onError() {}

  resolve() {
    if (--this.#unsettled === 0 && this.#onSettled) soon(this.#onSettled);
  }

  reject() {
    this.resolve();
  }

  #onAbort = () => {
    const { preventAbort, preventCancel, signal: { reason } } = this.#options;
    this.#stop({ reason }, () => Promise.all([
      !preventAbort && this.#destination.state === 'writable' && this.#destination.abort(reason),
      !preventCancel && this.#source.state === 'readable' && this.#source.cancel(reason),
    ]));
  };

  /** @param {unknown} reason */
  #onSourceError(reason) {
    this.#stop(
      { reason },
      this.#options.preventAbort ? undefined : () => this.#destination.abort(reason),
    );
  }

  /** @param {unknown} reason */
  #onDestinationError(reason) {
    this.#stop(
      { reason },
      this.#options.preventCancel ? undefined : () => this.#source.cancel(reason),
    );
  }

  #onSourceClose() {
    const destination = this.#destination;
    this.#stop(undefined, this.#options.preventClose ? undefined : () => {
      if (destination.isCloseRequested || destination.state === 'closed') return DONE;
      return destination.state === 'errored'
        ? rejected(destination.storedError)
        : destination.close();
    });
  }

  /**
   * @param {Failure} failure
   * @param {(() => Promise<unknown>) | undefined} action Taken once what was read is written.
   */
  #stop(failure, action) {
    if (this.#isStopping) return;
    this.#isStopping = true;
    const proceed = () => {
      // A read that was under way may have brought one more chunk.
      if (this.#unsettled > 0 && this.#destination.isOpen) return;
      this.#onSettled = undefined;
      if (action === undefined) this.#finish(failure);
      else then(action(), () => this.#finish(failure), (reason) => this.#finish({ reason }));
    };
    this.#onSettled = proceed;
    if (!this.#destination.isOpen) proceed();
    else if (this.#unsettled === 0) soon(proceed);
  }

  /** @param {Failure} failure */
  #finish(failure) {
    this.release();
    this.#reader.release();
    this.#options.signal?.removeEventListener('abort', this.#onAbort);
    if (failure === undefined) this.#outcome.resolve(undefined);
    else this.#outcome.reject(failure.reason);
  }
}

/** @type {(source: Readable, destination: Writable, options: Options) => Promise<void>} */
function pipe(source, destination, options) {
  if (source.reader !== undefined) throw badState('The ReadableStream is locked');
  if (destination.writer !== undefined) throw badState('The WritableStream is locked');
  return new Pipe(source, destination, options).run();
}

module.exports = { pipe };
