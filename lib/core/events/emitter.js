'use strict';

// `_events` maps a name to one listener or to an array of them; packages read and write it.
// An array is only ever appended to in place, and any other change replaces it, so `emit` can
// walk the listeners that it started with and need not copy them.

const { observer } = require('../../prelude/observer.js');
const { validateBoolean, validateFunction, validateNumber } = require('../../base/validate.js');

/** @typedef {string | symbol} EventName */
/** @typedef {((...args: any[]) => any) & { listener?: Listener }} Listener */
/** @typedef {Listener[] & { warned?: boolean }} ListenerList */
/** @typedef {Record<EventName, Listener | ListenerList | undefined>} ListenerTable */

// These two descriptions show when an emitter is printed.
const kFixedSlots = Symbol('shapeMode');
const kCapture = Symbol('kCapture');
const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');

const { apply, ownKeys } = Reflect;
const { getPrototypeOf } = Object;

let defaultMaxListeners = 10;

/** @returns {ListenerTable} */
function emptyTable() {
  return /** @type {any} */ ({ __proto__: null });
}

/**
 * @constructor
 * @param {{ captureRejections?: boolean }} [options]
 */
function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

/** @type {ListenerTable | undefined} */
EventEmitter.prototype._events = undefined;
EventEmitter.prototype._eventsCount = 0;
/** @type {number | undefined} */
EventEmitter.prototype._maxListeners = undefined;
Object.defineProperty(EventEmitter.prototype, kCapture, { value: false, writable: true });

/**
 * The constructor's body, replaceable because node:domain wraps it. A subclass that has put a
 * table in place keeps its slots for good, so that the table's hidden class stays the same.
 * @this {any}
 * @param {{ captureRejections?: boolean }} [options]
 */
EventEmitter.init = function init(options) {
  if (this._events === undefined || this._events === getPrototypeOf(this)?._events) {
    this._events = emptyTable();
    this._eventsCount = 0;
    this._maxListeners = this._maxListeners || undefined;
    this[kFixedSlots] = false;
  } else {
    this._maxListeners = this._maxListeners || undefined;
    this[kFixedSlots] = true;
  }
  if (options?.captureRejections) {
    validateBoolean(options.captureRejections, 'options.captureRejections');
    this[kCapture] = true;
  } else {
    this[kCapture] = /** @type {any} */ (EventEmitter.prototype)[kCapture];
  }
};

/** @param {number} n */
EventEmitter.prototype.setMaxListeners = function setMaxListeners(n) {
  validateNumber(n, 'setMaxListeners', 0);
  this._maxListeners = n;
  return this;
};

EventEmitter.prototype.getMaxListeners = function getMaxListeners() {
  return this._maxListeners ?? defaultMaxListeners;
};

/**
 * @param {EventName} name
 * @param {...any} args
 * @returns {boolean}
 */
