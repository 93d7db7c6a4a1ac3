'use strict';

// The workings of a ReadableByteStreamController. Every buffer that passes through it is
// transferred, so that no script can touch memory that another owns.

const { codedError } = require('../../base/errors.js');
const { badState } = require('./arguments.js');
const { Queue } = require('../../base/queue.js');
const { Feed } = require('./readable.js');

/** @typedef {import('./readable.js').Request} Request */
/** @typedef {import('./readable.js').Reader} Reader */

/** @type {(buffer: ArrayBufferLike) => ArrayBuffer} */
const transfer = Function.prototype.call.bind(ArrayBuffer.prototype.transferToFixedLength);
const kindOfView = /** @type {() => string | undefined} */ (Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)?.get);
/** @type {Map<string | undefined, any>} */
const VIEW_CLASSES = new Map(
  [
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
    Reflect.get(globalThis, 'Float16Array'),
    Float32Array,
    Float64Array,
    BigInt64Array,
    BigUint64Array,
  ].map((Class) => [Class.name, Class]),
);

/** @param {string} message */
const badRange = (message) => codedError(RangeError, 'ERR_INVALID_ARG_VALUE', message);

/** A view that waits to be filled. */
class Vessel {
  filled = 0;
  /** Whether its reader has gone. What it is then given joins the queue. */
  isOrphan = false;

  /**
   * @param {ArrayBufferView} view
   * @param {number} least How many elements it must get.
   */
  constructor(view, least) {
    this.View = VIEW_CLASSES.get(kindOfView.call(view)) ?? DataView;
    /** @type {number} */
    this.elementSize = this.View.BYTES_PER_ELEMENT ?? 1;
    this.least = least * this.elementSize;
    this.offset = view.byteOffset;
    this.size = view.byteLength;
    this.bufferSize = view.buffer.byteLength;
    this.buffer = transfer(view.buffer);
  }

  get room() {
    return new Uint8Array(this.buffer, this.offset + this.filled, this.size - this.filled);
  }

  /** @param {number} count */
  copyLast(count) {
    return new Uint8Array(new Uint8Array(this.buffer, this.offset + this.filled - count, count));
  }

  toView() {
    return new this.View(transfer(this.buffer), this.offset, this.filled / this.elementSize);
  }
}

/** The workings of a ReadableStreamBYOBRequest. Both fields are cleared when it is answered. */
class Invitation {
  /** @type {any} The public object. */
  face;

  /**
   * @param {ByteFeed | undefined} feed
   * @param {Uint8Array | null} view
   */
  constructor(feed, view) {
    this.feed = feed;
    this.view = view;
  }
}

class ByteFeed extends Feed {
  /** @type {Queue<Vessel>} */
  #vessels = new Queue();
  /** @type {Invitation | undefined} */
  #invitation;
  #autoSize;
  /** How much of the first chunk in the queue has been copied out. */
  #used = 0;

  /**
   * @param {import('./readable.js').Readable} stream
   * @param {number} highWaterMark
   * @param {number} [autoSize] Of the buffer that is made for a reader that brings none.
   */
  constructor(stream, highWaterMark, autoSize = undefined) {
    super(stream, highWaterMark);
    this.#autoSize = autoSize;
  }

