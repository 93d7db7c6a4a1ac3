'use strict';

// readFile in full. The trips are Node's (S38): one for a small file, or else one to open, one for
// each chunk and one to close.

const { Buffer } = require('../../core/buffer/buffer.js');
const { ONE_TRIP_LIMIT } = require('./read-file.js');
const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { fileError } = require('../../base/system-errors.js');
const { validateBuffer, validateFunction } = require('../../base/validate.js');
const { isDescriptor, toOpenFlags, toOptions, toPath } = require('./arguments.js');
const { close, closingAfter, open, read } = require('./descriptors.js');
const { isUtf8 } = require('./encoding.js');
const { fileTooLarge, throwIfAborted } = require('./errors.js');
const { fstat } = require('./metadata.js');
const { CALLBACK, known, reportTo } = require('./styles.js');
const { call, sequence, unchanged } = require('./task.js');

const native = binding('fs');

/** @typedef {import('../../core/web/abort.js').AbortSignal} AbortSignal */
/** @typedef {import('./styles.js').Style} Style */
/** @template T @typedef {import('./task.js').Steps<T>} Steps */
/** @typedef {Steps<string | Uint8Array>} Reading */

/**
 * @typedef {object} ReadOptions
 * @property {string} [encoding]
 * @property {AbortSignal} [signal]
 * @property {ArrayBufferView | ((size: number) => ArrayBufferView)} [buffer] Where to read into.
 */

const LARGEST_FILE = 2 ** 31 - 1;
/** EFBIG: what the binding gives when a pipe or a device goes on past that. */
const ENDLESS = -27;
const UNKNOWN_SIZE = 0;
const UNKNOWN_SIZE_CHUNK = 64 * 1024;

/**
 * @param {any} bytes A Buffer.
 * @param {ReadOptions} options
 * @returns {string | Uint8Array}
 */
function decode(bytes, { encoding }) {
  return encoding ? bytes.toString(encoding) : bytes;
}

/**
 * Reads until `target` is full or the file ends.
 * @param {Style} style
 * @param {number} fd
 * @param {Uint8Array} target
 * @param {AbortSignal} [signal]
 * @returns {Steps<Uint8Array>} The part that was filled.
 */
function* fill(style, fd, target, signal) {
  const chunk = style.sync ? LARGEST_FILE : ONE_TRIP_LIMIT;
  let filled = 0;
  while (filled < target.length) {
    throwIfAborted(signal);
    const count = yield read.call(
      style,
      fd,
      target,
      filled,
      Math.min(chunk, target.length - filled),
    );
    if (count === 0) return target.subarray(0, filled);
    filled += count;
  }
  return target;
}

/**
 * @param {Style} style
 * @param {number} fd
 * @param {AbortSignal} [signal]
 * @returns {Steps<Uint8Array>}
 */
function* readToEnd(style, fd, signal) {
  const chunks = [];
  for (let total = 0; total <= LARGEST_FILE; total += UNKNOWN_SIZE_CHUNK) {
    const chunk = yield* fill(style, fd, Buffer.allocUnsafeSlow(UNKNOWN_SIZE_CHUNK), signal);
    chunks.push(chunk);
    if (chunk.length < UNKNOWN_SIZE_CHUNK) return Buffer.concat(chunks);
  }
  throw fileTooLarge(chunks.length * UNKNOWN_SIZE_CHUNK);
}

/**
 * @param {Style} style
 * @param {number} fd
 * @param {number} size
 * @param {ReadOptions} options
 * @returns {Steps<Uint8Array>}
 */
function* readIntoOwnBuffer(style, fd, size, { buffer, signal }) {
  const name = typeof buffer === 'function' ? 'options.buffer()' : 'options.buffer';
  const view = /** @type {ArrayBufferView} */ (
    typeof buffer === 'function' ? buffer(size) : buffer
  );
  validateBuffer(view, name);
  /** @param {string} reason */
  const tooSmall = (reason) => invalidArgValue(`${name}.byteLength`, view.byteLength, reason);
  if (size > view.byteLength) throw tooSmall(`is smaller than the file size of ${size} bytes`);

  const target = Buffer.from(view.buffer, view.byteOffset, size || view.byteLength);
  const bytes = yield* fill(style, fd, target, signal);
  const mayGoOn = size === UNKNOWN_SIZE && bytes.length === target.length;
  if (mayGoOn && (yield read.call(style, fd, new Uint8Array(1), 0, 1)) > 0) {
    throw tooSmall('is too small to contain the entire file');
  }
  return bytes;
}