EventEmitter.prototype.emit = function emit(name, ...args) {
  const table = this._events;
  if (name === 'error') {
    if (table?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
    if (table?.error === undefined) {
      const error = args[0] instanceof Error ? args[0] : reports().unhandledError(args[0]);
      reports().noteEmission(error, this);
      throw error;
    }
  }
  if (table === undefined) return false;
  const entry = table[name];
  if (entry === undefined) return false;

  if (typeof entry === 'function') {
    if (observer.on) observer.calling(entry.listener ?? entry, name);
    const result = apply(entry, this, args);
    if (result !== undefined && result !== null) watchResult(this, result, name, args);
  } else {
    for (let i = 0, count = entry.length; i < count; i++) {
      if (observer.on) observer.calling(entry[i].listener ?? entry[i], name);
      const result = apply(entry[i], this, args);
      if (result !== undefined && result !== null) watchResult(this, result, name, args);
    }
  }
  return true;
};

function reports() {
  return require('./reports.js');
}

/**
 * @param {any} emitter
 * @param {unknown} result What a listener returned.
 * @param {EventName} name
 * @param {unknown[]} args
 */
function watchResult(emitter, result, name, args) {
  if (emitter[kCapture]) reports().captureRejection(emitter, result, name, args);
}

/**
 * @param {EventEmitter} emitter
 * @param {EventName} name
 * @param {Listener} listener
 * @param {boolean} first
 */
function insert(emitter, name, listener, first) {
  if (typeof listener !== 'function') validateFunction(listener, 'listener');
  if (emitter._events === undefined) {
    emitter._events = emptyTable();
    emitter._eventsCount = 0;
  } else if (emitter._events.newListener !== undefined) {
    emitter.emit('newListener', name, listener.listener ?? listener);
  }

  const table = emitter._events;
  const entry = table[name];
  if (entry === undefined) {
    table[name] = listener;
    emitter._eventsCount++;
    return;
  }
  /** @type {ListenerList} */
  let list;
  if (typeof entry === 'function') {
    list = table[name] = first ? [listener, entry] : [entry, listener];
  } else if (first) {
    list = table[name] = succeed(entry, entry.toSpliced(0, 0, listener));
  } else {
    list = entry;
    list[list.length] = listener;
  }
  const limit = emitter._maxListeners ?? defaultMaxListeners;
  if (list.length > limit && limit > 0 && !list.warned) {
    list.warned = true;
    reports().warnOfLeak(emitter, name, list.length, limit);
  }
}

/**
 * @param {ListenerList} old
 * @param {ListenerList} replacement
 */
function succeed(old, replacement) {
  if (old.warned) replacement.warned = true;
  return replacement;
}

/**
 * @param {any} emitter
 * @param {ListenerTable} table
 * @param {EventName} name
 */
function vacate(emitter, table, name) {
  const remaining = --emitter._eventsCount;
  if (emitter[kFixedSlots]) table[name] = undefined;
  else if (remaining === 0) emitter._events = emptyTable();
  else delete table[name];
}

/**
 * @param {EventEmitter} emitter
 * @param {EventName} name
 * @param {Listener} listener
 * @returns {Listener}
 */
function selfRemoving(emitter, name, listener) {
  validateFunction(listener, 'listener');
  let spent = false;
  /** @param {...unknown} args */
  function wrapper(...args) {
    if (spent) return undefined;
    spent = true;
    emitter.removeListener(name, wrapper);
    return apply(listener, emitter, args);
  }
  wrapper.listener = listener;
  return wrapper;
}

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
EventEmitter.prototype.addListener = function addListener(name, listener) {
  insert(this, name, listener, false);
  return this;
};

EventEmitter.prototype.on = EventEmitter.prototype.addListener;

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
EventEmitter.prototype.prependListener = function prependListener(name, listener) {
  insert(this, name, listener, true);
  return this;
};

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
EventEmitter.prototype.once = function once(name, listener) {
  this.on(name, selfRemoving(this, name, listener));
  return this;
};

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
EventEmitter.prototype.prependOnceListener = function prependOnceListener(name, listener) {
  this.prependListener(name, selfRemoving(this, name, listener));
  return this;
};

/**
 * @param {EventName} name
 * @param {Listener} listener
 */
EventEmitter.prototype.removeListener = function removeListener(name, listener) {
  if (typeof listener !== 'function') validateFunction(listener, 'listener');
  const table = this._events;
  const entry = table?.[name];
  if (table === undefined || entry === undefined) return this;

  if (typeof entry === 'function') {
    if (entry !== listener && entry.listener !== listener) return this;
    vacate(this, table, name);
  } else {
    let index = entry.length - 1;
    while (index >= 0 && entry[index] !== listener && entry[index].listener !== listener) index--;
    if (index < 0) return this;
    if (entry.length === 1) vacate(this, table, name);
    else if (entry.length === 2) table[name] = entry[1 - index];
    else table[name] = succeed(entry, entry.toSpliced(index, 1));
  }
  if (table.removeListener !== undefined) {
    this.emit('removeListener', name, listener.listener ?? listener);
  }
  return this;
};

EventEmitter.prototype.off = EventEmitter.prototype.removeListener;

/**
 * @this {any}
 * @param {EventName} [name]
 */
EventEmitter.prototype.removeAllListeners = function removeAllListeners(name) {
  const table = this._events;
  if (table === undefined) return this;
  const announced = table.removeListener !== undefined;

  if (arguments.length === 0) {
    if (announced) {
      // Those who listen for removals go last, so that they hear of all the others.
      for (const key of ownKeys(table)) if (key !== 'removeListener') this.removeAllListeners(key);
      this.removeAllListeners('removeListener');
    }
    this._events = emptyTable();
    this._eventsCount = 0;
    this[kFixedSlots] = false;
  } else if (announced) {
    for (const listener of storedListeners(this, name).reverse()) {
      this.removeListener(name, listener);
    }
  } else if (table[name] !== undefined) {
    vacate(this, table, name);
  }
  return this;
};

/**
 * @param {EventEmitter} emitter
 * @param {EventName} name
 * @returns {Listener[]} A fresh array.
 */
function storedListeners(emitter, name) {
  const entry = emitter._events?.[name];
  if (entry === undefined) return [];
  return typeof entry === 'function' ? [entry] : entry.slice();
}

/** @param {EventName} name */
EventEmitter.prototype.listeners = function listeners(name) {
  return storedListeners(this, name).map((each) => each.listener ?? each);
};

/** @param {EventName} name */
EventEmitter.prototype.rawListeners = function rawListeners(name) {
  return storedListeners(this, name);
};

/**
 * @param {EventName} name
 * @param {Listener} [listener]
 */
EventEmitter.prototype.listenerCount = function listenerCount(name, listener) {
  const entry = this._events?.[name];
  if (entry === undefined) return 0;
  if (listener === undefined || listener === null) {
    return typeof entry === 'function' ? 1 : entry.length;
  }
  return countMatches(storedListeners(this, name), listener);
};

/**
 * @param {Listener[]} list
 * @param {Listener} listener
 */
function countMatches(list, listener) {
  return list.filter((each) => each === listener || each.listener === listener).length;
}

/** @returns {EventName[]} */
EventEmitter.prototype.eventNames = function eventNames() {
  const table = this._events;
  return table === undefined ? [] : ownKeys(table).filter((name) => table[name] !== undefined);
};

EventEmitter.captureRejectionSymbol = captureRejectionSymbol;
EventEmitter.errorMonitor = errorMonitor;

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => Reflect.get(EventEmitter.prototype, kCapture),
    set(value) {
      validateBoolean(value, 'EventEmitter.captureRejections');
      Reflect.set(EventEmitter.prototype, kCapture, value);
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(value) {
      validateNumber(value, 'defaultMaxListeners', 0);
      defaultMaxListeners = value;
    },
  },
});

/** The limit for emitters and targets that have not set their own. */
function getDefaultMaxListeners() {
  return defaultMaxListeners;
}

module.exports = { EventEmitter, getDefaultMaxListeners, kCapture };
