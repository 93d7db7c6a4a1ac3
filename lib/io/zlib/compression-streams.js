'use strict';

const { codedError, invalidArgType } = require('../../base/errors.js');
const { exposeInterface, printAs } = require('../../core/web/interfaces.js');
const { ReadableStream, WritableStream } = require('../../core/web/streams.js');

/** The node:zlib classes that compress and decompress each format. */
const CODECS = new Map([
  ['brotli', ['BrotliCompress', 'BrotliDecompress']],
  ['deflate', ['Deflate', 'Inflate']],
  ['deflate-raw', ['DeflateRaw', 'InflateRaw']],
  ['gzip', ['Gzip', 'Gunzip']],
]);

/** @param {any} chunk */
function toBytes(chunk) {
  if (chunk === null) {
    throw codedError(TypeError, 'ERR_STREAM_NULL_VALUES', 'May not write null values to stream');
  }
  if (chunk instanceof ArrayBuffer) return new Uint8Array(chunk);
  const isUnsharedView = ArrayBuffer.isView(chunk) && chunk.buffer instanceof ArrayBuffer;
  if (typeof chunk === 'string' || isUnsharedView) return chunk;
  throw invalidArgType('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
}

/**
 * The standard reports corrupt input as a TypeError.
 * @param {any} error
 */
function rethrowForWeb(error) {
  if (error?.errno === undefined) throw error;
  throw Object.assign(new TypeError(error.message, { cause: error }), { code: error.code });
}

/**
 * Only its last flush tells whether the input was cut short, and that comes after 'finish'.
 * @param {any} decompressor
 */
function whenChecked(decompressor) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const { _flush: flush } = decompressor;
  decompressor._flush = (/** @type {(error?: unknown) => void} */ done) => {
    flush.call(decompressor, (/** @type {unknown} */ error) => {
      done(error);
      if (!error) resolve(undefined);
    });
  };
  decompressor.on('error', reject).on('close', resolve);
  promise.catch(() => {});
  return promise;
}

/**
 * @param {string} owner The class being constructed.
 * @param {unknown} format
 * @param {0 | 1} direction An index into an entry of CODECS.
 */
function openCodec(owner, format, direction) {
  const codec = CODECS.get(`${format}`)?.[direction];
  if (codec === undefined) {
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `Failed to construct '${owner}': ` +
      `1st argument '${format}' is not a valid enum value of type CompressionFormat.`);
  }
  const Codec = Reflect.get(require('./index.js'), codec);
  const stream = new Codec({ rejectGarbageAfterEnd: true });
  const pair = require('../../core/stream/to-web.js').duplex(stream);
  const checked = direction === 1 ? whenChecked(stream) : undefined;
  const reader = pair.readable.getReader();
  const writer = pair.writable.getWriter();

  const readable = new ReadableStream({
    async pull(/** @type {any} */ controller) {
      const { done, value } = await reader.read().catch(rethrowForWeb);
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (/** @type {unknown} */ reason) => reader.cancel(reason),
  }, { highWaterMark: 0 });
  const writable = new WritableStream({
    async write(/** @type {unknown} */ chunk) {
      try {
        await writer.write(toBytes(chunk));
      } catch (error) {
        stream.destroy(error);
        rethrowForWeb(error);
      }
    },
    close: () => Promise.all([writer.close(), checked]).catch(rethrowForWeb),
    abort: (/** @type {unknown} */ reason) => writer.abort(reason),
  });
  return { readable, writable };
}

class CompressionStream {
  #pair;

  /** @param {string} format */
  constructor(format) {
    this.#pair = openCodec('CompressionStream', format, 0);
  }

  get readable() { return this.#pair.readable; }
  get writable() { return this.#pair.writable; }
}

class DecompressionStream {
  #pair;

  /** @param {string} format */
  constructor(format) {
    this.#pair = openCodec('DecompressionStream', format, 1);
  }

  get readable() { return this.#pair.readable; }
  get writable() { return this.#pair.writable; }
}

for (const Class of [CompressionStream, DecompressionStream]) {
  exposeInterface(Class);
  printAs(Class, ({ readable, writable }) => ({ readable, writable }));
}

module.exports = { CompressionStream, DecompressionStream };
