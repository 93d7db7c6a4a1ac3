'use strict';

const { getContext, setContext } = require('../../prelude/context.js');
const { validateFunction, validateObject } = require('../../base/validate.js');
const { frameOf, withValue } = require('./frames.js');

const { apply } = Reflect;

/** Holds a store until it is disposed of. */
class RunScope {
  /** @type {AsyncLocalStorage | undefined} */
  #storage;
  #outerStore;

  /**
   * @param {AsyncLocalStorage} storage
   * @param {unknown} store
   */
  constructor(storage, store) {
    this.#storage = storage;
    this.#outerStore = storage.getStore();
    storage.enterWith(store);
  }

  dispose() {
    this.#storage?.enterWith(this.#outerStore);
    this.#storage = this.#outerStore = undefined;
  }

  [Symbol.dispose]() {
    this.dispose();
  }
}

class AsyncLocalStorage {
  #defaultValue;
  #name;

  /** @param {{ defaultValue?: unknown, name?: string }} [options] */
  constructor(options = {}) {
    validateObject(options, 'options');
    this.#defaultValue = options.defaultValue;
    this.#name = options.name === undefined ? '' : `${options.name}`;
  }

  get name() {
    return this.#name;
  }

  /** @param {Function} fn */
  static bind(fn) {
    validateFunction(fn, 'fn');
    return require('./resource.js').AsyncResource.bind(fn);
  }

  static snapshot() {
    /**
     * @param {Function} callback
     * @param {...unknown} args
     */
    const call = (callback, ...args) => callback(...args);
    return AsyncLocalStorage.bind(call);
  }

  /** Empties the frame itself, so that callbacks which already share it lose the store too. */
  disable() {
    const frame = frameOf(getContext(), this);
    if (frame !== undefined) frame.owner = frame.value = undefined;
  }

  /** @param {unknown} store */
  enterWith(store) {
    setContext(withValue(getContext(), this, store));
  }

  /**
   * @param {unknown} store
   * @param {Function} callback
   * @param {...unknown} args
   */
  run(store, callback, ...args) {
    const outer = getContext();
    const inner = withValue(outer, this, store);
    setContext(inner);
    try {
      return apply(callback, null, args);
    } finally {
      // A store that the callback entered on another storage outlives this call.
      if (getContext() === inner) setContext(outer);
      else this.enterWith(this.#storeIn(outer));
    }
  }

  /**
   * @param {Function} callback
   * @param {...unknown} args
   */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  getStore() {
    return this.#storeIn(getContext());
  }

  /** @param {unknown} store */
  withScope(store) {
    return new RunScope(this, store);
  }

  /** @param {Parameters<typeof frameOf>[0]} frames */
  #storeIn(frames) {
    const frame = frameOf(frames, this);
    return frame === undefined ? this.#defaultValue : frame.value;
  }
}

module.exports = { AsyncLocalStorage };
