'use strict';

// The Streams Standard, from web-streams-polyfill, with what Node adds to it: error codes,
// printing, and the well-known symbols through which node:stream and undici see a stream's state.

const instantiate = require('vendor:web-streams');
const { codedError } = require('../../base/errors.js');
const { AbortController } = require('./abort.js');
const { Recipe, kTransfer, kTransferObstacle } = require('./clone-keys.js');
const { DOMException } = require('./dom-exception.js');
const { printAs } = require('./interfaces.js');

/** @type {[RegExp, string][]} The polyfill's messages and their codes; the first match wins. */
const ERROR_CODES = [
  [/can only be used on/, 'ERR_INVALID_THIS'],
  [/^Illegal constructor/, 'ERR_ILLEGAL_CONSTRUCTOR'],
  [/not iterable/, 'ERR_ARG_NOT_ITERABLE'],
  [/^highWaterMark is required/, 'ERR_MISSING_OPTION'],
  [/^options.min must be less/, 'ERR_OUT_OF_RANGE'],
  [/enumeration value|^Invalid|non-byte|byte source|size function/, 'ERR_INVALID_ARG_VALUE'],
  [/must be (a finite|greater)/, 'ERR_INVALID_ARG_VALUE'],
  [/ is not an? |is required|must be (an|a Writable)/, 'ERR_INVALID_ARG_TYPE'],
];

/** @param {ErrorConstructor} Base */
function withCodes(Base) {
  return function (/** @type {string} */ message) {
    const code = ERROR_CODES.find(([pattern]) => pattern.test(message))?.[1];
    if (code !== undefined) return codedError(Base, code, message);
    const reason = /locked for exclusive (read|writ)/.exec(message)?.[1];
    const locked = reason && `${reason === 'read' ? 'Readable' : 'Writable'}Stream is locked`;
    return codedError(Base, 'ERR_INVALID_STATE', `Invalid state: ${locked ?? message}`);
  };
}

const streams = instantiate(
  withCodes(TypeError), withCodes(RangeError), AbortController, DOMException);
const { ReadableByteStreamController, ReadableStream, TransformStream, WritableStream } = streams;

// The polyfill rejects with a bare string when there is no destination.
const { pipeTo } = ReadableStream.prototype;
Object.assign(ReadableStream.prototype, {
  /** @param {unknown} destination @param {unknown} options */
  pipeTo(destination, options = undefined) {
    return pipeTo.call(this, destination ?? null, options);
  },
});

/** @type {WeakMap<object, { promise: Promise<void> }>} */
const endings = new WeakMap();

/**
 * A promise for a stream's end that takes no lock. The polyfill announces the end only to the
 * lock's holder, so a stream that is asked this has its `_state` field watched from then on.
 * @param {any} stream
 */
function endingOf(stream) {
  let ending = endings.get(stream);
  if (ending !== undefined) return ending;
  const { promise, resolve, reject } = Promise.withResolvers();
  let state = stream._state;
  function settle() {
    if (state === 'closed') resolve(undefined);
    // The reason is stored just after the state.
    else if (state === 'errored') Promise.resolve().then(() => reject(stream._storedError));
  }
  Object.defineProperty(stream, '_state', {
    get: () => state,
    set(value) {
      state = value;
      settle();
    },
  });
  promise.catch(() => {});
  settle();
  ending = { promise };
  endings.set(stream, ending);
  return ending;
}

/**
 * @param {Function} Class
 * @param {Record<string, (stream: any) => unknown>} getters By the symbol's name after `nodejs.`.
 */
function defineWellKnown(Class, getters) {
  for (const [name, read] of Object.entries(getters)) {
    Object.defineProperty(Class.prototype, Symbol.for(`nodejs.${name}`), {
      configurable: true,
      get() {
        return read(this);
      },
    });
  }
}

/** @param {{ error(reason: unknown): void }} controller */
function failWith(controller) {
  return (/** @type {unknown} */ reason) => controller.error(reason);
}

