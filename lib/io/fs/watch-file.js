'use strict';

// fs.watchFile and fs.unwatchFile, which poll. All the listeners for a path share one watcher.

const { EventEmitter } = require('../../core/events/emitter.js');
const { resolve } = require('../../base/path/posix.js');
const { fileError } = require('../../base/system-errors.js');
const { validateFunction, validateUint32 } = require('../../base/validate.js');
const { toPath } = require('./arguments.js');
const { statsFrom } = require('./stats.js');

const native = binding('fsWatch');

const SUBSCRIBE = Symbol('subscribe');
const UNSUBSCRIBE = Symbol('unsubscribe');

/** @type {Map<string, StatWatcher>} By absolute path. */
const watchers = new Map();

class StatWatcher extends EventEmitter {
  #path;
  /** @type {FsBinding.Watcher | undefined} */
  #handle;
  // Each watchFile() call has a vote for keeping the process alive, which unref() takes back.
  #subscribers = 0;
  #votes = 0;

  /**
   * @param {string} path
   * @param {number} interval
   * @param {boolean} bigint
   */
  constructor(path, interval, bigint) {
    super();
    const handle = native.poll(path, interval, bigint, (_status, now, before) => {
      this.emit('change', statsFrom(now), statsFrom(before));
    });
    if (typeof handle === 'number') throw fileError(handle, 'watch', path);
    this.#path = path;
    this.#handle = handle;
  }

  /** Kept for old programs: a watcher is started from the first. */
  start() {}

  stop() {
    if (this.#handle === undefined) return;
    native.close(this.#handle);
    this.#handle = undefined;
    watchers.delete(this.#path);
    process.nextTick(() => this.emit('stop'));
  }

  ref() {
    return this.#vote(1);
  }

  unref() {
    return this.#vote(-1);
  }

  /**
   * @param {(...args: any[]) => void} listener
   * @param {boolean} persistent
   */
  [SUBSCRIBE](listener, persistent) {
    this.on('change', listener);
    this.#subscribers++;
    return this.#vote(persistent ? 1 : 0);
  }

  /** @param {unknown} listener Anything but a function means all of them. */
  [UNSUBSCRIBE](listener) {
    const before = this.listenerCount('change');
    if (typeof listener === 'function') this.off('change', /** @type {any} */ (listener));
    else this.removeAllListeners('change');
    const left = this.listenerCount('change');
    this.#subscribers -= before - left;
    if (left === 0) this.stop();
    else this.#vote(0);
  }

  /** @param {number} change */
  #vote(change) {
    this.#votes = Math.max(0, Math.min(this.#votes + change, this.#subscribers));
    if (this.#handle) native.setRef(this.#handle, this.#votes > 0);
    return this;
  }
}

/**
 * @param {unknown} filename
 * @param {any} options
 * @param {any} [listener]
 */
function watchFile(filename, options, listener) {
  const path = resolve(`${toPath(filename)}`);
  if (options === null || typeof options !== 'object')
    [listener, options] = [options ?? listener, {}];
  validateFunction(listener, 'listener');
  const { interval = 5007, persistent = true, bigint = false } = options;

  let watcher = watchers.get(path);
  if (watcher === undefined) {
    validateUint32(interval, 'interval');
    watcher = new StatWatcher(path, interval, Boolean(bigint));
    watchers.set(path, watcher);
  }
  return watcher[SUBSCRIBE](listener, persistent);
}

/**
 * @param {unknown} filename
 * @param {unknown} [listener]
 */
function unwatchFile(filename, listener) {
  watchers.get(resolve(`${toPath(filename)}`))?.[UNSUBSCRIBE](listener);
}

module.exports = { unwatchFile, watchFile };
