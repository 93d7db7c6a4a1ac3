'use strict';

// Splits a readable stream into two that give the same chunks.

const { nextTick } = require('../../prelude/ticks.js');
const { ByteFeed } = require('./byte-feed.js');
const { soon, then, withResolvers } = require('./promises.js');
const { ChunkFeed, Readable, Reader } = require('./readable.js');

/** @typedef {import('./readable.js').Request} Request */

class Branch {
  stream = new Readable();
  isCancelled = false;
  /** @type {unknown} */
  reason;
  /** Whether it asked for more during a read. */
  readsAgain = false;

  /** @param {boolean} ofBytes */
  constructor(ofBytes) {
    /** @type {any} */
    this.feed = ofBytes ? new ByteFeed(this.stream, 0) : new ChunkFeed(this.stream, 1);
  }
}

class Tee {
  #source;
  #ofBytes;
  /** @type {Reader} */
  #reader;
  #isReading = false;
  #cancellation = withResolvers();

  /** @param {Readable} source */
  constructor(source) {
    this.#source = source;
    this.#ofBytes = source.feed instanceof ByteFeed;
    this.#reader = this.#lock(false);
    this.branches = [new Branch(this.#ofBytes), new Branch(this.#ofBytes)];
    for (const branch of this.branches) {
      branch.feed.begin({
        pull: () => this.#pull(branch),
        cancel: (/** @type {unknown} */ reason) => this.#cancel(branch, reason),
      });
    }
  }

  /** @param {boolean} bringsBuffers */
  #lock(bringsBuffers) {
    const reader = new Reader(this.#source, bringsBuffers);
    then(reader.closed.promise, undefined, (error) => {
      if (reader !== this.#reader) return;
      for (const { feed } of this.branches) feed.fail(error);
      this.#onEnd();
    });
    return reader;
  }

  #onEnd() {
    if (!this.branches.every((branch) => branch.isCancelled)) this.#cancellation.resolve(undefined);
  }

  /**
   * @param {Branch} branch
   * @param {unknown} reason
   */
  #cancel(branch, reason) {
    Object.assign(branch, { isCancelled: true, reason });
    if (this.branches.every((each) => each.isCancelled)) {
      this.#cancellation.resolve(this.#source.cancel(this.branches.map((each) => each.reason)));
    }
    return this.#cancellation.promise;
  }

  /** @param {Branch} branch */
  #pull(branch) {
    if (this.#isReading) {
      branch.readsAgain = true;
      return;
    }
    this.#isReading = true;
    const view = branch.feed.invitation?.view;
    if (Boolean(view) !== this.#reader.bringsBuffers) {
      this.#reader.release();
      this.#reader = this.#lock(Boolean(view));
    }
    const lender = view ? branch : undefined;
    /** @type {Request} */
    const request = {
      // The wait lets an error, which arrives by a promise, overtake a chunk that was at hand.
      onChunk: (chunk) => soon(() => this.#share(chunk, lender)),
      onClose: (last) =>
        this.#ofBytes ? this.#closeBytes(last, lender) : nextTick(() => this.#close()),
      onError: () => {
        this.#isReading = false;
      },
    };
    if (view) this.#source.feed.readInto(view, 1, request);
    else this.#reader.read(request);
  }

  /**
   * @param {any} chunk
   * @param {Branch | undefined} lender The branch whose buffer was read into.
   */
  #share(chunk, lender) {
    const [first, second] =
      lender === this.branches[1] ? this.branches.toReversed() : this.branches;
    first.readsAgain = second.readsAgain = false;
    const needsCopy = this.#ofBytes && !first.isCancelled && !second.isCancelled;
    const copy = needsCopy ? new Uint8Array(chunk) : chunk;
    if (lender && !first.isCancelled) first.feed.respondWith(chunk);
    else first.feed.enqueue(chunk);
    second.feed.enqueue(copy);
    this.#isReading = false;
    const eager = this.branches.find((branch) => branch.readsAgain);
    if (eager) this.#pull(eager);
  }

  #close() {
    this.#isReading = false;
    for (const { feed } of this.branches) feed.close();
    this.#onEnd();
  }

  /**
   * @param {ArrayBufferView | undefined} last
   * @param {Branch | undefined} lender
   */
  #closeBytes(last, lender) {
    this.#close();
    if (lender && last && !lender.isCancelled) lender.feed.respondWith(last);
    for (const { feed, stream } of this.branches) {
      if (stream.state === 'closed' && feed !== lender?.feed && feed.invitation) feed.respond(0);
    }
  }
}

/** @param {Readable} source */
function tee(source) {
  return new Tee(source).branches.map((branch) => branch.stream);
}

module.exports = { tee };
