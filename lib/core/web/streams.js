'use strict';

// Gathers the classes of the Streams Standard, and gives them what Node adds: printing,
// transferring, and the well-known symbols through which node:stream and undici see their state.

const { MADE_HERE, kInner } = require('../web-streams/arguments.js');
const { ByteFeed } = require('../web-streams/byte-feed.js');
const { ignore } = require('../web-streams/promises.js');
const { Recipe, kTransfer, kTransferObstacle } = require('./clone-keys.js');
const { exposeInterface, printAs } = require('./interfaces.js');

const streams = {
  ...require('../web-streams/readable-classes.js'),
  ...require('../web-streams/transform.js'),
  ...require('../web-streams/writable-classes.js'),
  ...require('../web-streams/strategies.js'),
};
const { ReadableStream, TransformStream, WritableStream } = streams;
for (const Class of Object.values(streams)) exposeInterface(Class);

/** @param {Function} getter */
function isReadToBeCalled(getter) {
  const holder = {};
  Error.captureStackTrace(holder, getter);
  const [line = '', column = 0] = binding('values').stackSource(holder) ?? [];
  return /^\.?toJSON\s*\(/.test(line.slice(column));
}

// Neither Node nor the standard has these, but gyre has released them. Only a call finds `toJSON`,
// since code that asks for it first, as ofetch does, would send such a body as "{}".
for (const { prototype } of [ReadableStream, WritableStream, TransformStream]) {
  Object.defineProperty(prototype, 'toJSON', {
    get: function read() {
      return isReadToBeCalled(read) ? () => ({}) : undefined;
    },
    set(value) {
      Object.defineProperty(this, 'toJSON',
        { value, writable: true, enumerable: true, configurable: true });
    },
  });
}
Object.defineProperty(streams.WritableStreamDefaultController.prototype, 'abortReason', {
  configurable: true,
  get() {
    return this.signal.reason;
  },
});

/**
 * @param {Function} Class
 * @param {Record<string, (workings: any) => unknown>} getters By the symbol's name after `nodejs.`.
 */
function defineWellKnown(Class, getters) {
  for (const [name, read] of Object.entries(getters)) {
    Object.defineProperty(Class.prototype, Symbol.for(`nodejs.${name}`), {
      configurable: true,
      get() {
        return this[kInner] && read(this[kInner]);
      },
    });
  }
}

defineWellKnown(ReadableStream, {
  'stream.disturbed': (stream) => stream.isDisturbed,
  'stream.errored': (stream) => stream.state === 'errored',
  'stream.readable': (stream) => stream.state === 'readable',
  'webstream.isClosedPromise': (stream) => stream.ending,
  'webstream.controllerErrorFunction': ({ feed }) => feed.fail.bind(feed),
});
defineWellKnown(WritableStream, {
  'stream.errored': (stream) => stream.state === 'errored',
  'stream.writable': (stream) => stream.state === 'writable',
  'webstream.isClosedPromise': (stream) => stream.ending,
  'webstream.controllerErrorFunction': (stream) => stream.fail.bind(stream),
});

/**
 * Transferring a stream locks it and pipes it to or from its successor: see stream-bridge.js.
 * @param {Function} Class
 * @param {(stream: any) => object} move
 */
function defineTransfer(Class, move) {
  Object.defineProperties(Class.prototype, {
    [kTransfer]: {
      /** @this {any} */
      value() {
        // Transferring a TransformStream has just locked its sides.
        if (this.locked) require('./structured-clone.js').refuse(this[kTransferObstacle]());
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

// The stream at the other end hears of any failure.
defineTransfer(ReadableStream, (stream) => {
  const [own, parcel] = binding('ports').newPair();
  stream.pipeTo(bridge().writableInto(own)).catch(ignore);
  return new Recipe(module, reviveReadable, undefined, { parcel });
});
defineTransfer(WritableStream, (stream) => {
  const [own, parcel] = binding('ports').newPair();
  bridge().readableFrom(own, false).pipeTo(stream).catch(ignore);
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
function reviveTransform(sides) {
  return new TransformStream(MADE_HERE, sides);
}

printAs(ReadableStream, ({ locked, [kInner]: { state, feed } }) =>
  ({ locked, state, supportsBYOB: feed instanceof ByteFeed }));
printAs(WritableStream, ({ locked, [kInner]: { state } }) => ({ locked, state }));
printAs(TransformStream, ({ readable, writable, [kInner]: { coupling } }) =>
  ({ readable, writable, backpressure: coupling?.hasBackpressure }));
for (const Reader of [streams.ReadableStreamDefaultReader, streams.ReadableStreamBYOBReader]) {
  printAs(Reader, ({ closed, [kInner]: { stream, requests, bringsBuffers } }) => ({
    stream: stream?.face,
    [bringsBuffers ? 'readIntoRequests' : 'readRequests']: requests.length,
    close: closed,
  }));
}
printAs(streams.WritableStreamDefaultWriter, ({ closed, ready, [kInner]: { stream } }) =>
  ({ stream: stream?.face, close: closed, ready, desiredSize: stream?.desiredSize }));
for (const Strategy of [streams.ByteLengthQueuingStrategy, streams.CountQueuingStrategy]) {
  printAs(Strategy, ({ highWaterMark }) => ({ highWaterMark }));
}
printAs(streams.ReadableStreamBYOBRequest, ({ view }) => ({ view }));
printAs(streams.ReadableStreamDefaultController, () => ({}));
printAs(streams.ReadableByteStreamController, () => ({}));
printAs(streams.WritableStreamDefaultController, ({ [kInner]: { stream } }) => ({
  stream: stream.face,
}));
printAs(streams.TransformStreamDefaultController, ({ [kInner]: { face } }) => ({ stream: face }));

module.exports = {
  ReadableStream, TransformStream, WritableStream, classes: streams, reviveReadable,
  reviveTransform, reviveWritable,
};