/**
 * @param {Style} style
 * @param {number} fd
 * @param {number} size
 * @param {ReadOptions} options
 * @returns {Reading}
 */
function* readMeasured(style, fd, size, options) {
  const { buffer, signal } = options;
  throwIfAborted(signal);
  if (size > LARGEST_FILE) throw fileTooLarge(size);
  let reading;
  if (buffer !== undefined) reading = readIntoOwnBuffer(style, fd, size, options);
  else if (size === UNKNOWN_SIZE) reading = readToEnd(style, fd, signal);
  else reading = fill(style, fd, Buffer.allocUnsafeSlow(size), signal);
  return decode(yield* reading, options);
}

/**
 * @param {Style} style
 * @param {number} fd
 * @param {ReadOptions} options
 * @returns {Reading}
 */
function* readDescriptor(style, fd, options) {
  yield known(style, undefined);
  throwIfAborted(options.signal);
  const stats = yield fstat.call(style, fd);
  return yield* readMeasured(style, fd, stats.isFile() ? stats.size : UNKNOWN_SIZE, options);
}

/**
 * Takes over from the binding's readFile, wherever it stopped.
 * @param {Style} style
 * @param {FsBinding.Contents | number} outcome
 * @param {FsBinding.Path} path
 * @param {ReadOptions} options
 * @returns {Reading}
 */
function* afterFirstTrip(style, outcome, path, options) {
  if (typeof outcome === 'number') throw fileError(outcome, 'open', path);
  if (typeof outcome === 'object' && 'fd' in outcome) {
    const { fd, size } = outcome;
    return yield* closingAfter(close.call(style, fd), readMeasured(style, fd, size, options));
  }
  throwIfAborted(options.signal);
  if (typeof outcome === 'string') return outcome;
  if (outcome instanceof ArrayBuffer) return decode(Buffer.from(outcome), options);
  if (outcome.errno === ENDLESS) throw fileTooLarge(LARGEST_FILE + 1);
  throw fileError(outcome.errno, outcome.syscall, style.sync ? undefined : path);
}

/**
 * @param {Style} style
 * @param {FsBinding.Path} path
 * @param {number} flags
 * @param {ReadOptions} options
 * @returns {Reading}
 */
function* readPath(style, path, flags, options) {
  throwIfAborted(options.signal);
  if (options.buffer !== undefined) {
    const fd = yield open.call(style, path, flags);
    return yield* closingAfter(close.call(style, fd), readDescriptor(style, fd, options));
  }
  const asText = Boolean(options.encoding) && isUtf8(options.encoding);
  const limit = style.sync ? LARGEST_FILE : ONE_TRIP_LIMIT;
  const outcome = yield call('open', (done) => native.readFile(path, flags, asText, limit, done), {
    path,
    convert: unchanged,
  });
  return yield* afterFirstTrip(style, outcome, path, options);
}

/** @type {import('./styles.js').Operation} */
function readFile(file, options) {
  const { encoding, flag, signal, buffer } = toOptions(options);
  if (buffer !== undefined && typeof buffer !== 'function' && !ArrayBuffer.isView(buffer)) {
    const expected = ['function', 'Buffer', 'TypedArray', 'DataView'];
    throw invalidArgType('options.buffer', expected, buffer);
  }
  const settings = { encoding, buffer, signal: this.sync ? undefined : signal };
  if (isDescriptor(file)) return sequence(readDescriptor(this, file, settings));
  return sequence(
    readPath(this, toPath(file), toOpenFlags(this.promises ? flag || 'r' : flag), settings),
  );
}

/** @param {Parameters<typeof afterFirstTrip>} args */
function finishReading(...args) {
  return sequence(afterFirstTrip(...args));
}

/**
 * @param {unknown} file
 * @param {unknown} options
 * @param {any} callback
 */
function readWithCallback(file, options, callback) {
  validateFunction(callback, 'cb');
  readFile.call(CALLBACK, file, options).start(reportTo(callback));
}

module.exports = { finishReading, readFile, readWithCallback };
