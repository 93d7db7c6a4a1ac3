'use strict';

// The file behind a ReadStream or a WriteStream: which functions reach it, and how it is opened
// and closed. The stream's own public fields (fd, path, flags, mode) stay the truth, because
// subclasses such as graceful-fs's read and assign them.

const fs = require('./index.js');
const { invalidArgType, invalidThis } = require('../../base/errors.js');
const { inherit } = require('../../base/inherit.js');
const { validateFunction, validateInteger } = require('../../base/validate.js');
const { toDescriptor, toOptions, toPath } = require('./arguments.js');
const { notImplemented } = require('./errors.js');

/** @typedef {(error?: any, ...values: any[]) => void} Callback */
/** @typedef {Record<string | symbol, any>} FileStream */

const FILE = Symbol('file');

/**
 * A FileHandle behind the callback functions that a stream calls.
 * @param {import('./file-handle.js').FileHandle} handle
 */
function callbacksFor(handle) {
  const release = handle[require('./file-handle.js').HOLD]();
  /** @type {(method: 'read' | 'write' | 'writev' | 'sync') => Function} */
  const forward =
    (method) =>
    (/** @type {number} */ _fd, /** @type {any[]} */ ...args) => {
      const callback = args.pop();
      handle[method](...args).then(
        (result) => callback(null, result?.bytesRead ?? result?.bytesWritten, args[0]),
        (error) => callback(error, 0, args[0]),
      );
    };
  return {
    read: forward('read'),
    write: forward('write'),
    writev: forward('writev'),
    fsync: forward('sync'),
    /** @type {(fd: number, callback: Callback) => void} */
    close(_fd, callback) {
      release();
      handle.close().then(() => callback(), callback);
    },
  };
}

class StreamFile {
  #stream;
  #busy = false;
  /** @type {Callback | undefined} */
  #afterTransfer;
  /** @type {Record<string, any>} node:fs, or what stands in for it. */
  io;

  /**
   * @param {FileStream} stream
   * @param {unknown} path
   * @param {Record<string, any>} options
   * @param {string} defaultFlags
   */
  constructor(stream, path, options, defaultFlags) {
    const { fd, flags = defaultFlags, mode = 0o666 } = options;
    this.#stream = stream;
    this.io = options.fs || fs;
    if (fd === undefined || fd === null) {
      validateFunction(this.io.open, 'options.fs.open');
      Object.assign(stream, { fd: null, path: toPath(path), flags, mode });
    } else if (typeof fd === 'number') {
      stream.fd = toDescriptor(fd);
    } else if (fd instanceof require('./file-handle.js').FileHandle) {
      if (options.fs) throw notImplemented('FileHandle with fs');
      stream.fd = toDescriptor(fd.fd);
      this.io = callbacksFor(fd);
      fd.on('close', () => stream.close());
    } else {
      throw invalidArgType('options.fd', ['number', 'FileHandle'], fd);
    }
    if (options.autoDestroy) validateFunction(this.io.close, 'options.fs.close');
    if (options.start !== undefined) validateInteger(options.start, 'start', 0);
  }

  /** @param {Callback} callback */
  open(callback) {
    const stream = this.#stream;
    if (typeof stream.fd === 'number') {
      callback();
    } else if (typeof stream.open === 'function') {
      this.#openBySubclass(callback);
    } else {
      /** @type {Callback} */
      const opened = (error, fd) => {
        if (error) return callback(error);
        stream.fd = fd;
        callback();
        stream.emit('open', fd);
        return stream.emit('ready');
      };
      this.io.open(stream.path, stream.flags, stream.mode, opened);
    }
  }

  /**
   * An open() of the old kind says that it is done only by emitting 'open' or 'error'.
   * @param {Callback} callback
   */
  #openBySubclass(callback) {
    const stream = this.#stream;
    const { emit } = stream;
    stream.emit = (/** @type {string} */ event, /** @type {unknown[]} */ ...args) => {
      if (event === 'open' || event === 'error') {
        stream.emit = emit;
        callback(event === 'error' ? args[0] : undefined);
        // The stream emits the error itself, once it is destroyed.
        if (event === 'error') return true;
      }
      return emit.call(stream, event, ...args);
    };
    stream.open();
  }

  /** A read or a write is about to use the descriptor. */
  beginTransfer() {
    this.#busy = true;
  }

  /**
   * Lets a close that had to wait go ahead.
   * @param {unknown} error
   */
  endTransfer(error) {
    this.#busy = false;
    const next = this.#afterTransfer;
    this.#afterTransfer = undefined;
    next?.(error);
  }

  /**
   * @param {unknown} cause Why the stream is being destroyed, if for an error.
   * @param {Callback} callback
   */
  close(cause, callback) {
    const stream = this.#stream;
    if (this.#busy) {
      this.#afterTransfer = (error) => this.close(cause || error, callback);
      return;
    }
    if (typeof stream.fd !== 'number') {
      callback(cause);
      return;
    }
    /** @type {Callback} */
    const closeNow = (flushError) => {
      this.io.close(stream.fd, (/** @type {unknown} */ error) =>
        callback(error || flushError || cause),
      );
      stream.fd = null;
    };
    if (stream.flush === true) this.io.fsync(stream.fd, closeNow);
    else closeNow();
  }
}

/**
 * A copy, with inherited options too, for the stream base class.
 * @param {unknown} options
 */
function toStreamOptions(options) {
  const given = toOptions(options);
  /** @type {Record<string, any>} */
  const copy = {};
  for (const key in given) copy[key] = given[key];
  copy.autoDestroy = copy.autoClose === undefined ? true : copy.autoClose;
  return copy;
}

/**
 * Makes `Stream` a subclass of `Base` with the members that both kinds of file stream have.
 * @param {(...args: any[]) => unknown} Stream
 * @param {Function} Base
 * @param {'_readableState' | '_writableState'} state
 */
function defineFileStream(Stream, Base, state) {
  inherit(Stream, Base);
  /** @param {FileStream} stream */
  const stateOf = (stream) => {
    if (!stream[FILE]) throw invalidThis(Stream.name);
    return stream[state];
  };
  Object.defineProperties(Stream.prototype, {
    autoClose: {
      get() {
        return stateOf(this).autoDestroy;
      },
      set(value) {
        stateOf(this).autoDestroy = value;
      },
    },
    pending: {
      get() {
        return this.fd === null;
      },
      configurable: true,
    },
  });
  /** @type {(this: FileStream, callback: Callback) => void} */
  Stream.prototype._construct = function (callback) {
    this[FILE].open(callback);
  };
  /** @type {(this: FileStream, error: unknown, callback: Callback) => void} */
  Stream.prototype._destroy = function (error, callback) {
    this[FILE].close(error, callback);
  };
}

module.exports = { FILE, StreamFile, defineFileStream, toStreamOptions };
