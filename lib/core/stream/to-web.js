'use strict';

// Web streams over Node streams.

const { Buffer } = require('../buffer/index.js');
const { AbortError, invalidArgType } = require('../../base/errors.js');
const { validateObject, validateOneOf } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');
const { ReadableStream, WritableStream } = require('../web/streams.js');
const { finished } = require('./classes.js');
const { streamPart } = require('./parts.js');

const { destroyer } = streamPart('destroy');
const { isDestroyed, isReadable, isWritable } = streamPart('utils');

/**
 * Calls `settle` when `stream` is done with, passing what a web stream should fail with.
 * @param {any} stream
 * @param {{ readable?: boolean, writable?: boolean }} sides
 * @param {(error: unknown) => void} settle
 */
function whenFinished(stream, sides, settle) {
  const stop = finished(stream, sides, (/** @type {any} */ error) => {
    stop();
    // The web stream reports errors from here on.
    stream.on('error', () => {});
    const cutShort = error?.code === 'ERR_STREAM_PREMATURE_CLOSE';
    settle(cutShort ? new AbortError(undefined, { cause: error }) : error);
  });
}

/**
 * @param {boolean} objectMode
 * @param {number} highWaterMark
 */
function strategyFor(objectMode, highWaterMark) {
  if (objectMode) return { highWaterMark };
  const size = (/** @type {any} */ chunk) => chunk?.byteLength ?? chunk?.length ?? 1;
  return { highWaterMark, size };
}

/**
 * @param {any} stream
 * @param {{ strategy?: object, type?: 'bytes' }} [options]
 */
function readable(stream, options = {}) {
  if (typeof stream?._readableState !== 'object') {
    throw invalidArgType('streamReadable', 'stream.Readable', stream);
  }
  validateObject(options, 'options');
  const { type } = options;
  validateOneOf(type, 'options.type', ['bytes', undefined]);
  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = stream;
  const strategy = type === 'bytes'
    ? { highWaterMark }
    : options.strategy ?? strategyFor(objectMode, highWaterMark);
  let cancelled = false;

  return new ReadableStream({
    type,
    start(/** @type {any} */ controller) {
      if (isDestroyed(stream) || !isReadable(stream)) {
        if (stream.errored) controller.error(stream.errored);
        else controller.close();
        return;
      }
      stream.pause();
      whenFinished(stream, { writable: false }, (error) => {
        if (cancelled) return;
        if (error) {
          controller.error(error);
          return;
        }
        controller.close();
        controller.byobRequest?.respond(0);
      });
      stream.on('data', (/** @type {unknown} */ chunk) => {
        if (cancelled) return;
        // A copy: a Buffer may share its memory with others, and a byte stream detaches it.
        controller.enqueue(Buffer.isBuffer(chunk) && !objectMode ? new Uint8Array(chunk) : chunk);
        if (controller.desiredSize <= 0) stream.pause();
      });
    },
    pull() {
      stream.resume();
    },
    cancel(/** @type {unknown} */ reason) {
      cancelled = true;
      destroyer(stream, reason);
    },
  }, strategy);
}

/** @param {any} stream */
function writable(stream) {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') {
    throw invalidArgType('streamWritable', 'stream.Writable', stream);
  }
  if (isDestroyed(stream) || !isWritable(stream)) {
    const closed = new WritableStream();
    closed.close();
    return closed;
  }
  /** @type {PromiseWithResolvers<void> | undefined} */
  let draining;
  /** @type {PromiseWithResolvers<void> | undefined} */
  let closing;

  return new WritableStream({
    start(/** @type {any} */ controller) {
      stream.on('drain', () => draining?.resolve());
      whenFinished(stream, { readable: false }, (error) => {
        if (!error && closing !== undefined) {
          closing.resolve();
          return;
        }
        const failure = error ?? new AbortError();
        draining?.reject(failure);
        closing?.reject(failure);
        controller.error(failure);
      });
    },
    write(/** @type {unknown} */ chunk) {
      const raw = !stream.writableObjectMode && chunk instanceof ArrayBuffer;
      if (stream.write(raw ? new Uint8Array(chunk) : chunk)) return undefined;
      draining = Promise.withResolvers();
      return draining.promise;
    },
    close() {
      if (stream.writableEnded) return undefined;
      closing = Promise.withResolvers();
      stream.end();
      return closing.promise;
    },
    abort(/** @type {unknown} */ reason) {
      destroyer(stream, reason);
    },
  }, strategyFor(stream.writableObjectMode, stream.writableHighWaterMark));
}

/**
 * @param {any} stream
 * @param {{ readableType?: 'bytes', type?: 'bytes' }} [options]
 */
function duplex(stream, options = {}) {
  if (typeof stream?._readableState !== 'object' || typeof stream._writableState !== 'object') {
    throw invalidArgType('duplex', 'stream.Duplex', stream);
  }
  validateObject(options, 'options');
  if (options.readableType === undefined && options.type !== undefined) {
    warnOnce(
      "Passing 'options.type' to Duplex.toWeb() is deprecated. " +
      "To specify the ReadableStream type, use 'options.readableType'.",
      'DeprecationWarning', 'DEP0201');
  }
  const type = options.readableType ?? options.type;
  return { writable: writable(stream), readable: readable(stream, { type }) };
}

module.exports = { duplex, readable, writable };
