'use strict';

// opendir and Dir. Entries come from the system in batches, one trip each, in no set order.

const { codedError, invalidThis, missingArgs } = require('../../base/errors.js');
const { validateFunction, validateUint32 } = require('../../base/validate.js');
const { toOptions, toPath } = require('./arguments.js');
const { constants } = require('./constants.js');
const { nestedPath } = require('./directories.js');
const { Dirent, mapEntries } = require('./dirent.js');
const { decodeName, isUtf8 } = require('./encoding.js');
const { reportTo } = require('./styles.js');
const { call, promiseOf, sequence, unchanged } = require('./task.js');

const native = binding('fs');

/** @template T @typedef {import('./task.js').Steps<T>} Steps */
/** @typedef {{ fd: number, path: FsBinding.Path }} Cursor The directory being read; -1 for none. */
/** @typedef {{ encoding?: string, bufferSize: number, recursive: boolean }} DirOptions */

// A Dir never shows its descriptor, so once it is garbage nothing can tell that it was closed.
const abandoned = new FinalizationRegistry((/** @type {Cursor} */ { fd }) => {
  if (fd >= 0) native.close(fd);
  process.emitWarning('Closing directory handle on garbage collection');
});

/**
 * @param {FsBinding.Path} path
 * @param {(fd: number) => unknown} convert
 */
function openDirectory(path, convert) {
  const flags = constants.O_RDONLY | constants.O_DIRECTORY;
  return call('opendir', (done) => native.open(path, flags, 0, done), { path, convert });
}

class Dir {
  #path;
  #cursor;
  #options;
  /** @type {Dirent[]} The rest of the batch, last first. */
  #batch = [];
  /** @type {FsBinding.Path[]} */
  #subdirectories = [];
  /** @type {(() => void)[] | undefined} Set while an asynchronous call is in flight. */
  #waiting;
  #closed = false;

  /**
   * @param {number} fd
   * @param {FsBinding.Path} path
   * @param {DirOptions} options
   */
  constructor(fd, path, options) {
    if (fd === undefined) throw missingArgs('handle');
    this.#path = path;
    this.#cursor = { fd, path };
    this.#options = options;
    abandoned.register(this, this.#cursor, this);
  }

  get path() {
    if (!(#path in this)) throw invalidThis('Dir');
    return this.#path;
  }

  /** @param {Function} [callback] */
  read(callback) {
    if (callback !== undefined) this.#checkOpen();
    return this.#inTurn(this.#next(), callback);
  }

  /** @returns {Dirent | null} */
  readSync() {
    return this.#atOnce(this.#next());
  }

  /** @param {Function} [callback] */
  close(callback) {
    return this.#inTurn(this.#close(), callback);
  }

  closeSync() {
    this.#atOnce(this.#close());
  }

  async *entries() {
    try {
      for (let entry; (entry = await this.read()) !== null;) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  [Symbol.dispose]() {
    if (!this.#closed) this.closeSync();
  }

  async [Symbol.asyncDispose]() {
    if (!this.#closed) await this.close();
  }

  #checkOpen() {
    if (this.#closed) throw codedError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
  }

  /** @param {Steps<unknown>} steps */
  #atOnce(steps) {
    this.#checkOpen();
    if (this.#waiting) {
      const message =
        'Cannot do synchronous work on directory handle with concurrent asynchronous operations';
      throw codedError(Error, 'ERR_DIR_CONCURRENT_OPERATION', message);
    }
    return sequence(steps).run();
  }

  /**
   * @param {Steps<unknown>} steps
   * @param {Function | undefined} callback
   * @returns {Promise<any> | undefined}
   */
  #inTurn(steps, callback) {
    if (callback === undefined) {
      return promiseOf({ run() {}, start: (done) => this.#inTurn(steps, done) });
    }
    validateFunction(callback, 'callback');
    if (this.#waiting) {
      this.#waiting.push(() => this.#inTurn(steps, callback));
      return undefined;
    }
    /** @type {(() => void)[]} */
    const waiting = (this.#waiting = []);
    const report = reportTo(callback);
    let returned = false;
    sequence(steps).start((error, value) => {
      this.#waiting = undefined;
      if (!returned) return process.nextTick(report, error, value);
      for (const retry of waiting) retry();
      return report(error, value);
    });
    returned = true;
    return undefined;
  }

  /** @returns {Steps<Dirent | null>} */
  *#next() {
    this.#checkOpen();
    const cursor = this.#cursor;
    while (this.#batch.length === 0) {
      if (cursor.fd >= 0) this.#batch = (yield this.#readBatch()).reverse();
      if (this.#batch.length > 0) break;
      const path = this.#subdirectories.shift();
      if (path === undefined) return null;
      if (cursor.fd >= 0) native.close(cursor.fd);
      Object.assign(cursor, { fd: -1, path });
      cursor.fd = yield openDirectory(path, unchanged);
    }
    return this.#batch.pop() ?? null;
  }

  #readBatch() {
    const { fd, path } = this.#cursor;
    const { encoding, bufferSize, recursive } = this.#options;
    const raw = !isUtf8(encoding);
    /** @type {(name: string, type: number) => Dirent} */
    const toDirent = (name, type) => {
      if (recursive && type === constants.UV_DIRENT_DIR) {
        this.#subdirectories.push(nestedPath(path, decodeName(name, raw ? 'buffer' : 'utf8')));
      }
      return new Dirent(decodeName(name, encoding), type, path);
    };
    return call('readdir', (done) => native.readEntries(fd, bufferSize, raw, done), {
      convert: (entries) => mapEntries(entries, toDirent),
    });
  }

  /** @returns {Steps<void>} */
  *#close() {
    this.#checkOpen();
    this.#closed = true;
    abandoned.unregister(this);
    const { fd } = this.#cursor;
    if (fd >= 0) yield call('closedir', (done) => native.close(fd, done));
  }
}

/** @type {import('./styles.js').Operation} */
function opendir(path, options) {
  path = toPath(path);
  const { encoding, bufferSize = 32, recursive } = toOptions(options);
  validateUint32(bufferSize, 'options.bufferSize', 1);
  const settings = { encoding, bufferSize, recursive: Boolean(recursive) };
  return openDirectory(path, (fd) => new Dir(fd, path, settings));
}

module.exports = { Dir, opendir };
