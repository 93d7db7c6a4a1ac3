'use strict';

// TransformStream and its controller.

const { invalidArgValue } = require('../../base/errors.js');
const {
  MADE_HERE, adopt, badState, highWaterMarkOf, innerOf, optionalMethod, toStrategy, toUnderlying,
} = require('./arguments.js');
const {
  Prospect,
  promising,
  rejected,
  resolved,
  then,
  whenSettled,
  withResolvers,
} = require('./promises.js');
const { ReadableStream } = require('./readable-classes.js');
const { ChunkFeed, Readable } = require('./readable.js');
const { WritableStream } = require('./writable-classes.js');
const { Writable } = require('./writable.js');

const { apply } = Reflect;

/** @typedef {import('./arguments.js').Strategy} Strategy */
/**
 * @typedef {object} Transformer
 * @property {(chunk: unknown) => unknown} transform
 * @property {() => Promise<unknown>} flush
 * @property {(reason: unknown) => Promise<unknown>} cancel
 */

/** What stands between the two sides. */
class Coupling {
  hasBackpressure = true;
  /** Settles when the readable side next wants a chunk, or next has enough. */
  #change = new Prospect();
  /** @type {Transformer | undefined} */
  #transformer;
  /** @type {Promise<void> | undefined} Whichever of closing, aborting and cancelling came first. */
  #ending;
  /** @type {any} */
  face;

  /**
   * @param {Strategy} writing
   * @param {Strategy} reading
   */
  constructor(writing, reading) {
    this.feed = new ChunkFeed(new Readable(), highWaterMarkOf(reading, 0), reading.size);
    this.writable = new Writable(highWaterMarkOf(writing, 1), writing.size);
  }

  /**
   * @param {Transformer} transformer
   * @param {Promise<unknown>} started
   */
  begin(transformer, started) {
    const { feed, writable } = this;
    this.#transformer = transformer;
    writable.begin({
      write: (chunk) => this.#write(chunk),
      close: () => this.#end(({ flush }) => flush(), feed.stream, () => feed.close(),
        (error) => feed.fail(error)),
      abort: (reason) => this.#end(({ cancel }) => cancel(reason), feed.stream,
        () => feed.fail(reason), (error) => feed.fail(error)),
    }, () => started);
    feed.begin({
      pull: () => {
        this.#setBackpressure(false);
        return this.#change.promise;
      },
      cancel: (reason) => this.#end(({ cancel }) => cancel(reason), writable,
        () => this.#failWriting(reason), (error) => this.#failWriting(error)),
    }, () => started);
  }

  /** @param {boolean} isFull */
  #setBackpressure(isFull) {
    this.#change.settle();
    this.#change = new Prospect();
    this.hasBackpressure = isFull;
  }

  /** @param {unknown} chunk */
  #write(chunk) {
    const { promise, resolve, reject } = withResolvers();
    const transform = () => {
      let result;
      try {
        result = this.#transformer?.transform(chunk);
      } catch (error) {
        result = rejected(error);
      }
      whenSettled(result, () => resolve(undefined), (error) => {
        this.fail(error);
        reject(error);
      });
    };
    if (this.hasBackpressure) {
      then(this.#change.promise, () =>
        (this.writable.state === 'erroring' ? reject(this.writable.storedError) : transform()));
    } else {
      transform();
    }
    return promise;
  }

  /**
   * @param {(transformer: Transformer) => Promise<unknown>} call
   * @param {Readable | Writable} other The side that did not ask.
   * @param {() => void} onSuccess
   * @param {(error: unknown) => void} onFailure
   */
  #end(call, other, onSuccess, onFailure) {
    if (this.#ending !== undefined) return this.#ending;
    const { promise, resolve, reject } = withResolvers();
    const transformer = this.#transformer;
    this.#ending = promise;
    this.#transformer = undefined;
    then(transformer ? call(transformer) : resolved(), () => {
      if (other.state === 'errored') return reject(other.storedError);
      onSuccess();
      return resolve(undefined);
    }, (error) => {
      onFailure(error);
      reject(error);
    });
    return promise;
  }

  /** @param {unknown} error */
  #failWriting(error) {
    this.#transformer = undefined;
    this.writable.fail(error);
    if (this.hasBackpressure) this.#setBackpressure(false);
  }

  /** @param {unknown} error */
  fail(error) {
    this.feed.fail(error);
    this.#failWriting(error);
  }

  /** @param {unknown} chunk */
  enqueue(chunk) {
    const { feed } = this;
    if (!feed.isOpen) throw badState('Unable to enqueue');
    try {
      feed.enqueue(chunk);
    } catch (error) {
      this.#failWriting(error);
      throw feed.stream.storedError;
    }
    if (!this.hasBackpressure && !feed.wantsMore) this.#setBackpressure(true);
  }

  terminate() {
    this.feed.close();
    this.#failWriting(badState('TransformStream has been terminated'));
  }
}

