'use strict';

// ReadableStream, its readers and its controllers, as scripts see them.

const { invalidArgType, invalidArgValue, outOfRange } = require('../../base/errors.js');
const { isSharedArrayBuffer } = require('../../base/types.js');
const { validateAbortSignal, validateBuffer } = require('../../base/validate.js');
const {
  MADE_HERE, adopt, badState, highWaterMarkOf, innerOf, innerOfArgument, optionalMethod,
  toCount, toDictionary, toStrategy, toUnderlying,
} = require('./arguments.js');
const { ByteFeed, Invitation } = require('./byte-feed.js');
const { ignore, promising, rejected, resolved, then } = require('./promises.js');
const { ChunkFeed, Readable, Reader } = require('./readable.js');
const { Writable } = require('./writable.js');

const { apply } = Reflect;

/** @param {unknown} stream */
const readableOf = (stream) => innerOf(stream, Readable, 'ReadableStream');

/** @param {unknown} options */
function toPipeOptions(options) {
  const { preventAbort, preventCancel, preventClose, signal } = toDictionary(options, 'options');
  validateAbortSignal(signal, 'options.signal');
  // Its getter throws for an object that only inherits from AbortSignal.
  void signal?.aborted;
  return { preventAbort, preventCancel, preventClose, signal };
}

/**
 * @param {Readable} stream
 * @param {Record<string, any>} source
 * @param {import('./arguments.js').Strategy} strategy
 */
function connectSource(stream, source, strategy) {
  const { autoAllocateChunkSize: wantedSize } = source;
  const autoSize =
    wantedSize === undefined ? undefined : toCount(wantedSize, 'source.autoAllocateChunkSize');
  const cancel = optionalMethod(source.cancel, 'source.cancel');
  const pull = optionalMethod(source.pull, 'source.pull');
  const start = optionalMethod(source.start, 'source.start');
  const { type } = source;
  let feed;
  /** @type {object} */
  let controller;
  if (type === undefined) {
    feed = new ChunkFeed(stream, highWaterMarkOf(strategy, 1), strategy.size);
    controller = new ReadableStreamDefaultController(MADE_HERE, feed);
  } else {
    if (`${type}` !== 'bytes') throw invalidArgValue('source.type', type);
    if (strategy.size)
      throw invalidArgValue('strategy.size', strategy.size, 'is invalid', RangeError);
    if (autoSize === 0) throw invalidArgValue('source.autoAllocateChunkSize', wantedSize);
    feed = new ByteFeed(stream, highWaterMarkOf(strategy, 0), autoSize);
    controller = new ReadableByteStreamController(MADE_HERE, feed);
  }
  feed.begin({
    pull: pull ? () => apply(pull, source, [controller]) : ignore,
    cancel: promising(cancel, source),
  }, start && (() => apply(start, source, [controller])));
}

class ReadableStream {
  /**
   * @param {unknown} [source]
   * @param {any} [strategy]
   */
  constructor(source = undefined, strategy = undefined) {
    /** @type {Readable} */
    const stream = source === MADE_HERE ? strategy : new Readable();
    adopt(this, MADE_HERE, stream);
    stream.face = this;
    if (source !== MADE_HERE)
      connectSource(stream, toUnderlying(source, 'source'), toStrategy(strategy));
  }

  /** @param {unknown} iterable */
  static from(iterable) {
    return new ReadableStream(MADE_HERE, require('./iteration.js').fromIterable(iterable));
  }

  get locked() {
    return readableOf(this).reader !== undefined;
  }

  /** @param {unknown} [reason] */
  cancel(reason = undefined) {
    try {
      const stream = readableOf(this);
      if (stream.reader !== undefined) throw badState('ReadableStream is locked');
      return stream.cancel(reason);
    } catch (error) {
      return rejected(error);
    }
  }

  /**
   * @param {unknown} [options]
   * @returns {any}
   */
  getReader(options = undefined) {
    readableOf(this);
    const { mode } = toDictionary(options, 'options');
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    if (`${mode}` !== 'byob') throw invalidArgValue('options.mode', mode);
    return new ReadableStreamBYOBReader(this);
  }

  /**
   * @param {any} transform
   * @param {unknown} [options]
   */
  pipeThrough(transform, options = undefined) {
    const source = readableOf(this);
    const readable = transform?.readable;
    innerOfArgument(readable, Readable, 'ReadableStream', 'transform.readable');
    const destination = innerOfArgument(
      transform.writable,
      Writable,
      'WritableStream',
      'transform.writable',
    );
    then(require('./pipe.js').pipe(source, destination, toPipeOptions(options)), undefined, ignore);
    return readable;
  }