  get invitation() {
    if (this.#vessels.length === 0) return undefined;
    this.#invitation ??= new Invitation(this, this.#vessels.first.room);
    return this.#invitation;
  }

  #withdrawInvitation() {
    if (this.#invitation === undefined) return;
    this.#invitation.feed = undefined;
    this.#invitation.view = null;
    this.#invitation = undefined;
  }

  discard() {
    super.discard();
    this.#used = 0;
    this.#withdrawInvitation();
    this.#vessels.clear();
  }

  onRelease() {
    if (this.#vessels.length === 0) return;
    const { first } = this.#vessels;
    first.isOrphan = true;
    this.#vessels.clear();
    this.#vessels.push(first);
  }

  takeChunk() {
    const whole = this.queue.shift();
    const chunk = this.#used === 0 ? whole : whole.subarray(this.#used);
    this.#used = 0;
    this.queuedSize -= chunk.length;
    this.refill();
    return chunk;
  }

  /** @param {Request} request */
  awaitChunk(request) {
    try {
      if (this.#autoSize) this.#vessels.push(new Vessel(new Uint8Array(this.#autoSize), 1));
    } catch (error) {
      request.onError(error);
      return;
    }
    this.stream.reader?.requests.push(request);
    this.pullIfNeeded();
  }

  /**
   * @param {ArrayBufferView} view
   * @param {number} least
   * @param {Request} request
   */
  readInto(view, least, request) {
    const { stream } = this;
    stream.isDisturbed = true;
    if (stream.state === 'errored') return request.onError(stream.storedError);
    let vessel;
    try {
      vessel = new Vessel(view, least);
    } catch (error) {
      return request.onError(error);
    }
    const isFirst = this.#vessels.length === 0;
    if (isFirst && stream.state === 'closed') return request.onClose(vessel.toView());
    if (isFirst && this.queuedSize > 0) {
      if (this.#fill(vessel)) {
        const filled = vessel.toView();
        this.refill();
        return request.onChunk(filled);
      }
      if (this.isClosing) {
        const error = badState('ReadableStream closed');
        this.fail(error);
        return request.onError(error);
      }
    }
    this.#vessels.push(vessel);
    stream.reader?.requests.push(request);
    return isFirst ? this.pullIfNeeded() : undefined;
  }

  /**
   * Copies from the queue, and says whether the vessel now has enough.
   * @param {Vessel} vessel
   */
  #fill(vessel) {
    const most = Math.min(vessel.filled + this.queuedSize, vessel.size);
    const whole = most - most % vessel.elementSize;
    const isEnough = whole >= vessel.least;
    const target = isEnough ? whole : most;
    while (vessel.filled < target) {
      const chunk = this.queue.first;
      const piece = chunk.subarray(this.#used, this.#used + target - vessel.filled);
      vessel.room.set(piece);
      vessel.filled += piece.length;
      this.queuedSize -= piece.length;
      this.#used += piece.length;
      if (this.#used < chunk.length) break;
      this.queue.shift();
      this.#used = 0;
    }
    return isEnough;
  }

  /** All are filled before any is handed over, as that may run a script. */
  #fillVessels() {
    const full = [];
    while (this.#vessels.length > 0 && this.queuedSize > 0 && this.#fill(this.#vessels.first)) {
      full.push(this.#vessels.shift());
    }
    return full;
  }

  /** @param {Vessel[]} vessels */
  #handOver(vessels) {
    for (const vessel of vessels) {
      const request = this.stream.reader?.requests.shift();
      if (this.stream.state === 'closed') request?.onClose(vessel.toView());
      else request?.onChunk(vessel.toView());
    }
  }

  /** @param {Uint8Array} chunk */
  #keep(chunk) {
    this.queue.push(chunk);
    this.queuedSize += chunk.length;
  }

  #emptyOrphan() {
    const orphan = this.#vessels.shift();
    if (orphan.filled > 0) this.#keep(orphan.copyLast(orphan.filled));
  }

  /** @param {ArrayBufferView} view */
  enqueue(view) {
    if (!this.isOpen) return;
    const { byteOffset, byteLength } = view;
    const chunk = new Uint8Array(transfer(view.buffer), byteOffset, byteLength);
    if (this.#vessels.length > 0) {
      const { first } = this.#vessels;
      if (first.buffer.detached) throw badState('Destination ArrayBuffer is detached');
      this.#withdrawInvitation();
      first.buffer = transfer(first.buffer);
      if (first.isOrphan) this.#emptyOrphan();
    }
    const { reader } = this.stream;
    if (reader?.bringsBuffers) {
      this.#keep(chunk);
      this.#handOver(this.#fillVessels());
    } else if (reader === undefined) {
      this.#keep(chunk);
    } else {
      this.#serve(reader, chunk);
    }
    this.pullIfNeeded();
  }

  /**
   * @param {Reader} reader One that brings no buffers.
   * @param {Uint8Array} chunk
   */
  #serve(reader, chunk) {
    while (reader.requests.length > 0 && this.hasChunk) {
      reader.requests.shift().onChunk(this.takeChunk());
    }
    if (reader.requests.length === 0) return this.#keep(chunk);
    if (this.#vessels.length > 0) this.#vessels.shift();
    return reader.requests.shift().onChunk(chunk);
  }

  close() {
    if (!this.isOpen) return;
    if (this.queuedSize > 0) {
      this.isClosing = true;
      return;
    }
    const vessel = this.#vessels.length > 0 ? this.#vessels.first : undefined;
    if (vessel && vessel.filled % vessel.elementSize !== 0) {
      const error = badState('Partial read');
      this.fail(error);
      throw error;
    }
    this.finish();
  }

  /** @param {number} count How many bytes the source has put in the first vessel. */
  respond(count) {
    const vessel = this.#vessels.first;
    if ((this.stream.state === 'closed') !== (count === 0)) {
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE',
        `The argument 'bytesWritten' is invalid. Received ${count}`);
    }
    if (vessel.filled + count > vessel.size) {
      throw badRange(`The argument 'bytesWritten' is invalid. Received ${count}`);
    }
    vessel.buffer = transfer(vessel.buffer);
    this.#accept(vessel, count);
  }

  /** @param {ArrayBufferView} view */
  respondWith(view) {
    const vessel = this.#vessels.first;
    const count = view.byteLength;
    if ((this.stream.state === 'closed') !== (count === 0)) {
      throw badState(`View is ${count === 0 ? '' : 'not '}zero-length`);
    }
    if (vessel.offset + vessel.filled !== view.byteOffset ||
      vessel.bufferSize !== view.buffer.byteLength || vessel.filled + count > vessel.size) {
      throw badRange("The argument 'view' is not on the memory of the request");
    }
    vessel.buffer = transfer(view.buffer);
    this.#accept(vessel, count);
  }

  /**
   * @param {Vessel} vessel
   * @param {number} count
   */
  #accept(vessel, count) {
    this.#withdrawInvitation();
    vessel.filled += count;
    if (this.stream.state === 'closed') {
      if (vessel.isOrphan) this.#vessels.shift();
      const waiting = this.stream.reader?.bringsBuffers ? this.stream.pendingReads : 0;
      this.#handOver(Array.from({ length: waiting }, () => this.#vessels.shift()));
    } else if (vessel.isOrphan) {
      this.#emptyOrphan();
      this.#handOver(this.#fillVessels());
    } else if (vessel.filled >= vessel.least) {
      this.#vessels.shift();
      const spare = vessel.filled % vessel.elementSize;
      if (spare > 0) this.#keep(vessel.copyLast(spare));
      vessel.filled -= spare;
      this.#handOver([vessel, ...this.#fillVessels()]);
    }
    this.pullIfNeeded();
  }
}

module.exports = { ByteFeed, Invitation };
