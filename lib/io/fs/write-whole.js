'use strict';

// writeFile and appendFile. Opening, writing and closing are one trip (S38), except when the file
// is flushed, and when a promise writes an iterable or more than one chunk.

const { Buffer } = require('../../core/buffer/buffer.js');
const { ONE_TRIP_LIMIT } = require('./read-file.js');
const { invalidArgType } = require('../../base/errors.js');
const { fileError } = require('../../base/system-errors.js');
const { validateBoolean } = require('../../base/validate.js');
const {
  isDescriptor,
  toDescriptor,
  toMode,
  toOpenFlags,
  toOptions,
  toPath,
} = require('./arguments.js');
const { close, closingAfter, fsync, open, write } = require('./descriptors.js');
const { isUtf8 } = require('./encoding.js');
const { throwIfAborted } = require('./errors.js');
const { throughExports } = require('./styles.js');
const { awaited, call, promiseOf, sequence } = require('./task.js');

const native = binding('fs');

/** @typedef {import('../../core/web/abort.js').AbortSignal} AbortSignal */
/** @typedef {import('./styles.js').Style} Style */
/** @typedef {import('./task.js').Steps<void>} Writing */
/** @typedef {{ encoding?: string, flush: boolean, signal?: AbortSignal }} WriteOptions */

const LARGEST_WRITE = 2 ** 31 - 1;
const DATA_TYPES = ['string', 'Buffer', 'TypedArray', 'DataView'];

/**
 * @param {unknown} data
 * @returns {data is FsBinding.Data}
 */
function isData(data) {
  return typeof data === 'string' || ArrayBuffer.isView(data);
}

/**
 * @param {Style} style
 * @param {number} fd
 * @param {any} data
 * @param {WriteOptions} options
 * @returns {Writing}
 */
function* writeAll(style, fd, data, { encoding, signal }) {
  const bytes = ArrayBuffer.isView(data) ? data : Buffer.from(data, encoding || 'utf8');
  const chunk = style.promises ? ONE_TRIP_LIMIT : LARGEST_WRITE;
  let written = 0;
  do {
    throwIfAborted(signal);
    const length = Math.min(chunk, bytes.byteLength - written);
    written += yield throughExports(style, write, fd, bytes, written, length, null);
  } while (written < bytes.byteLength);
}

/**
 * @param {Style} style
 * @param {number} fd
 * @param {Iterable<unknown> | AsyncIterable<unknown>} pieces
 * @param {WriteOptions} options
 */
async function writePieces(style, fd, pieces, options) {
  throwIfAborted(options.signal);
  for await (const piece of pieces) {
    await promiseOf(sequence(writeAll(style, fd, piece, options)));
    throwIfAborted(options.signal);
  }
}

/**
 * @param {Style} style
 * @param {number} fd
 * @param {any} data
 * @param {WriteOptions} options
 * @returns {Writing}
 */
function* writeDescriptor(style, fd, data, options) {
  if (isData(data)) yield* writeAll(style, fd, data, options);
  else yield awaited(writePieces(style, fd, data, options));
  if (options.flush) yield throughExports(style, fsync, fd);
}

/** @param {number | FsBinding.LateFailure} outcome */
function throwIfFailed(outcome) {
  if (typeof outcome === 'object') throw fileError(outcome.errno, outcome.syscall);
}

/**
 * @param {Style} style
 * @param {FsBinding.Path} path
 * @param {number} flags
 * @param {number} mode
 * @param {any} data
 * @param {WriteOptions} options
 * @returns {Writing}
 */
function* writePath(style, path, flags, mode, data, options) {
  throwIfAborted(options.signal);
  const size = typeof data === 'string' ? data.length : data.byteLength;
  if (options.flush || !isData(data) || (style.promises && size > ONE_TRIP_LIMIT)) {
    const fd = yield throughExports(style, open, path, flags, mode);
    yield* closingAfter(
      throughExports(style, close, fd),
      writeDescriptor(style, fd, data, options),
    );
    return;
  }
  yield call('open', (done) => native.writeFile(path, flags, mode, data, done), {
    path,
    convert: throwIfFailed,
  });
  throwIfAborted(options.signal);
}

/**
 * @param {Style} style
 * @param {unknown} file
 * @param {any} data
 * @param {unknown} options
 * @param {string} defaultFlag
 */
function writeWhole(style, file, data, options, defaultFlag) {
  const { encoding, mode, flag, flush, signal } = toOptions(options);
  validateBoolean(flush ?? false, 'options.flush');
  const iterable = style.promises && (data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator]);
  if (!isData(data) && !iterable) throw invalidArgType('data', DATA_TYPES, data);
  if (typeof data === 'string' && !isUtf8(encoding)) data = Buffer.from(data, encoding);

  const settings = { encoding, flush: Boolean(flush), signal: style.sync ? undefined : signal };
  if (isDescriptor(file))
    return sequence(writeDescriptor(style, toDescriptor(file), data, settings));
  const path = toPath(file);
  const flags = toOpenFlags(flag || defaultFlag);
  return sequence(writePath(style, path, flags, toMode(mode, 0o666), data, settings));
}

/** @type {import('./styles.js').Operation} */
function writeFile(file, data, options) {
  return writeWhole(this, file, data, options, 'w');
}

/** @type {import('./styles.js').Operation} */
function appendFile(file, data, options) {
  return writeWhole(this, file, data, options, 'a');
}

module.exports = { appendFile, writeFile };
