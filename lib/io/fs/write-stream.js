'use strict';

const { Writable } = require('../../core/stream/classes.js');
const { codedError } = require('../../base/errors.js');
const { streamError } = require('../../core/stream/errors.js');
const { validateBoolean, validateFunction } = require('../../base/validate.js');
const { FILE, StreamFile, defineFileStream, toStreamOptions } = require('./stream-file.js');

/** @typedef {import('./stream-file.js').FileStream} FileStream */
/** @typedef {import('./stream-file.js').Callback} Callback */

const MOST_FRUITLESS_WRITES = 5;

/**
 * @this {any}
 * @param {unknown} path
 * @param {unknown} [given]
 * @returns {any}
 */
function WriteStream(path, given) {
  if (!Object.prototype.isPrototypeOf.call(WriteStream.prototype, this))
    return Reflect.construct(WriteStream, [path, given]);
  const options = toStreamOptions(given);
  options.decodeStrings = true;
  const file = new StreamFile(this, path, options, 'w');
  const { write, writev, fsync } = file.io;
  if (write || !writev) validateFunction(write, 'options.fs.write');
  if (writev) validateFunction(writev, 'options.fs.writev');
  else Object.assign(this, { _writev: null });

  const { start, encoding } = options;
  const flush = options.flush ?? false;
  validateBoolean(flush, 'options.flush');
  if (flush) validateFunction(fsync, 'options.fs.fsync');
  Object.assign(this, { flush, start, pos: start, bytesWritten: 0, [FILE]: file });
  Writable.call(this, options);
  if (encoding) this.setDefaultEncoding(encoding);
  return this;
}

defineFileStream(WriteStream, Writable, '_writableState');

/**
 * @param {Uint8Array[]} chunks
 * @param {number} count
 * @returns {Uint8Array[]} What is left of them after `count` bytes.
 */
function unwritten(chunks, count) {
  let index = 0;
  while (index < chunks.length && count >= chunks[index].length) count -= chunks[index++].length;
  const rest = chunks.slice(index);
  if (rest.length > 0) rest[0] = rest[0].subarray(count);
  return rest;
}

/**
 * Writes all of `chunks`, over several calls if the system takes only part.
 * @param {FileStream} stream
 * @param {'write' | 'writev'} method
 * @param {Uint8Array[]} chunks
 * @param {Callback} callback
 */
function writeChunks(stream, method, chunks, callback) {
  const file = stream[FILE];
  let position = stream.pos;
  let fruitless = 0;

  /** @param {unknown} [error] */
  function finish(error) {
    const closeIsWaiting = stream.destroyed;
    if (!closeIsWaiting) file.endTransfer(error);
    callback(error);
    if (closeIsWaiting) file.endTransfer(error);
  }

  /** @type {Callback} */
  function onWritten(error, count) {
    if (error?.code === 'EAGAIN') count = 0;
    else if (error) return finish(error);
    if (stream.destroyed) return finish(streamError('ERR_STREAM_DESTROYED', method));
    stream.bytesWritten += count;
    if (position !== undefined) position += count;
    chunks = unwritten(chunks, count);
    if (chunks.length === 0) return finish();
    fruitless = count > 0 ? 0 : fruitless + 1;
    if (fruitless <= MOST_FRUITLESS_WRITES) return attempt();
    return finish(codedError(Error, 'ERR_SYSTEM_ERROR', `${method} failed`));
  }

  function attempt() {
    if (method === 'writev') file.io.writev(stream.fd, chunks, position, onWritten);
    else file.io.write(stream.fd, chunks[0], 0, chunks[0].length, position, onWritten);
  }

  if (position !== undefined) stream.pos += chunks.reduce((sum, { length }) => sum + length, 0);
  file.beginTransfer();
  attempt();
}

/** @type {(this: FileStream, chunk: Uint8Array, encoding: string, callback: Callback) => void} */
WriteStream.prototype._write = function (chunk, _encoding, callback) {
  writeChunks(this, this[FILE].io.write ? 'write' : 'writev', [chunk], callback);
};

/** @type {(this: FileStream, writes: { chunk: Uint8Array }[], callback: Callback) => void} */
WriteStream.prototype._writev = function (writes, callback) {
  const chunks = writes.map(({ chunk }) => chunk);
  writeChunks(this, 'writev', chunks, callback);
};

/** @type {(this: FileStream, callback?: Callback) => void} */
WriteStream.prototype.close = function (callback) {
  if (callback && this.closed) {
    process.nextTick(callback);
    return;
  }
  if (callback) this.on('close', callback);
  if (!this.autoClose) this.on('finish', this.destroy);
  this.end();
};

WriteStream.prototype.destroySoon = Writable.prototype.end;

module.exports = { WriteStream };