class Sides {
  /**
   * @param {ReadableStream} readable
   * @param {WritableStream} writable
   * @param {Coupling} [coupling] A transferred stream has left it behind.
   */
  constructor(readable, writable, coupling = undefined) {
    this.readable = readable;
    this.writable = writable;
    this.coupling = coupling;
  }
}

class TransformStream {
  /**
   * @param {unknown} [transformer]
   * @param {any} [writableStrategy]
   * @param {unknown} [readableStrategy]
   */
  constructor(transformer = undefined, writableStrategy = undefined, readableStrategy = undefined) {
    if (transformer === MADE_HERE) {
      adopt(this, MADE_HERE, new Sides(writableStrategy[0], writableStrategy[1]));
      return;
    }
    const owner = toUnderlying(transformer, 'transformer');
    const writing = toStrategy(writableStrategy);
    const reading = toStrategy(readableStrategy);
    const [cancel, flush, start, transform] = ['cancel', 'flush', 'start', 'transform']
      .map((name) => optionalMethod(owner[name], `transformer.${name}`));
    for (const name of ['readableType', 'writableType']) {
      const type = owner[name];
      if (type !== undefined)
        throw invalidArgValue(`transformer.${name}`, type, 'is invalid', RangeError);
    }
    const coupling = new Coupling(writing, reading);
    coupling.face = this;
    adopt(this, MADE_HERE, new Sides(new ReadableStream(MADE_HERE, coupling.feed.stream),
      new WritableStream(MADE_HERE, coupling.writable), coupling));
    const controller = new TransformStreamDefaultController(MADE_HERE, coupling);
    const started = withResolvers();
    const flushWith = promising(flush, owner);
    coupling.begin({
      transform: transform
        ? (chunk) => apply(transform, owner, [chunk, controller])
        : (chunk) => coupling.enqueue(chunk),
      flush: () => flushWith(controller),
      cancel: promising(cancel, owner),
    }, started.promise);
    started.resolve(start && apply(start, owner, [controller]));
  }

  get readable() {
    return innerOf(this, Sides, 'TransformStream').readable;
  }

  get writable() {
    return innerOf(this, Sides, 'TransformStream').writable;
  }
}

/** @param {unknown} controller */
const couplingOf = (controller) =>
  innerOf(controller, Coupling, 'TransformStreamDefaultController');

class TransformStreamDefaultController {
  /** @param {[key: symbol, coupling: Coupling]} made */
  constructor(...made) {
    adopt(this, made[0], made[1]);
  }

  get desiredSize() {
    return couplingOf(this).feed.desiredSize;
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    couplingOf(this).enqueue(chunk);
  }

  /** @param {unknown} [reason] */
  error(reason = undefined) {
    couplingOf(this).fail(reason);
  }

  terminate() {
    couplingOf(this).terminate();
  }
}

module.exports = { TransformStream, TransformStreamDefaultController };