defineWellKnown(ReadableStream, {
  'stream.disturbed': (stream) => stream._disturbed,
  'stream.errored': (stream) => stream._state === 'errored',
  'stream.readable': (stream) => stream._state === 'readable',
  'webstream.isClosedPromise': endingOf,
  'webstream.controllerErrorFunction': (stream) => failWith(stream._readableStreamController),
});
defineWellKnown(WritableStream, {
  'stream.errored': (stream) => stream._state === 'errored',
  'stream.writable': (stream) => stream._state === 'writable',
  'webstream.isClosedPromise': endingOf,
  'webstream.controllerErrorFunction': (stream) => failWith(stream._writableStreamController),
});

/**
 * Transferring a stream locks it and pipes it to or from its successor: see stream-bridge.js.
 * @param {Function} Class
 * @param {(stream: any) => object} move
 */
function defineTransfer(Class, move) {
  Object.defineProperties(Class.prototype, {
    [kTransfer]: {
      value() {
        return move(this);
      },
    },
    [kTransferObstacle]: {
      /** @this {any} */
      value() {
        const isLocked = this.locked || this.readable?.locked || this.writable?.locked;
        return isLocked ? `Cannot transfer a locked ${Class.name}` : undefined;
      },
    },
  });
}

const bridge = () => require('../messaging/stream-bridge.js');

/** The stream at the other end hears of any failure. */
function ignore() {}

defineTransfer(ReadableStream, (stream) => {
  const [own, parcel] = binding('ports').newPair();
  stream.pipeTo(bridge().writableInto(own)).catch(ignore);
  return new Recipe(module, reviveReadable, undefined, { parcel });
});
defineTransfer(WritableStream, (stream) => {
  const [own, parcel] = binding('ports').newPair();
  bridge().readableFrom(own).pipeTo(stream).catch(ignore);
  return new Recipe(module, reviveWritable, undefined, { parcel });
});
defineTransfer(TransformStream, ({ readable, writable }) => {
  const sides = [readable, writable];
  return new Recipe(module, reviveTransform, sides, { transfer: sides });
});

/** @param {undefined} _ @param {Parcel} endpoint */
function reviveReadable(_, endpoint) {
  return bridge().readableFrom(endpoint);
}

/** @param {undefined} _ @param {Parcel} endpoint */
function reviveWritable(_, endpoint) {
  return bridge().writableInto(endpoint);
}

/** @param {object[]} sides */
function reviveTransform([_readable, _writable]) {
  return Object.assign(new TransformStream(), { _readable, _writable });
}

// The polyfill's state is in plain properties that form cycles, which would make a logger throw.
for (const { prototype } of [ReadableStream, WritableStream, TransformStream]) {
  Object.defineProperty(prototype, 'toJSON', { value: () => ({}), writable: true });
}

printAs(ReadableStream, (stream) => ({
  locked: stream.locked,
  state: stream._state,
  supportsBYOB: stream._readableStreamController instanceof ReadableByteStreamController,
}));
printAs(WritableStream, (stream) => ({ locked: stream.locked, state: stream._state }));
printAs(TransformStream, ({ readable, writable, _backpressure }) => (
  { readable, writable, backpressure: _backpressure }));
for (const Reader of [streams.ReadableStreamDefaultReader, streams.ReadableStreamBYOBReader]) {
  printAs(Reader, (reader) => ({
    stream: reader._ownerReadableStream,
    ...reader._readRequests
      ? { readRequests: reader._readRequests.length }
      : { readIntoRequests: reader._readIntoRequests.length },
    close: reader.closed,
  }));
}
printAs(streams.WritableStreamDefaultWriter, (writer) => ({
  stream: writer._ownerWritableStream,
  close: writer.closed,
  ready: writer.ready,
  desiredSize: writer._ownerWritableStream && writer.desiredSize,
}));
for (const Strategy of [streams.ByteLengthQueuingStrategy, streams.CountQueuingStrategy]) {
  printAs(Strategy, ({ highWaterMark }) => ({ highWaterMark }));
}
printAs(streams.ReadableStreamDefaultController, () => ({}));
printAs(ReadableByteStreamController, () => ({}));
printAs(streams.WritableStreamDefaultController, (controller) => (
  { stream: controller._controlledWritableStream }));
printAs(streams.TransformStreamDefaultController, (controller) => (
  { stream: controller._controlledTransformStream }));

module.exports = {
  ReadableStream, TransformStream, WritableStream, classes: streams, reviveReadable,
  reviveTransform, reviveWritable,
};