  /**
   * @param {unknown} destination
   * @param {unknown} [options]
   */
  pipeTo(destination, options = undefined) {
    try {
      return require('./pipe.js').pipe(readableOf(this),
        innerOfArgument(destination, Writable, 'WritableStream', 'transform.writable'),
        toPipeOptions(options));
    } catch (error) {
      return rejected(error);
    }
  }

  tee() {
    return require('./tee.js')
      .tee(readableOf(this))
      .map((branch) => new ReadableStream(MADE_HERE, branch));
  }

  /** @param {unknown} [options] */
  values(options = undefined) {
    const stream = readableOf(this);
    const { preventCancel } = toDictionary(options, 'options');
    return require('./iteration.js').iterate(stream, Boolean(preventCancel));
  }
}
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator,
  { value: ReadableStream.prototype.values, writable: true, configurable: true });
Object.defineProperty(ReadableStream, 'from', { enumerable: true });

/** A read whose result a script gets as a promise. */
class PromisedRead {
  /** @type {(result: object) => void} */
  #resolve = ignore;
  /** @type {(error: unknown) => void} */
  onError = ignore;
  promise = new Promise((resolve, reject) => {
    this.#resolve = resolve;
    this.onError = reject;
  });

  /** @param {unknown} value */
  onChunk(value) {
    this.#resolve({ done: false, value });
  }

  /** @param {unknown} value */
  onClose(value) {
    this.#resolve({ done: true, value });
  }
}

class DefaultReader extends Reader {}
class BufferReader extends Reader {}

/** @param {Reader} reader */
function streamOf({ stream }) {
  if (stream === undefined) throw badState('The reader is not attached to a stream');
  return stream;
}

/** @param {unknown} reader */
const defaultReaderOf = (reader) => innerOf(reader, DefaultReader, 'ReadableStreamDefaultReader');
/** @param {unknown} reader */
const bufferReaderOf = (reader) => innerOf(reader, BufferReader, 'ReadableStreamBYOBReader');

class ReadableStreamDefaultReader {
  /** @param {unknown} stream */
  constructor(stream) {
    adopt(
      this,
      MADE_HERE,
      new DefaultReader(innerOfArgument(stream, Readable, 'ReadableStream', 'stream')),
    );
  }

  read() {
    try {
      const reader = defaultReaderOf(this);
      const stream = streamOf(reader);
      stream.isDisturbed = true;
      if (stream.feed.hasChunk) return resolved({ done: false, value: stream.feed.takeChunk() });
      const request = new PromisedRead();
      reader.read(request);
      return request.promise;
    } catch (error) {
      return rejected(error);
    }
  }
}

/**
 * @param {any} view
 * @param {string} name
 * @returns {ArrayBufferView}
 */
function unsharedView(view, name) {
  validateBuffer(view, name);
  if (!(view.buffer instanceof ArrayBuffer) && isSharedArrayBuffer(view.buffer)) {
    throw invalidArgValue(name, view, 'must not be backed by a SharedArrayBuffer');
  }
  return view;
}

class ReadableStreamBYOBReader {
  /** @param {unknown} stream */
  constructor(stream) {
    const readable = innerOfArgument(stream, Readable, 'ReadableStream', 'stream');
    if (readable.reader === undefined && !(readable.feed instanceof ByteFeed)) {
      throw invalidArgValue('stream', stream, 'must be a byte stream');
    }
    adopt(this, MADE_HERE, new BufferReader(readable, true));
  }

  /**
   * @param {any} view
   * @param {unknown} [options]
   */
  async read(view, options = undefined) {
    const reader = bufferReaderOf(this);
    unsharedView(view, 'view');
    const { min = 1 } = toDictionary(options, 'options');
    if (typeof min !== 'number') throw invalidArgType('options.min', 'number', min);
    if (view.buffer.byteLength === 0 || view.byteLength === 0) {
      throw badState('View or Viewed ArrayBuffer is zero-length or detached');
    }
    if (!Number.isInteger(min)) throw invalidArgValue('options.min', min, 'must be an integer');
    if (min <= 0) throw invalidArgValue('options.min', min, 'must be greater than 0');
    const measure = view.length === undefined ? 'byteLength' : 'length';
    if (min > view[measure]) throw outOfRange('options.min', `<= view.${measure}`, min);
    const request = new PromisedRead();
    streamOf(reader).feed.readInto(view, min, request);
    return request.promise;
  }
}

