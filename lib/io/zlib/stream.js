'use strict';

// The stream classes of node:zlib. Their underscored properties are those that packages such as
// minizlib, pngjs, ssh2 and ws rely on.

const { Buffer } = require('../../core/buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { deprecate } = require('../../base/deprecate.js');
const { invalidState } = require('../../base/errors.js');
const { inherit } = require('../../base/inherit.js');
const { defineLazy } = require('../../base/lazy.js');
const { Transform, finished } = require('../../core/stream/classes.js');
const { Codec } = require('./codec.js');
const { constants } = require('./constants.js');
const { FORMATS, numberInRange, readTuning } = require('./formats.js');

defineLazy(Codec.prototype, 'constructor', () => require('./bare-handle.js').BareHandle, false);

/** @typedef {any} Stream  readable-stream has no types */
/** @typedef {(error?: Error | null) => void} Done */

/** The rest of a write that waits for the reader. */
const kResume = Symbol('resume');

/** Empty chunks that queue behind earlier writes, and stand for the flush mode of their index. */
const FLUSH_MARKERS = Array.from({ length: constants.Z_BLOCK + 1 }, () => Buffer.alloc(0));

/**
 * @this {Stream}
 * @param {import('./formats.js').Format} format
 * @param {import('./formats.js').Options} options
 */
function ZlibBase(format, options) {
  const codec = new Codec(format, options);
  Transform.call(this, {
    ...options,
    encoding: null,
    objectMode: false,
    writableObjectMode: false,
  });
  this.bytesWritten = 0;
  this._handle = codec;
  this._writeState = codec.writeState;
  this._outBuffer = codec.space;
  this._outOffset = 0;
  this._chunkSize = codec.chunkSize;
  this._defaultFlushFlag = codec.flush;
  this._finishFlushFlag = codec.finishFlush;
  this._defaultFullFlushFlag = format.flush.full;
  this._maxOutputLength = codec.maxOutputLength;
  this._info = options.info;
  this[kResume] = null;
}

/**
 * @param {Stream} stream
 * @returns {Codec}
 */
function codecOf(stream) {
  if (!stream._handle) throw invalidState('zlib binding closed');
  return stream._handle;
}

/** @param {Stream} stream */
function release(stream) {
  stream._handle?.close();
  stream._handle = null;
}

/**
 * Feeds one chunk through the codec, pausing whenever the reader has enough.
 * @param {Stream} stream
 * @param {Uint8Array} input
 * @param {number} flush
 * @param {Done} done
 */
function pump(stream, input, flush, done) {
  if (!stream._handle) return nextTick(done);
  // The pool must not read memory that the program can unmap.
  const source = Reflect.get(input.buffer, 'resizable') || Reflect.get(input.buffer, 'growable') ?
    new Uint8Array(input) :
    input;
  codecOf(stream).step(source, flush, ({ error, broken, read, output, more }) => {
    // The write is never answered, nor any behind it: ws takes a flush's callback for success.
    if (broken) return stream.destroy(error);
    if (stream.destroyed) return done();
    stream.bytesWritten += read;
    const wanted = output.length === 0 || stream.push(output);
    if (error) stream.destroy(error);
    if (stream.destroyed) return done(error);
    if (!more) {
      // Input is left only when the compressed stream has ended.
      if (read < source.length) stream.push(null);
      return done();
    }
    const resume = () => pump(stream, read === 0 ? source : source.subarray(read), flush, done);
    if (wanted) resume();
    else stream[kResume] = resume;
  });
}

/** @param {Stream} stream */
function resumeWrite(stream) {
  const resume = stream[kResume];
  stream[kResume] = null;
  resume?.();
}

inherit(ZlibBase, Transform);
Object.defineProperty(ZlibBase.prototype, '_closed', {
  enumerable: true,
  configurable: true,
  get() {
    return !this._handle;
  },
});
Object.assign(ZlibBase.prototype, /** @type {ThisType<Stream>} */ ({
  reset() {
    codecOf(this).reset();
  },

  /**
   * @param {number | Done} [kind]
   * @param {Done} [callback]
   * @returns {void}
   */
  flush(kind, callback) {
    if (typeof kind === 'function') return ZlibBase.prototype.flush.call(this, undefined, kind);
    const max = this._handle?.format.flush.max ?? constants.Z_BLOCK;
    const mode = numberInRange(kind, 'kind', 0, max, this._defaultFullFlushFlag);
    if (!this.writableEnded) this.write(FLUSH_MARKERS[mode], '', callback);
    else if (callback && this.writableFinished) nextTick(callback);
    else if (callback) this.once('end', callback);
  },

  /** @param {Done} [callback] */
  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },

  /**
   * @param {Uint8Array} chunk
   * @param {string} encoding
   * @param {Done} done
   */
  _transform(chunk, encoding, done) {
    const marked = chunk.length === 0 ? FLUSH_MARKERS.indexOf(/** @type {Buffer} */ (chunk)) : -1;
    let flush = marked === -1 ? this._defaultFlushFlag : marked;
    if (this.writableEnded && this.writableLength === chunk.length) flush = this._finishFlushFlag;
    pump(this, chunk, flush, done);
  },

  /** @param {Done} done */
  _flush(done) {
    this._transform(Buffer.alloc(0), '', done);
  },

  /**
   * Lets 'finish' come before the last output has been read.
   * @param {Done} done
   */
  _final(done) {
    done();
  },

  /** @param {number} size */
  _read(size) {
    resumeWrite(this);
    Transform.prototype._read.call(this, size);
  },

  /**
   * @param {Error | null} error
   * @param {Done} done
   */
  _destroy(error, done) {
    release(this);
    resumeWrite(this);
    done(error);
  },

  /**
   * Converts a chunk. With no callback it does so at once, and then closes the codec.
   * @param {Uint8Array} chunk
   * @param {number} flush
   * @param {Done} [done]
   */
  _processChunk(chunk, flush, done) {
    if (typeof done === 'function') return pump(this, chunk, flush, done);
    try {
      const { buffer, read } = codecOf(this).convert(chunk, flush);
      this.bytesWritten = read;
      return buffer;
    } finally {
      release(this);
    }
  },
}));

