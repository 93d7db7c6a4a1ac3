'use strict';

const {
  Duplex, PassThrough, Readable, Stream, Transform, Writable, finished,
} = require('./classes.js');
const { streamPart } = require('./parts.js');

const { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } = streamPart('utils');
const { getDefaultHighWaterMark, setDefaultHighWaterMark } = streamPart('state');

/** @param {...unknown} streams The last is a callback. */
function pipeline(...streams) {
  return streamPart('pipeline').pipeline(...streams);
}

/** @param {...unknown} streams */
function compose(...streams) {
  return streamPart('compose')(...streams);
}

/** @param {object} [options] */
function duplexPair(options) {
  return require('./duplex-pair.js').DuplexSide.pair(options);
}

function promises() {
  return require('./promises.js');
}

const kPromisified = Symbol.for('nodejs.util.promisify.custom');
Object.defineProperty(pipeline, kPromisified, { enumerable: true, get: () => promises().pipeline });
Object.defineProperty(finished, kPromisified, { enumerable: true, get: () => promises().finished });
Object.defineProperty(Stream, 'promises', { configurable: true, enumerable: true, get: promises });

module.exports = Object.assign(Stream, {
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  duplexPair,
  pipeline,
  addAbortSignal: streamPart('add-abort-signal').addAbortSignal,
  finished,
  destroy: streamPart('destroy').destroyer,
  compose,
  setDefaultHighWaterMark,
  getDefaultHighWaterMark,
  Stream,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (/** @type {unknown} */ value) =>
    require('../../base/types.js').isUint8Array(value),
});
