'use strict';

// Between readable streams and iterators, both ways.

const { codedError, invalidThis } = require('../../base/errors.js');
const { isObject } = require('../../base/kinds.js');
const { badState, kInner } = require('./arguments.js');
const { DONE, rejected, resolved, then, withResolvers } = require('./promises.js');
const { ChunkFeed, Readable, Reader } = require('./readable.js');

const { apply } = Reflect;

/** It is also the request of each read that has to wait. */
class Iteration {
  #reader;
  #preventsCancel;
  /** @type {Promise<unknown>} Of the latest call that had to wait its turn. */
  #latest = DONE;
  /** As on Node, the first call waits for a microtask. */
  #isFresh = true;
  #hasReturned = false;
  /** Calls that wait their turn. */
  #queued = 0;
  /** @type {PromiseWithResolvers<unknown> | undefined} */
  #read;

  /**
   * @param {Readable} stream
   * @param {boolean} preventsCancel
   */
  constructor(stream, preventsCancel) {
    this.#reader = new Reader(stream);
    this.#preventsCancel = preventsCancel;
  }

  get #isBusy() {
    return this.#hasReturned || this.#queued > 0 || this.#read !== undefined;
  }

  /** @param {() => Promise<unknown>} step */
  #inTurn(step) {
    const leave = () => { this.#queued--; };
    this.#queued++;
    const previous = this.#queued === 1 && this.#read ? this.#read.promise : this.#latest;
    this.#latest = then(previous, step, step);
    then(this.#latest, leave, leave);
    return this.#latest;
  }

  next() {
    if (!this.#isFresh && !this.#isBusy) return this.#next();
    this.#isFresh = false;
    return this.#inTurn(() => this.#next());
  }

  #next() {
    const { stream } = this.#reader;
    if (stream === undefined) return resolved({ done: true, value: undefined });
    stream.isDisturbed = true;
    if (stream.feed.hasChunk) return resolved({ done: false, value: stream.feed.takeChunk() });
    const { promise } = this.#read = withResolvers();
    this.#reader.read(this);
    return promise;
  }

  #takeRead() {
    const read = /** @type {PromiseWithResolvers<unknown>} */ (this.#read);
    this.#read = undefined;
    return read;
  }

  /** @param {unknown} value */
  onChunk(value) {
    this.#takeRead().resolve({ done: false, value });
  }

  onClose() {
    this.#reader.release();
    this.#takeRead().resolve({ done: true, value: undefined });
  }

  /** @param {unknown} error */
  onError(error) {
    this.#reader.release();
    this.#takeRead().reject(error);
  }

  /** @param {unknown} value */
  return(value) {
    const step = () => {
      const cancelled = this.#preventsCancel ? undefined : this.#reader.stream?.cancel(value);
      this.#reader.release();
      const result = { done: true, value };
      return cancelled ? then(cancelled, () => result) : resolved(result);
    };
    if (this.#isBusy) return this.#inTurn(step);
    this.#hasReturned = true;
    return (this.#latest = step());
  }
}

const NAME = 'ReadableStream AsyncIterator';

const iteratorPrototype = Object.setPrototypeOf({
  /** @this {any} */
  next() {
    const inner = this?.[kInner];
    return inner instanceof Iteration ? inner.next() : rejected(invalidThis(NAME));
  },
  /**
   * @this {any}
   * @param {unknown} value
   */
  return(value) {
    const inner = this?.[kInner];
    return inner instanceof Iteration ? inner.return(value) : rejected(invalidThis(NAME));
  },
}, Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype));
Object.defineProperty(iteratorPrototype, Symbol.toStringTag, { value: NAME, configurable: true });

/** @type {(stream: Readable, preventsCancel: boolean) => AsyncIterator<unknown>} */
function iterate(stream, preventsCancel) {
  const iterator = Object.create(iteratorPrototype);
  iterator[kInner] = new Iteration(stream, preventsCancel);
  return iterator;
}

/**
 * @param {any} result
 * @param {string} method
 */
function checkedResult(result, method) {
  if (isObject(result)) return /** @type {IteratorResult<unknown>} */ (result);
  throw badState(
    `The promise returned by the iterator.${method}() method must fulfill with an object`,
  );
}

/** @param {any} iterable */
function fromIterable(iterable) {
  const openAsync = iterable[Symbol.asyncIterator] ?? undefined;
  const open = openAsync ?? iterable[Symbol.iterator];
  if (typeof open !== 'function') {
    const shown = require('../inspect/inspect.js').inspect(iterable, { depth: 0 });
    throw codedError(TypeError, 'ERR_ARG_NOT_ITERABLE', `${shown} must be iterable`);
  }
  const iterator = apply(open, iterable, []);
  if (!isObject(iterator)) throw badState('The iterator method must return an object');
  const { next } = /** @type {any} */ (iterator);
  const feed = new ChunkFeed(new Readable(), 0);
  feed.begin({
    async pull() {
      const step = apply(next, iterator, []);
      const result = checkedResult(openAsync ? await step : step, 'next');
      const { done } = result;
      // A synchronous iterator may give promises.
      const value = openAsync ? done || result.value : await result.value;
      if (done) feed.close();
      else feed.enqueue(value);
    },
    async cancel(reason) {
      const stop = Reflect.get(iterator, 'return') ?? undefined;
      if (stop !== undefined) checkedResult(await apply(stop, iterator, [reason]), 'return');
    },
  });
  return feed.stream;
}

module.exports = { fromIterable, iterate };
