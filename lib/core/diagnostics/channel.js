'use strict';

// Named channels. One that nobody listens to is held weakly, so that names made at run time
// cannot pile up.

const { invalidArgType } = require('../../base/errors.js');
const { throwLater } = require('../../prelude/throw-later.js');
const { validateFunction } = require('../../base/validate.js');

const { apply } = Reflect;

/** @typedef {string | symbol} Name */
/** @typedef {(message: any, name: Name) => void} Subscriber */
/** @typedef {{ withScope(value: unknown): Disposable }} Store */

/** @type {Map<Name, WeakRef<Channel>>} */
const byName = new Map();
/** @type {Set<Channel>} */
const listenedTo = new Set();
/** @type {FinalizationRegistry<Name>} */
const collected = new FinalizationRegistry((name) => {
  if (findChannel(name) === undefined) byName.delete(name);
});

/** Keeps a channel's stores entered until it is disposed of. */
class RunStoresScope {
  #scopes;

  /** @param {Disposable[]} scopes */
  constructor(scopes) {
    this.#scopes = scopes;
  }

  [Symbol.dispose]() {
    while (this.#scopes.length > 0) this.#scopes.pop()?.[Symbol.dispose]();
  }
}

class Channel {
  /** @type {Subscriber[]} Replaced and never edited, so a message reaches those it set out for. */
  #subscribers = [];
  /** @type {Map<Store, ((message: unknown) => unknown) | undefined>} */
  #stores = new Map();
  #active = false;

  /** @param {Name} name */
  constructor(name) {
    this.name = name;
    byName.set(name, new WeakRef(this));
    collected.register(this, name);
  }

  /** @param {Subscriber} subscription */
  subscribe(subscription) {
    validateFunction(subscription, 'subscription');
    this.#subscribers = [...this.#subscribers, subscription];
    this.#listenersChanged();
  }

  /** @param {Subscriber} subscription */
  unsubscribe(subscription) {
    const index = this.#subscribers.indexOf(subscription);
    if (index === -1) return false;
    this.#subscribers = this.#subscribers.toSpliced(index, 1);
    this.#listenersChanged();
    return true;
  }

  /**
   * @param {Store} store
   * @param {(message: unknown) => unknown} [transform]
   */
  bindStore(store, transform) {
    this.#stores.set(store, transform);
    this.#listenersChanged();
  }

  /** @param {Store} store */
  unbindStore(store) {
    const wasBound = this.#stores.delete(store);
    this.#listenersChanged();
    return wasBound;
  }

  get hasSubscribers() {
    return this.#active;
  }

  /** @param {unknown} [message] */
  publish(message) {
    const subscribers = this.#subscribers;
    for (let i = 0; i < subscribers.length; i++) {
      try {
        apply(subscribers[i], undefined, [message, this.name]);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  /**
   * @param {unknown} message
   * @param {Function} fn
   * @param {unknown} [thisArg]
   * @param {...unknown} args
   */
  runStores(message, fn, thisArg, ...args) {
    if (!this.#active) return apply(fn, thisArg, args);
    const scope = this.withStoreScope(message);
    try {
      return apply(fn, thisArg, args);
    } finally {
      scope[Symbol.dispose]();
    }
  }

  /** @param {unknown} message */
  withStoreScope(message) {
    const scopes = [];
    for (const [store, transform] of this.#stores) {
      try {
        scopes.push(store.withScope(transform ? transform(message) : message));
      } catch (error) {
        throwLater(error);
      }
    }
    this.publish(message);
    return new RunStoresScope(scopes);
  }

  #listenersChanged() {
    this.#active = this.#subscribers.length + this.#stores.size > 0;
    if (this.#active) listenedTo.add(this);
    else listenedTo.delete(this);
  }
}

/** @param {Name} name */
function findChannel(name) {
  return byName.get(name)?.deref();
}

/** @param {Name} name */
function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') {
    throw invalidArgType('channel', ['string', 'symbol'], name);
  }
  return findChannel(name) ?? new Channel(name);
}

module.exports = { Channel, channel, findChannel };
