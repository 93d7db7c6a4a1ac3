'use strict';

// FileHandle: a descriptor with promise methods. It closes only after its last user is done, so a
// call in flight can never reach a descriptor that has been given out again.

const { thread } = require('../../base/thread.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { Recipe, kTransfer, kTransferObstacle } = require('../../core/web/clone-keys.js');
const { onDescriptors, onPaths } = require('./operations.js');
const { PROMISES, promiseForm, withAwaitingCallers } = require('./styles.js');
const { promiseOf } = require('./task.js');

/** @typedef {import('./styles.js').Operation} Operation */

const { close, fchmod, fchown, fdatasync, fstat, fsync, ftruncate, futimes } = onDescriptors;
const { read, readv, write, writev } = onDescriptors;
const closeDescriptor = promiseForm(close);

/** Keeps the descriptor open until the returned function is called. */
const HOLD = Symbol('hold');
/** Whether close() has been called. */
const CLOSING = Symbol('closing');
/** @type {WeakSet<FileHandle>} Those that have given out a web stream, which each does once. */
const streamed = new WeakSet();

class FileHandle extends EventEmitter {
  #fd;
  #users = 0;
  #wasTransferred = false;
  /** @type {Promise<void> | undefined} */
  #closed;
  /** @type {(() => void) | undefined} */
  #onIdle;

  /** @param {number} fd */
  constructor(fd) {
    super();
    this.#fd = fd;
    if (thread.id !== 0) require('./ownership.js').noteHandleMade(fd);
  }

  get fd() {
    return this.#fd;
  }

  // Bound, so that it can be passed on as a callback.
  close = () => {
    if (this.#fd === -1) return Promise.resolve();
    if (this.#closed) return this.#closed;
    this.#closed = new Promise((resolve) => {
      this.#onIdle = () => {
        const fd = this.#fd;
        this.#fd = -1;
        this.#onIdle = undefined;
        resolve(closeDescriptor(fd));
      };
    });
    if (this.#users === 0) this.#onIdle?.();
    this.emit('close');
    return this.#closed;
  };

  async [Symbol.asyncDispose]() {
    await this.close();
  }

  [kTransferObstacle]() {
    const isBusy = this.#users > 0 || this.#closed !== undefined || this.#fd === -1 ||
      streamed.has(this);
    return isBusy ? 'Cannot transfer FileHandle while in use' : undefined;
  }

  [kTransfer]() {
    if (thread.id !== 0) require('./ownership.js').noteHandleSent(this.#fd);
    const parcel = binding('ownedFiles').pack(this.#fd);
    this.#fd = -1;
    this.#wasTransferred = true;
    return new Recipe(module, reviveFileHandle, undefined, { parcel });
  }

  get [CLOSING]() {
    return this.#closed !== undefined;
  }

  [HOLD]() {
    this.#users++;
    return () => {
      if (--this.#users === 0) this.#onIdle?.();
    };
  }

  /**
   * @param {Operation} operation
   * @param {unknown[]} args
   * @param {(value: any, subject: unknown) => unknown} [present]
   * @returns {Promise<any>}
   */
  async #perform(operation, args, present) {
    if (this.#fd === -1) {
      const message = this.#wasTransferred ? 'The FileHandle has been transferred' : 'file closed';
      throw Object.assign(new Error(message), { code: 'EBADF', syscall: operation.name });
    }
    const task = operation.call(PROMISES, this.#fd, ...args);
    const release = this[HOLD]();
    try {
      const value = await promiseOf(task);
      return present ? present(value, task.subject) : value;
    } catch (error) {
      throw withAwaitingCallers(error);
    } finally {
      release();
    }
  }

  /** @param {unknown[]} args */
  read(...args) {
    return this.#perform(read, args, (bytesRead, buffer) => ({
      __proto__: null,
      bytesRead,
      buffer,
    }));
  }

  /** @param {unknown[]} args */
  readv(...args) {
    return this.#perform(readv, args, (bytesRead, buffers) => ({
      __proto__: null,
      bytesRead,
      buffers,
    }));
  }

  /** @param {unknown[]} args */
  write(...args) {
    return this.#perform(write, args, (bytesWritten, buffer) => ({
      __proto__: null,
      bytesWritten,
      buffer,
    }));
  }

  /** @param {unknown[]} args */
  writev(...args) {
    return this.#perform(writev, args, (bytesWritten, buffers) => ({
      __proto__: null,
      bytesWritten,
      buffers,
    }));
  }

  /** @param {unknown[]} args */
  readFile(...args) {
    return this.#perform(onPaths.readFile, args);
  }

  /** @param {unknown[]} args */
  writeFile(...args) {
    return this.#perform(onPaths.writeFile, args);
  }

  /** @param {unknown[]} args */
  appendFile(...args) {
    return this.#perform(onPaths.writeFile, args);
  }

  /** @param {unknown[]} args */
  chmod(...args) {
    return this.#perform(fchmod, args);
  }

  /** @param {unknown[]} args */
  chown(...args) {
    return this.#perform(fchown, args);
  }

  /** @param {unknown[]} args */
  stat(...args) {
    return this.#perform(fstat, args);
  }

  /** @param {unknown[]} args */
  truncate(...args) {
    return this.#perform(ftruncate, args);
  }

  /** @param {unknown[]} args */
  utimes(...args) {
    return this.#perform(futimes, args);
  }

  datasync() {
    return this.#perform(fdatasync, []);
  }

  sync() {
    return this.#perform(fsync, []);
  }

  /** @param {object} [options] */
  createReadStream(options) {
    const { ReadStream } = require('./read-stream.js');
    return new ReadStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  createWriteStream(options) {
    const { WriteStream } = require('./write-stream.js');
    return new WriteStream(undefined, { ...options, fd: this });
  }

  /** @param {object} [options] */
  readLines(options) {
    const { createInterface } = require('../../tools/readline/index.js');
    return createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  /** @param {object} [options] */
  readableWebStream(options = {}) {
    return require('./web-stream.js').readableWebStream(this, options);
  }
}

/** @param {undefined} _ @param {Parcel} file */
function reviveFileHandle(_, file) {
  return new FileHandle(binding('ownedFiles').unpack(file));
}

module.exports = { CLOSING, FileHandle, HOLD, reviveFileHandle, streamed };
