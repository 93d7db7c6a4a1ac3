'use strict';

// fs.Utf8Stream: a log writer that gathers small writes, and can be flushed synchronously.

const { Buffer } = require('../../core/buffer/index.js');
const fs = require('./index.js');
const { clearInterval, setInterval } = require('../../prelude/timers.js');
const {
  codedError, invalidArgType, invalidArgValue, invalidState,
} = require('../../base/errors.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { dirname } = require('../../base/path/posix.js');
const {
  validateBoolean,
  validateFunction,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
} = require('../../base/validate.js');
const { Backlog } = require('./backlog.js');
const { codeOf } = require('./errors.js');
const { pause } = require('./task.js');

/** @typedef {import('./backlog.js').Piece} Piece */
/** @typedef {(error?: any, value?: any) => void} Callback */

const DEFAULT_MAX_WRITE = 16 * 1024;
const LOWEST_HIGH_WATER_MARK = DEFAULT_MAX_WRITE + 3;
const RETRY_DELAY_MS = 100;
const CALLS = ['close', 'fsync', 'mkdir', 'open', 'write'].flatMap((name) => [name, `${name}Sync`]);

/** @param {any} options */
function toSettings(options) {
  validateObject(options, 'options');
  const settings = {
    append: options.append ?? true,
    contentMode: options.contentMode ?? 'utf8',
    fsync: options.fsync ?? false,
    maxLength: options.maxLength || 0,
    maxWrite: options.maxWrite || DEFAULT_MAX_WRITE,
    minLength: options.minLength || 0,
    mkdir: options.mkdir ?? false,
    mode: options.mode,
    periodicFlush: options.periodicFlush || 0,
    retryEAGAIN: options.retryEAGAIN ?? (() => true),
    sync: options.sync ?? false,
  };
  for (const name of /** @type {const} */ (['append', 'fsync', 'mkdir', 'sync'])) {
    validateBoolean(settings[name], `options.${name}`);
  }
  for (const name of /** @type {const} */ ([
    'maxLength',
    'maxWrite',
    'minLength',
    'periodicFlush',
  ])) {
    validateUint32(settings[name], `options.${name}`);
  }
  validateFunction(settings.retryEAGAIN, 'options.retryEAGAIN');
  validateOneOf(settings.contentMode, 'options.contentMode', ['buffer', 'utf8']);
  if (settings.minLength >= settings.maxWrite) {
    const reason = `should be smaller than maxWrite (${settings.maxWrite})`;
    throw invalidArgValue('minLength', settings.minLength, reason, RangeError);
  }
  return settings;
}

class Utf8Stream extends EventEmitter {
  #settings;
  /** @type {Record<string, any>} */
  #io;
  #backlog;
  #fd = -1;
  /** @type {string | null} */
  #file = null;
  /** @type {any} */
  #flushTimer;
  /** Opening, writing, or waiting to retry. */
  #busy = false;
  #opening = false;
  #flushing = false;
  #drainQueued = false;
  #ending = false;
  #destroyed = false;
  /** @type {(() => void) | undefined} A reopening that waits for the current write. */
  #whenIdle;

  /** @param {any} [options] */
  constructor(options = {}) {
    super();
    this.#settings = toSettings(options);
    this.#backlog = new Backlog(this.#settings.maxWrite);
    validateObject(options.fs ?? {}, 'options.fs');
    this.#io = { __proto__: fs, ...options.fs };
    for (const name of CALLS) validateFunction(this.#io[name], `options.fs.${name}`);

    const target = options.fd ?? options.dest;
    if (typeof target === 'string') {
      this.#open(target);
    } else if (typeof target === 'number') {
      this.#fd = target;
      process.nextTick(() => this.emit('ready'));
    } else {
      throw invalidArgType('fd', ['number', 'string'], target);
    }
    if (this.periodicFlush > 0)
      this.#flushTimer = setInterval(() => this.flush(), this.periodicFlush).unref();
  }

  get append() {
    return this.#settings.append;
  }

  get contentMode() {
    return this.#settings.contentMode;
  }

  get fd() {
    return this.#fd;
  }

  get file() {
    return this.#file;
  }

  get fsync() {
    return this.#settings.fsync;
  }

  get maxLength() {
    return this.#settings.maxLength;
  }

  get minLength() {
    return this.#settings.minLength;
  }

  get mkdir() {
    return this.#settings.mkdir;
  }

  get mode() {
    return this.#settings.mode;
  }

  get periodicFlush() {
    return this.#settings.periodicFlush;
  }

  get sync() {
    return this.#settings.sync;
  }

  get writing() {
    return this.#busy;
  }

  /**
   * @param {any} data
   * @returns {boolean} False asks the caller to wait for 'drain'.
   */
  write(data) {
    this.#checkUsable();
    if (this.contentMode === 'utf8') validateString(data, 'data');
    else if (!Buffer.isBuffer(data)) throw invalidArgType('data', 'Buffer', data);

    const size = Buffer.byteLength(data);
    if (this.maxLength > 0 && this.#backlog.size + size > this.maxLength) {
      this.emit('drop', data);
    } else {
      this.#backlog.add(data, size);
      if (!this.#busy && this.#backlog.size >= this.minLength) this.#writeBatch();
    }
    return this.#backlog.size < Math.max(this.minLength, LOWEST_HIGH_WATER_MARK);
  }

  /** @param {Callback} [callback] */
  flush(callback = () => {}) {
    validateFunction(callback, 'cb');
    if (this.#destroyed) return callback(invalidState('Utf8Stream is destroyed'));
    if (this.minLength === 0) return callback();

    /** @type {Callback} */
    const settle = (error) => {
      this.off('drain', settle).off('close', settle).off('error', settle);
      if (error || this.fsync || this.#destroyed) callback(error);
      // A pipe or a terminal cannot be synced, and has nothing left to lose.
      else
        this.#io.fsync(this.#fd, (/** @type {any} */ failure) =>
          callback(failure?.code === 'EINVAL' ? null : failure),
        );
    };
    this.on('drain', settle).on('close', settle).on('error', settle);
    this.#flushing = true;
    if (this.#busy) return undefined;
    // With nothing to write, 'drain' must still wait until the caller can listen.
    const carryOnIfIdle = () => this.#busy || this.#destroyed || this.#carryOn();
    if (this.#backlog.isEmpty) process.nextTick(carryOnIfIdle);
    else this.#carryOn();
    return undefined;
  }

  flushSync() {
    this.#checkUsable();
    if (this.#fd < 0) throw invalidState('Invalid file descriptor');
    while (!this.#backlog.isEmpty) {
      const batch = this.#backlog.take();
      try {
        this.#backlog.settle(batch, this.#io.writeSync(this.#fd, batch));
      } catch (error) {
        this.#backlog.settle(batch, 0);
        if (!this.#mayRetry(error, batch)) throw error;
        pause(RETRY_DELAY_MS).run();
      }
    }
    try {
      this.#io.fsyncSync(this.#fd);
    } catch (error) {
      if (codeOf(error) !== 'EINVAL') throw error;
    }
  }

  /** @param {string} [file] */
  reopen(file) {
    this.#checkUsable();
    if (this.#ending) return;
    if (this.#file === null && !this.#opening) {
      const message = 'Operation failed: Unable to reopen a file descriptor, you must pass a file';
      throw codedError(Error, 'ERR_OPERATION_FAILED', message);
    }
    const reopen = () => this.#open(file ?? String(this.#file));
    if (this.#busy) this.#whenIdle = reopen;
    else reopen();
  }

  end() {
    this.#checkUsable();
    if (this.#ending) return;
    this.#ending = true;
    if (!this.#busy) this.#carryOn();
  }

  destroy() {
    if (this.#destroyed) return;
    this.#destroyed = true;
    clearInterval(this.#flushTimer);
    if (!this.#busy) this.#close();
  }

  [Symbol.dispose]() {
    this.destroy();
  }

  #checkUsable() {
    if (this.#destroyed) throw invalidState('Utf8Stream is destroyed');
  }

  /**
   * Makes a call in the stream's own style. If that is synchronous, so is `done`.
   * @param {string} name
   * @param {unknown[]} args
   * @param {Callback} done
   */
  #perform(name, args, done) {
    if (!this.sync) {
      this.#io[name](...args, done);
      return;
    }
    let value;
    try {
      value = this.#io[`${name}Sync`](...args);
    } catch (error) {
      done(error);
      return;
    }
    done(null, value);
  }

  /** @param {string} file */
  #open(file) {
    this.#busy = this.#opening = true;
    /** @type {Callback} */
    const opened = (error, fd) => {
      this.#busy = this.#opening = false;
      if (error && this.sync) throw error;
      if (error) {
        this.emit('error', error);
        return;
      }
      const previous = this.#fd;
      [this.#fd, this.#file] = [fd, file];
      if (previous >= 0)
        this.#perform('close', [previous], (failure) => failure && this.emit('error', failure));
      if (this.sync) process.nextTick(() => this.emit('ready'));
      else if (!this.#destroyed) this.emit('ready');
      if (!this.#busy) this.#carryOn(previous >= 0);
    };
    /** @type {Callback} */
    const open = (error) =>
      error
        ? opened(error)
        : this.#perform('open', [file, this.append ? 'a' : 'w', this.mode], opened);
    if (this.mkdir) this.#perform('mkdir', [dirname(file), { recursive: true }], open);
    else open();
  }

  /**
   * @param {unknown} error
   * @param {Piece} batch
   */
  #mayRetry(error, batch) {
    const size = Buffer.byteLength(batch);
    const busy = ['EAGAIN', 'EBUSY'].includes(codeOf(error));
    return busy && this.#settings.retryEAGAIN(error, size, this.#backlog.size - size);
  }

  #writeBatch() {
    this.#busy = true;
    const batch = this.#backlog.take();
    this.#perform('write', [this.#fd, batch], (error, written) => {
      this.#backlog.settle(batch, error ? 0 : written);
      if (error || written < Buffer.byteLength(batch)) this.#backlog.sealNext();
      if (error && this.#mayRetry(error, batch)) {
        if (!this.sync) return pause(RETRY_DELAY_MS).start(() => this.#writeBatch());
        pause(RETRY_DELAY_MS).run();
        return this.#writeBatch();
      }
      if (!error) this.emit('write', written);
      this.#busy = false;
      if (error) {
        if (this.#destroyed) this.#close();
        return this.emit('error', error);
      }
      if (this.fsync) this.#io.fsyncSync(this.#fd);
      return this.#carryOn(true, written < Buffer.byteLength(batch));
    });
  }

  /**
   * Decides what is next, now that nothing is in flight.
   * @param {boolean} [announce] Whether to emit 'drain' if there is nothing to do.
   * @param {boolean} [unfinished] Whether the last batch was cut short.
   */
  #carryOn(announce = false, unfinished = false) {
    const urgent = unfinished || this.#ending || this.#flushing;
    const reopen = this.#whenIdle;
    if (this.#destroyed) {
      this.#close();
    } else if (reopen && !unfinished) {
      this.#whenIdle = undefined;
      reopen();
    } else if (
      !this.#backlog.isEmpty &&
      this.#fd >= 0 &&
      (urgent || this.#backlog.size >= this.minLength)
    ) {
      this.#writeBatch();
    } else if (this.#ending) {
      this.destroy();
    } else if (announce || this.#flushing) {
      this.#flushing = false;
      this.#drain();
    }
  }

  #drain() {
    if (!this.sync) {
      this.emit('drain');
    } else if (!this.#drainQueued) {
      this.#drainQueued = true;
      process.nextTick(() => {
        this.#drainQueued = false;
        this.emit('drain');
      });
    }
  }

  #close() {
    const fd = this.#fd;
    /** @type {Callback} */
    const closed = (error) => {
      if (error) this.emit('error', error);
      else if (this.#ending) this.emit('finish');
      this.emit('close');
    };
    // The standard streams belong to the whole process.
    const isOwned = fd >= 0 && fd !== 1 && fd !== 2;
    const close = () => (isOwned ? this.#io.close(fd, closed) : process.nextTick(closed));
    if (fd < 0 || this.fsync) close();
    else this.#io.fsync(fd, close);
  }
}

module.exports = { Utf8Stream };
