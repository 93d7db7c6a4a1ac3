'use strict';

// Observers get their entries in batches, from an immediate.

const { fromLoopTime, now } = require('../../prelude/clock.js');
const { setImmediate } = require('../../prelude/immediates.js');
const {
  illegalConstructor, invalidArgType, invalidArgValue, missingArgs,
} = require('../../base/errors.js');
const { validateFunction, validateObject } = require('../../base/validate.js');
const { exposeInterface, printAs } = require('../web/interfaces.js');
const { findEntries, select } = require('./buffers.js');
const { CONSTRUCTING, PerformanceNodeEntry } = require('./entries.js');
const { observedTypes } = require('./observed.js');

/** @typedef {ReturnType<typeof findEntries>[number]} Entry */

const ENTRY_TYPES = Object.freeze(
  ['dns', 'function', 'gc', 'http', 'http2', 'mark', 'measure', 'net', 'resource']);

const kWatch = Symbol('watch');

/** An observer's state. */
class Watch {
  /** @type {Set<string>} */
  types = new Set();
  /** @type {Entry[]} */
  buffer = [];
  /** @type {'single observation' | 'multiple observations' | undefined} */
  style;

  /** @param {(entries: Entry[]) => void} deliver */
  constructor(deliver) {
    this.deliver = deliver;
  }
}

/** @type {Set<Watch>} */
const connected = new Set();
/** @type {Set<Watch>} */
const pending = new Set();
let isDeliveryQueued = false;

function deliverPending() {
  isDeliveryQueued = false;
  const batch = [...pending];
  pending.clear();
  for (const watch of batch) {
    if (watch.buffer.length > 0) watch.deliver(watch.buffer.splice(0));
  }
}

/**
 * @param {Watch} watch
 * @param {Entry} entry
 */
function hand(watch, entry) {
  watch.buffer.push(entry);
  pending.add(watch);
  if (!isDeliveryQueued) setImmediate(deliverPending);
  isDeliveryQueued = true;
}

/** @param {Entry} entry */
function publish(entry) {
  for (const watch of connected) if (watch.types.has(entry.entryType)) hand(watch, entry);
}

/**
 * @param {string} entryType
 * @param {string} name
 * @param {number} startTime
 * @param {unknown} detail
 * @param {number} [duration]
 */
function publishSpan(entryType, name, startTime, detail, duration = now() - startTime) {
  const entry =
    new PerformanceNodeEntry(CONSTRUCTING, { name, entryType, startTime, duration, detail });
  publish(entry);
  return entry;
}

/**
 * @param {number} startTime
 * @param {number} duration
 * @param {number} kind
 * @param {number} flags
 */
function publishCollection(startTime, duration, kind, flags) {
  publishSpan('gc', 'gc', fromLoopTime(startTime), { kind, flags }, duration);
}

/** @param {Watch} watch */
function typesChanged(watch) {
  if (watch.types.size > 0) connected.add(watch);
  else connected.delete(watch);
  observedTypes.clear();
  for (const { types } of connected) for (const type of types) observedTypes.add(type);
  binding('heap').watchCollections(observedTypes.has('gc') ? publishCollection : undefined);
}

class PerformanceObserverEntryList {
  #entries;

  /**
   * @param {symbol} [key]
   * @param {Entry[]} [entries]
   */
  constructor(key = undefined, entries = []) {
    if (key !== CONSTRUCTING) throw illegalConstructor();
    this.#entries = entries;
  }

  getEntries() {
    return select(this.#entries);
  }

  /** @param {string} type */
  getEntriesByType(type) {
    if (arguments.length === 0) throw missingArgs('type');
    return select(this.#entries, undefined, `${type}`);
  }

  /**
   * @param {string} name
   * @param {string} [type]
   */
  getEntriesByName(name, type = undefined) {
    if (arguments.length === 0) throw missingArgs('name');
    return select(this.#entries, `${name}`, type);
  }
}

class PerformanceObserver {
  /** @param {Function} callback */
  constructor(callback) {
    validateFunction(callback, 'callback');
    this[kWatch] = new Watch((entries) =>
      callback.call(this, new PerformanceObserverEntryList(CONSTRUCTING, entries), this));
  }

  static get supportedEntryTypes() {
    return ENTRY_TYPES;
  }

  /** @param {{ entryTypes?: string[], type?: string, buffered?: boolean }} [options] */
  observe(options = {}) {
    validateObject(options, 'options');
    const { entryTypes, type, buffered } = options;
    if (entryTypes === undefined && type === undefined) {
      throw missingArgs('options.entryTypes', 'options.type');
    }
    if ((entryTypes ?? null) !== null && (type ?? null) !== null) {
      throw invalidArgValue('options.entryTypes', entryTypes,
        'options.entryTypes can not set with options.type together');
    }
    const watch = this[kWatch];
    const style = entryTypes === undefined ? 'single observation' : 'multiple observations';
    if ((watch.style ??= style) !== style) {
      const { DOMException } = require('../web/dom-exception.js');
      throw new DOMException(
        `PerformanceObserver can not change to ${style}`, 'InvalidModificationError');
    }
    if (entryTypes !== undefined) {
      if (!Array.isArray(entryTypes)) {
        throw invalidArgType('options.entryTypes', 'string[]', entryTypes);
      }
      watch.types = new Set(entryTypes.filter((each) => ENTRY_TYPES.includes(each)));
    } else if (type !== undefined && ENTRY_TYPES.includes(type)) {
      watch.types.add(type);
      if (buffered) for (const entry of findEntries(undefined, type)) hand(watch, entry);
    }
    typesChanged(watch);
  }

  disconnect() {
    const watch = Object.assign(this[kWatch], { types: new Set(), buffer: [], style: undefined });
    pending.delete(watch);
    typesChanged(watch);
  }

  takeRecords() {
    return this[kWatch].buffer.splice(0);
  }
}

exposeInterface(PerformanceObserver);
exposeInterface(PerformanceObserverEntryList);
printAs(PerformanceObserverEntryList, (list) => list.getEntries());
printAs(PerformanceObserver, ({ [kWatch]: watch }) => ({
  connected: connected.has(watch),
  pending: pending.has(watch),
  entryTypes: [...watch.types],
  buffer: watch.buffer,
}));

module.exports = { PerformanceObserver, PerformanceObserverEntryList, publish, publishSpan };
