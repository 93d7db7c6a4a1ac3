'use strict';

// Operations that open, read, write and close a descriptor.

const { thread } = require('../../base/thread.js');
const { Buffer } = require('../../core/buffer/buffer.js');
const { invalidArgType, invalidArgValue, outOfRange } = require('../../base/errors.js');
const {
  validateBuffer,
  validateInt32,
  validateInteger,
  validateObject,
} = require('../../base/validate.js');
const { toDescriptor, toMode, toOpenFlags, toPath } = require('./arguments.js');
const { isUtf8 } = require('./encoding.js');
const { CALLBACK, known, throughExports } = require('./styles.js');
const { call, sequence, unchanged } = require('./task.js');

const native = binding('fs');

/** @typedef {import('./styles.js').Style} Style */
/** @typedef {import('./styles.js').Operation} Operation */
/** @template T @typedef {import('./task.js').Steps<T>} Steps */

const CURRENT_POSITION = -1;
const LAST_POSITION = 2n ** 63n - 1n;
const DEFAULT_READ_SIZE = 16384;

/** @type {Operation} */
function open(path, flags, mode) {
  path = toPath(path);
  flags = toOpenFlags(flags);
  mode = toMode(mode, 0o666);
  const convert = thread.id === 0 ? unchanged : require('./ownership.js').noteOpened;
  return call('open', (done) => native.open(path, flags, mode, done), { path, convert });
}

/** @type {Operation} */
function close(fd) {
  fd = toDescriptor(fd);
  if (thread.id !== 0) require('./ownership.js').noteClosing(fd);
  return call('close', (done) => native.close(fd, done));
}

/**
 * Does `closing` after `steps`, however they end. If both fail, neither error is lost.
 * @template T
 * @param {import('./task.js').Task} closing
 * @param {Steps<T>} steps
 * @returns {Steps<T>}
 */
function* closingAfter(closing, steps) {
  let value;
  try {
    value = yield* steps;
  } catch (error) {
    try {
      yield closing;
    } catch (closeError) {
      throw require('../../core/stream/errors.js').combineErrors(closeError, error);
    }
    throw error;
  }
  yield closing;
  return value;
}

/**
 * @param {any} position
 * @param {number} length
 * @returns {FsBinding.Position}
 */
function toReadPosition(position, length) {
  if (position === undefined || position === null) return CURRENT_POSITION;
  if (typeof position === 'number') {
    validateInteger(position, 'position', -1);
  } else if (typeof position !== 'bigint') {
    throw invalidArgType('position', ['bigint', 'integer'], position);
  } else if (position < -1n || position > LAST_POSITION - BigInt(length)) {
    throw outOfRange('position', `>= -1 && <= ${LAST_POSITION - BigInt(length)}`, position);
  }
  return position;
}

/**
 * Anything but a usable position means the current one.
 * @param {any} position
 * @returns {FsBinding.Position}
 */
function toLoosePosition(position) {
  const usable = typeof position === 'bigint' || Number.isSafeInteger(position);
  return usable && position >= 0 && position <= LAST_POSITION ? position : CURRENT_POSITION;
}

/**
 * @param {number} length
 * @param {number} room
 */
function validateLength(length, room) {
  if (length < 0) throw outOfRange('length', '>= 0', length);
  if (length > room) throw outOfRange('length', `<= ${room}`, length);
}

/**
 * Also takes (fd, buffer, options) and, when asynchronous, (fd, options).
 * @type {Operation}
 */
function read(fd, buffer, offset, length, position) {
  fd = toDescriptor(fd);
  let options;
  if (!this.sync && (offset === undefined || this.promises) && !ArrayBuffer.isView(buffer)) {
    options = buffer ?? {};
    validateObject(options, 'options');
    ({ buffer = Buffer.alloc(DEFAULT_READ_SIZE) } = options);
  }
  validateBuffer(buffer, 'buffer');
  const offsetIsLast = length === undefined && position === undefined && !this.promises;
  const offsetIsOptions = offsetIsLast || (typeof offset === 'object' && this !== CALLBACK);
  if (!options && offset !== undefined && offset !== null && offsetIsOptions) {
    options = offset;
    validateObject(options, 'options');
  }
  if (options) ({ offset, length, position } = options);

  offset ??= 0;
  validateInteger(offset, 'offset', 0);
  length = (length ?? Math.min(buffer.byteLength - offset, 2 ** 31 - 1)) | 0;
  position = toReadPosition(position, length);
  if (length === 0) return known(this, 0, buffer);
  if (buffer.byteLength === 0) {
    throw invalidArgValue('buffer', buffer, 'is empty and cannot be written');
  }
  validateLength(length, buffer.byteLength - offset);
  return call('read', (done) => native.read(fd, buffer, offset, length, position, done), {
    convert: unchanged,
    subject: buffer,
  });
}

