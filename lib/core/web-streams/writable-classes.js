'use strict';

// WritableStream, its writer and its controller, as scripts see them.

const { invalidArgValue } = require('../../base/errors.js');
const {
  MADE_HERE, adopt, badState, highWaterMarkOf, innerOf, innerOfArgument, optionalMethod, toStrategy,
  toUnderlying,
} = require('./arguments.js');
const { ignore, promising, rejected, withResolvers } = require('./promises.js');
const { Writable, Writer } = require('./writable.js');

const { apply } = Reflect;

/** A controller has the stream's own workings, but must not pass for the stream. */
class Control {
  /** @param {Writable} stream */
  constructor(stream) {
    this.stream = stream;
  }
}

/** @param {unknown} stream */
const writableOf = (stream) => innerOf(stream, Writable, 'WritableStream');
/** @param {unknown} writer */
const writerOf = (writer) => innerOf(writer, Writer, 'WritableStreamDefaultWriter');
/** @param {unknown} controller */
const controlledBy = (controller) =>
  innerOf(controller, Control, 'WritableStreamDefaultController').stream;

/**
 * What is wrong with a call that promises is told by the promise.
 * @param {() => Promise<any>} call
 */
function orRejection(call) {
  try {
    return call();
  } catch (error) {
    return rejected(error);
  }
}

/** @param {unknown} receiver */
function unlocked(receiver) {
  const stream = writableOf(receiver);
  if (stream.writer !== undefined) throw badState('WritableStream is locked');
  return stream;
}

class WritableStream {
  /**
   * @param {unknown} [underlyingSink]
   * @param {any} [queuingStrategy]
   */
  constructor(underlyingSink = undefined, queuingStrategy = undefined) {
    if (underlyingSink === MADE_HERE) {
      adopt(this, MADE_HERE, queuingStrategy);
      queuingStrategy.face = this;
      return;
    }
    const sink = toUnderlying(underlyingSink, 'sink');
    const strategy = toStrategy(queuingStrategy);
    const abort = optionalMethod(sink.abort, 'sink.abort');
    const close = optionalMethod(sink.close, 'sink.close');
    const start = optionalMethod(sink.start, 'sink.start');
    const { type } = sink;
    const write = optionalMethod(sink.write, 'sink.write');
    if (type !== undefined) throw invalidArgValue('type', type, 'is invalid', RangeError);
    const stream = new Writable(highWaterMarkOf(strategy, 1), strategy.size);
    adopt(this, MADE_HERE, stream);
    stream.face = this;
    const controller = new WritableStreamDefaultController(MADE_HERE, new Control(stream));
    stream.begin({
      write: write ? (chunk) => apply(write, sink, [chunk, controller]) : ignore,
      close: promising(close, sink),
      abort: promising(abort, sink),
    }, start && (() => apply(start, sink, [controller])));
  }

  get locked() {
    return writableOf(this).writer !== undefined;
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    return orRejection(() => unlocked(this).abort(reason));
  }

  close() {
    return orRejection(() => unlocked(this).close());
  }

  getWriter() {
    writableOf(this);
    return new WritableStreamDefaultWriter(this);
  }
}

/** @param {Writer} writer */
function streamOf({ stream }) {
  if (stream === undefined) throw badState('Writer is not bound to a WritableStream');
  return stream;
}

class WritableStreamDefaultWriter {
  /** @param {unknown} stream */
  constructor(stream) {
    adopt(
      this,
      MADE_HERE,
      new Writer(innerOfArgument(stream, Writable, 'WritableStream', 'stream')),
    );
  }

  get closed() {
    return orRejection(() => writerOf(this).closed.promise);
  }

  get desiredSize() {
    return streamOf(writerOf(this)).desiredSize;
  }

  get ready() {
    return orRejection(() => writerOf(this).ready.promise);
  }

  /** @param {unknown} [reason] */
  abort(reason = undefined) {
    return orRejection(() => streamOf(writerOf(this)).abort(reason));
  }

  close() {
    return orRejection(() => streamOf(writerOf(this)).close());
  }

  releaseLock() {
    writerOf(this).release();
  }

  /** @param {unknown} [chunk] */
  write(chunk = undefined) {
    const request = withResolvers();
    try {
      const writer = writerOf(this);
      streamOf(writer).write(writer, chunk, /** @type {PromiseWithResolvers<void>} */ (request));
    } catch (error) {
      request.reject(error);
    }
    return request.promise;
  }
}

class WritableStreamDefaultController {
  /** @param {[key: symbol, control: Control]} made */
  constructor(...made) {
    adopt(this, made[0], made[1]);
  }

  get signal() {
    return controlledBy(this).aborter.signal;
  }

  /** @param {unknown} [error] */
  error(error = undefined) {
    controlledBy(this).fail(error);
  }
}

module.exports = { WritableStream, WritableStreamDefaultWriter, WritableStreamDefaultController };
