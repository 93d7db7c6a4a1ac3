'use strict';

// Node streams over web streams. Results reach the Node stream from a tick, so that a listener
// that throws is an uncaught exception and not a rejection.

const { Buffer } = require('../buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { validateBoolean, validateObject } = require('../../base/validate.js');
const { ReadableStream, WritableStream } = require('../web/streams.js');
const { Duplex, Readable, Writable } = require('./classes.js');
const { streamError } = require('./errors.js');
const { streamPart } = require('./parts.js');

const { destroyer } = streamPart('destroy');

/** @typedef {(error?: unknown) => void} Done */

/**
 * @typedef {object} Options
 * @property {boolean} [allowHalfOpen]
 * @property {boolean} [decodeStrings]
 * @property {string} [encoding]
 * @property {number} [highWaterMark]
 * @property {boolean} [objectMode]
 * @property {unknown} [signal]
 */

/**
 * A web stream's reader or writer, as one half of a Node stream.
 * @typedef {object} Half
 * @property {object} methods Options for the Node stream's constructor.
 * @property {(stream: any) => void} attach
 * @property {(error: unknown) => Promise<void> | undefined} release
 */

/**
 * @param {any} source
 * @returns {Half}
 */
function readingHalf(source) {
  const reader = source.getReader();
  let open = true;
  let isDrained = false;
  return {
    methods: {
      /** @this {any} */
      read() {
        if (isDrained) {
          this.push(null);
          return;
        }
        reader.read().then(
          (/** @type {any} */ { done, value }) => this.push(done ? null : value),
          (/** @type {unknown} */ error) => destroyer(this, error));
      },
    },
    attach(stream) {
      reader.closed.then(() => {
        open = false;
        isDrained = true;
      }, (/** @type {unknown} */ error) => {
        open = false;
        destroyer(stream, error);
      });
    },
    release: (error) => (open ? reader.cancel(error) : undefined),
  };
}

/**
 * @param {any} sink
 * @returns {Half}
 */
function writingHalf(sink) {
  const writer = sink.getWriter();
  let open = true;
  /** @type {Promise<void> | undefined} */
  let closing;
  /** @returns {Promise<void>} */
  const close = () => (closing ??= writer.close());

  /**
   * @param {unknown[]} chunks
   * @param {Done} done
   */
  function send(chunks, done) {
    const written = chunks.length === 1
      ? writer.write(chunks[0])
      : Promise.all(chunks.map((chunk) => writer.write(chunk)));
    written.then(() => nextTick(done), (/** @type {unknown} */ error) => nextTick(done, error));
  }

  return {
    methods: {
      write(/** @type {unknown} */ chunk, /** @type {string} */ _, /** @type {Done} */ done) {
        send([chunk], done);
      },
      writev(/** @type {{ chunk: unknown }[]} */ writes, /** @type {Done} */ done) {
        send(writes.map(({ chunk }) => chunk), done);
      },
      final(/** @type {Done} */ done) {
        if (!open) return done();
        return close().then(
          () => nextTick(done), (/** @type {unknown} */ error) => nextTick(done, error));
      },
    },
    attach(stream) {
      writer.closed.then(() => {
        open = false;
        if (!stream.writableEnded) destroyer(stream, streamError('ERR_STREAM_PREMATURE_CLOSE'));
      }, (/** @type {unknown} */ error) => {
        open = false;
        destroyer(stream, error);
      });
    },
    release(error) {
      if (!open) return undefined;
      return error ? writer.abort(error) : close();
    },
  };
}

/** @param {Options} options */
function checkedOptions(options) {
  validateObject(options, 'options');
  const { encoding, highWaterMark, signal } = options;
  const { allowHalfOpen = false, decodeStrings = true, objectMode = false } = options;
  validateBoolean(objectMode, 'options.objectMode');
  validateBoolean(decodeStrings, 'options.decodeStrings');
  if (encoding !== undefined && !Buffer.isEncoding(encoding)) {
    throw invalidArgValue('options.encoding', encoding);
  }
  return { allowHalfOpen, decodeStrings, encoding, highWaterMark, objectMode, signal };
}

/**
 * @param {new (options: object) => object} Class
 * @param {Options} options
 * @param {Half[]} halves
 */
function assemble(Class, options, halves) {
  const stream = new Class(Object.assign(options, ...halves.map((half) => half.methods), {
    destroy(/** @type {unknown} */ error, /** @type {Done} */ done) {
      const releases = halves.map((half) => half.release(error)).filter(Boolean);
      if (releases.length === 0) return done(error);
      return Promise.all(releases).then(
        () => nextTick(done, error), (failure) => nextTick(done, failure));
    },
  }));
  for (const half of halves) half.attach(stream);
  return stream;
}

/**
 * @param {unknown} value
 * @param {Function} Class
 * @param {string} name
 */
function checkInstance(value, Class, name) {
  if (!(value instanceof Class)) throw invalidArgType(name, Class.name, value);
}

/**
 * @param {unknown} source
 * @param {Options} [options]
 */
function readable(source, options = {}) {
  checkInstance(source, ReadableStream, 'readableStream');
  return assemble(Readable, checkedOptions(options), [readingHalf(source)]);
}

/**
 * @param {unknown} sink
 * @param {Options} [options]
 */
function writable(sink, options = {}) {
  checkInstance(sink, WritableStream, 'writableStream');
  return assemble(Writable, checkedOptions(options), [writingHalf(sink)]);
}

/**
 * @param {any} pair
 * @param {Options} [options]
 */
function duplex(pair = {}, options = {}) {
  validateObject(pair, 'pair');
  checkInstance(pair.readable, ReadableStream, 'pair.readable');
  checkInstance(pair.writable, WritableStream, 'pair.writable');
  const checked = checkedOptions(options);
  return assemble(Duplex, checked, [writingHalf(pair.writable), readingHalf(pair.readable)]);
}

module.exports = { duplex, readable, writable };