for (const [Class, readerOf] of /** @type {const} */ ([
  [ReadableStreamDefaultReader, defaultReaderOf], [ReadableStreamBYOBReader, bufferReaderOf],
])) {
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors({
    releaseLock() {
      readerOf(this).release();
    },

    get closed() {
      try {
        return readerOf(this).closed.promise;
      } catch (error) {
        return rejected(error);
      }
    },

    /** @param {unknown} [reason] */
    cancel(reason = undefined) {
      try {
        return streamOf(readerOf(this)).cancel(reason);
      } catch (error) {
        return rejected(error);
      }
    },
  }));
}

/** @param {unknown} controller */
const chunkFeedOf = (controller) =>
  innerOf(controller, ChunkFeed, 'ReadableStreamDefaultController');

/** @param {unknown} controller */
function openChunkFeedOf(controller) {
  const feed = chunkFeedOf(controller);
  if (!feed.isOpen) throw badState('Controller is already closed');
  return feed;
}

class ReadableStreamDefaultController {
  /** @param {[key: symbol, feed: ChunkFeed]} made */
  constructor(...made) {
    adopt(this, made[0], made[1]);
  }

  get desiredSize() {
    return chunkFeedOf(this).desiredSize;
  }

  close() {
    openChunkFeedOf(this).close();
  }

  /** @param {unknown} [chunk] */
  enqueue(chunk = undefined) {
    openChunkFeedOf(this).enqueue(chunk);
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    chunkFeedOf(this).fail(error);
  }
}

/** @param {unknown} controller */
const byteFeedOf = (controller) => innerOf(controller, ByteFeed, 'ReadableByteStreamController');

/** @param {ByteFeed} feed */
function checkOpen(feed) {
  if (feed.isOpen) return feed;
  throw badState(`${feed.isClosing ? 'Controller' : 'ReadableStream'} is already closed`);
}

class ReadableByteStreamController {
  /** @param {[key: symbol, feed: ByteFeed]} made */
  constructor(...made) {
    adopt(this, made[0], made[1]);
  }

  get byobRequest() {
    const { invitation } = byteFeedOf(this);
    if (invitation === undefined) return null;
    invitation.face ??= new ReadableStreamBYOBRequest(MADE_HERE, invitation);
    return invitation.face;
  }

  get desiredSize() {
    return byteFeedOf(this).desiredSize;
  }

  close() {
    checkOpen(byteFeedOf(this)).close();
  }

  /** @param {any} chunk */
  enqueue(chunk) {
    const feed = byteFeedOf(this);
    if (unsharedView(chunk, 'buffer').buffer.byteLength === 0 || chunk.byteLength === 0) {
      throw badState('chunk ArrayBuffer is zero-length or detached');
    }
    checkOpen(feed).enqueue(chunk);
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    byteFeedOf(this).fail(error);
  }
}

/** @param {unknown} request */
const invitationOf = (request) => innerOf(request, Invitation, 'ReadableStreamBYOBRequest');

/**
 * @param {Invitation} invitation
 * @param {any} view What is to be handed back.
 */
function invitingFeed({ feed }, view) {
  if (feed === undefined) throw badState('This BYOB request has been invalidated');
  if (view.buffer.detached) throw badState('Viewed ArrayBuffer is detached');
  return feed;
}

class ReadableStreamBYOBRequest {
  /** @param {[key: symbol, invitation: Invitation]} made */
  constructor(...made) {
    adopt(this, made[0], made[1]);
  }

  get view() {
    return invitationOf(this).view;
  }

  /** @param {unknown} bytesWritten */
  respond(bytesWritten) {
    const invitation = invitationOf(this);
    const count = toCount(bytesWritten, 'bytesWritten');
    invitingFeed(invitation, invitation.view).respond(count);
  }

  /** @param {any} view */
  respondWithNewView(view) {
    invitingFeed(invitationOf(this), unsharedView(view, 'view')).respondWith(view);
  }
}

module.exports = {
  ReadableStream,
  ReadableStreamDefaultReader,
  ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest,
  ReadableByteStreamController,
  ReadableStreamDefaultController,
};