/**
 * @this {Stream}
 * @param {number} level
 * @param {number} strategy
 * @param {Done} [callback]
 */
function params(level, strategy, callback) {
  const current = { level: this._level, strategy: this._strategy };
  const tuning = readTuning({ level, strategy }, '', current);
  if (tuning.level === current.level && tuning.strategy === current.strategy) {
    if (callback) nextTick(callback);
    return;
  }
  this.flush(constants.Z_SYNC_FLUSH, () => {
    if (this.destroyed) return;
    codecOf(this).tune(tuning);
    this._level = tuning.level;
    this._strategy = tuning.strategy;
    callback?.();
  });
}

/**
 * @param {string} name
 * @param {import('./formats.js').Format} format
 * @returns {new (options?: import('./formats.js').Options) => Stream}
 */
function defineClass(name, format) {
  const tunable = !/^Brotli|^Zstd/.test(name);
  const construct = deprecate(
    (/** @type {object} */ options) => Reflect.construct(Class, [options]),
    `Instantiating ${name} without the 'new' keyword has been deprecated.`,
    'DEP0184',
  );

  /**
   * @this {Stream}
   * @param {import('./formats.js').Options} options
   * @returns {Stream}
   */
  function Class(options) {
    if (!(this instanceof Class)) return construct(options);
    ZlibBase.call(this, format, options || {});
    if (!tunable) return this;
    const { level, strategy } = readTuning(options || {}, 'options.');
    return Object.assign(this, { _level: level, _strategy: strategy });
  }

  inherit(Class, ZlibBase);
  if (tunable) Class.prototype.params = params;
  return /** @type {any} */ (Object.defineProperty(Class, 'name', { value: name }));
}

module.exports = Object.fromEntries(
  Object.entries(FORMATS).map(([name, format]) => [name, defineClass(name, format)]));
