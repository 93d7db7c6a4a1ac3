'use strict';

// Events as promises: `events.once` and `events.on`.

const { Queue } = require('../../base/queue.js');
const { abortError, invalidArgType } = require('../../base/errors.js');
const { validateAbortSignal, validateInteger, validateObject } = require('../../base/validate.js');
const { addAbortListener } = require('./abort-listener.js');

/** @typedef {string | symbol} EventName */
/** @typedef {{ aborted: boolean, reason: unknown }} Signal */

/** Listeners on one emitter or event target that are all removed together. */
class Subscriptions {
  #source;
  /** @type {(() => void)[]} */
  #undo = [];

  /** @param {any} source */
  constructor(source) {
    if (typeof source?.on !== 'function' && typeof source?.addEventListener !== 'function') {
      throw invalidArgType('emitter', 'EventEmitter', source);
    }
    this.#source = source;
  }

  /**
   * @param {EventName} name
   * @param {(...args: any[]) => void} listener
   * @param {'on' | 'once'} [method]
   */
  add(name, listener, method = 'on') {
    const source = this.#source;
    if (typeof source.on === 'function') {
      source[method](name, listener);
      // Pools hand out wrappers that have only `on` and `once`.
      this.#undo.push(() => source.removeListener?.(name, listener));
    } else {
      source.addEventListener(name, listener, { once: method === 'once' });
      this.#undo.push(() => source.removeEventListener(name, listener));
    }
  }

  /**
   * Hears of an abort, and of an emitter's 'error' unless that is the awaited event.
   * @param {EventName} awaited
   * @param {Signal | undefined} signal
   * @param {(error: unknown) => void} fail
   * @param {'on' | 'once'} method
   */
  addFailures(awaited, signal, fail, method) {
    if (awaited !== 'error' && typeof this.#source[method] === 'function') {
      this.add('error', fail, method);
    }
    if (signal === undefined) return;
    const watch = addAbortListener(signal, () => fail(abortError(signal)));
    this.#undo.push(() => watch[Symbol.dispose]());
  }

  clear() {
    for (const undo of this.#undo.splice(0)) undo();
  }
}

/** @param {{ signal?: Signal }} options */
function liveSignal(options) {
  validateObject(options, 'options');
  const { signal } = options;
  if (signal === undefined) return undefined;
  validateAbortSignal(signal, 'options.signal');
  if (signal.aborted) throw abortError(signal);
  return signal;
}

/**
 * @param {object} emitter
 * @param {EventName} name
 * @param {{ signal?: Signal }} [options]
 * @returns {Promise<any[]>}
 */
async function once(emitter, name, options = {}) {
  const signal = liveSignal(options);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions(emitter);
    subscriptions.add(name, (...args) => {
      subscriptions.clear();
      resolve(args);
    }, 'once');
    subscriptions.addFailures(name, signal, (error) => {
      subscriptions.clear();
      reject(error);
    }, 'once');
  });
}

/**
 * @typedef {object} OnOptions
 * @property {Signal} [signal]
 * @property {EventName[]} [close] Events that end the iteration.
 * @property {number} [highWaterMark]
 * @property {number} [highWatermark] An older spelling.
 * @property {number} [lowWaterMark]
 * @property {number} [lowWatermark] An older spelling.
 */

const asyncIteratorPrototype = Object.getPrototypeOf(
  Object.getPrototypeOf(async function* () {}).prototype);

/**
 * @param {any} emitter
 * @param {EventName} name
 * @param {OnOptions} [options]
 * @param {(args: any[]) => any} [toValue] Makes the iterator's value from an event's arguments.
 * @returns {AsyncIterableIterator<any>}
 */
function iterateEvents(emitter, name, options = {}, toValue = (args) => args) {
  const signal = liveSignal(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  validateInteger(high, 'options.highWaterMark', 1);
  validateInteger(low, 'options.lowWaterMark', 1);

  /** @type {Queue<unknown>} Values not yet asked for. */
  const backlog = new Queue();
  /** @type {PromiseWithResolvers<IteratorResult<unknown>>[]} */
  const readers = [];
  /** @type {{ error: unknown } | undefined} */
  let failure;
  let paused = false;
  let ended = false;
  const subscriptions = new Subscriptions(emitter);

  function end() {
    ended = true;
    subscriptions.clear();
    /** @type {IteratorReturnResult<undefined>} */
    const result = { value: undefined, done: true };
    for (const reader of readers.splice(0)) reader.resolve(result);
    return Promise.resolve(result);
  }

  /** @param {unknown} error */
  function fail(error) {
    if (readers.length > 0) readers.shift()?.reject(error);
    else failure = { error };
    end();
  }

  function takeFromBacklog() {
    const value = backlog.shift();
    if (paused && backlog.length < low) {
      paused = false;
      emitter.resume();
    }
    return value;
  }

  subscriptions.add(name, (...args) => {
    if (readers.length > 0) {
      readers.shift()?.resolve({ value: toValue(args), done: false });
      return;
    }
    backlog.push(toValue(args));
    if (backlog.length > high && !paused) {
      paused = true;
      emitter.pause();
    }
  });
  subscriptions.addFailures(name, signal, fail, 'on');
  for (const closing of options.close ?? []) subscriptions.add(closing, end);

  return Object.setPrototypeOf({
    next() {
      if (backlog.length > 0) return Promise.resolve({ value: takeFromBacklog(), done: false });
      if (failure !== undefined) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      if (ended) return end();
      const reader = Promise.withResolvers();
      readers.push(reader);
      return reader.promise;
    },
    return: end,
    /** @param {unknown} error */
    throw(error) {
      if (!(error instanceof Error)) {
        throw invalidArgType('EventEmitter.AsyncIterator', 'Error', error);
      }
      fail(error);
    },
    [Symbol.for('nodejs.watermarkData')]: {
      get size() { return backlog.length; },
      get isPaused() { return paused; },
      low,
      high,
    },
  }, asyncIteratorPrototype);
}

module.exports = { iterateEvents, once };