/**
 * Also takes (fd, buffer, options) and (fd, string, position, encoding).
 * @type {Operation}
 */
function write(fd, buffer, offset, length, position) {
  fd = toDescriptor(fd);
  if (!ArrayBuffer.isView(buffer)) return writeString(fd, buffer, offset, length);
  if (this.promises && buffer.byteLength === 0) return known(this, 0, buffer);
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);

  offset ??= 0;
  validateInteger(offset, 'offset', 0);
  if (offset > buffer.byteLength) throw outOfRange('offset', `<= ${buffer.byteLength}`, offset);
  if (typeof length !== 'number') length = buffer.byteLength - offset;
  validateLength(length, buffer.byteLength - offset);
  validateInt32(length, 'length', 0);
  position = toLoosePosition(position);
  return call('write', (done) => native.write(fd, buffer, offset, length, position, done), {
    convert: unchanged,
    subject: buffer,
  });
}

/**
 * @param {number} fd
 * @param {unknown} text
 * @param {unknown} position
 * @param {any} encoding
 */
function writeString(fd, text, position, encoding) {
  if (typeof text !== 'string') {
    throw invalidArgType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView'], text);
  }
  const at = toLoosePosition(position);
  const details = { convert: unchanged, subject: text };
  if (isUtf8(encoding) || !Buffer.isEncoding(encoding)) {
    return call('write', (done) => native.writeText(fd, text, at, done), details);
  }
  if (encoding.toLowerCase() === 'hex' && text.length % 2 !== 0) {
    throw invalidArgValue('encoding', encoding, `is invalid for data of length ${text.length}`);
  }
  const bytes = Buffer.from(text, encoding);
  return call('write', (done) => native.write(fd, bytes, 0, bytes.length, at, done), details);
}

/**
 * @param {unknown} buffers
 * @returns {ArrayBufferView[]} A plain copy, which the binding can read without running a getter.
 */
function toViews(buffers) {
  const refusal = () => invalidArgType('buffers', 'ArrayBufferView[]', buffers);
  if (!Array.isArray(buffers)) throw refusal();
  return Array.from(buffers, (view) => {
    if (!ArrayBuffer.isView(view)) throw refusal();
    return view;
  });
}

/** @type {Operation} */
function readv(fd, buffers, position) {
  fd = toDescriptor(fd);
  const views = toViews(buffers);
  return call('read', (done) => native.readv(fd, views, toLoosePosition(position), done), {
    convert: unchanged,
    subject: buffers,
  });
}

/** @type {Operation} */
function writev(fd, buffers, position) {
  fd = toDescriptor(fd);
  const views = toViews(buffers);
  if (views.length === 0) return known(this, 0, buffers);
  return call('write', (done) => native.writev(fd, views, toLoosePosition(position), done), {
    convert: unchanged,
    subject: buffers,
  });
}

/** @type {Operation} */
function fsync(fd) {
  fd = toDescriptor(fd);
  return call('fsync', (done) => native.fsync(fd, done));
}

/** @type {Operation} */
function fdatasync(fd) {
  fd = toDescriptor(fd);
  return call('fdatasync', (done) => native.fdatasync(fd, done));
}

/** @param {any} length */
function toFileLength(length = 0) {
  validateInteger(length, 'len');
  return Math.max(0, length);
}

/** @type {Operation} */
function ftruncate(fd, length) {
  length = toFileLength(length);
  fd = toDescriptor(fd);
  return call('ftruncate', (done) => native.ftruncate(fd, length, done));
}

/** @type {Operation} */
function truncate(path, length) {
  length = toFileLength(length);
  return sequence(truncatePath(this, toPath(path), length));
}

/**
 * @param {Style} style
 * @param {FsBinding.Path} path
 * @param {number} length
 * @returns {Steps<void>}
 */
function* truncatePath(style, path, length) {
  const fd = yield throughExports(style, open, path, 'r+');
  function* resize() {
    yield ftruncate.call(style, fd, length);
  }
  yield* closingAfter(throughExports(style, close, fd), resize());
}

module.exports = {
  close,
  closingAfter,
  fdatasync,
  fsync,
  ftruncate,
  open,
  read,
  readv,
  truncate,
  write,
  writev,
};
