'use strict';

const { Buffer } = require('../../core/buffer/index.js');
const { Readable, finished } = require('../../core/stream/classes.js');
const { outOfRange } = require('../../base/errors.js');
const { streamPart } = require('../../core/stream/parts.js');
const { validateFunction, validateInteger } = require('../../base/validate.js');
const { FILE, StreamFile, defineFileStream, toStreamOptions } = require('./stream-file.js');

const { errorOrDestroy } = streamPart('destroy');

/** @typedef {import('./stream-file.js').FileStream} FileStream */

/**
 * @this {any}
 * @param {unknown} path
 * @param {unknown} [given]
 * @returns {any}
 */
function ReadStream(path, given) {
  if (!Object.prototype.isPrototypeOf.call(ReadStream.prototype, this))
    return Reflect.construct(ReadStream, [path, given]);
  const options = toStreamOptions(given);
  options.highWaterMark ??= 64 * 1024;
  const file = new StreamFile(this, path, options, 'r');
  validateFunction(file.io.read, 'options.fs.read');

  const { start, end = Infinity } = options;
  if (end !== Infinity) validateInteger(end, 'end', 0);
  if (start > end) throw outOfRange('start', `<= "end" (here: ${end})`, start);
  Object.assign(this, { start, end, pos: start, bytesRead: 0, [FILE]: file });
  Readable.call(this, options);
  return this;
}

defineFileStream(ReadStream, Readable, '_readableState');

/** @type {(this: FileStream, size: number) => void} */
ReadStream.prototype._read = function (size) {
  const wanted = Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead));
  if (wanted <= 0) {
    this.push(null);
    return;
  }
  const file = this[FILE];
  const buffer = Buffer.allocUnsafeSlow(wanted);
  /** @type {(error: unknown, count: number) => void} */
  const onRead = (error, count) => {
    file.endTransfer(error);
    if (this.destroyed) return;
    if (error) {
      errorOrDestroy(this, error);
    } else if (count > 0) {
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      this.push(count === wanted ? buffer : shrink(buffer, count));
    } else {
      this.push(null);
    }
  };
  file.beginTransfer();
  file.io.read(this.fd, buffer, 0, wanted, this.pos, onRead);
};

/** @type {(this: FileStream, callback?: unknown) => void} */
ReadStream.prototype.close = function (callback) {
  if (typeof callback === 'function') finished(this, callback);
  this.destroy();
};

/**
 * A copy, so that a short chunk does not keep the whole buffer alive.
 * @param {Uint8Array} buffer
 * @param {number} length
 */
function shrink(buffer, length) {
  const copy = Buffer.allocUnsafeSlow(length);
  copy.set(buffer.subarray(0, length));
  return copy;
}

module.exports = { ReadStream };
