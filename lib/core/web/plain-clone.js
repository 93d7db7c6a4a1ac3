'use strict';

// Clones plain data without serializing it: objects, arrays, dates, maps and sets, with no getter
// and no hole. It runs none of a script's code, so it can give up half way and nobody can tell.

const { Kind, hasOnly, kindIn, outlineOf } = require('../../base/outline.js');
const {
  dateTime, describeOwn, hasOwn, keysOf, mapEntries, setValues,
} = require('../inspect/intrinsics.js');
const { kClone, kTransfer } = require('./clone-keys.js');

// The global `Date` may be a fake clock's.
const { newDate } = binding('clone');

const NOT_PLAIN = Symbol('not plain');
const DEEPEST = 200;
const objectPrototype = Object.prototype;

class PlainCloner {
  /** @type {Map<object, object>} */
  #copies = new Map();

  /**
   * @param {any} value
   * @param {number} depth
   * @returns {unknown}
   */
  clone(value, depth) {
    if (typeof value !== 'object' || value === null) {
      return typeof value === 'function' || typeof value === 'symbol' ? NOT_PLAIN : value;
    }
    const known = this.#copies.get(value);
    if (known !== undefined) return known;
    if (depth > DEEPEST) return NOT_PLAIN;
    const outline = outlineOf(value);
    if (kindIn(outline) === Kind.OBJECT) return this.#cloneObject(value, outline, depth + 1);
    if (outline === Kind.ARRAY) return this.#cloneArray(value, depth + 1);
    if (outline === Kind.MAP) return this.#cloneMap(value, depth + 1);
    if (outline === Kind.SET) return this.#cloneSet(value, depth + 1);
    return outline === Kind.DATE ? this.#note(value, newDate(dateTime(value))) : NOT_PLAIN;
  }

  /**
   * @template {object} T
   * @param {object} original
   * @param {T} copy
   */
  #note(original, copy) {
    this.#copies.set(original, copy);
    return copy;
  }

  /**
   * @param {Record<string, unknown>} object
   * @param {number} outline
   * @param {number} depth
   */
  #cloneObject(object, outline, depth) {
    const keys = keysOf(object);
    if (!hasOnly(outline, keys) || kClone in object || kTransfer in object) return NOT_PLAIN;
    /** @type {Record<string, unknown>} */
    const copy = this.#note(object, {});
    for (let i = 0; i < keys.length; i++) {
      const descriptor = /** @type {PropertyDescriptor} */ (describeOwn(object, keys[i]));
      // Assigning to an inherited name, such as `__proto__`, may not make a property.
      if (!hasOwn(descriptor, 'value') || keys[i] in objectPrototype) return NOT_PLAIN;
      const item = this.clone(descriptor.value, depth);
      if (item === NOT_PLAIN) return item;
      copy[keys[i]] = item;
    }
    return copy;
  }

  /**
   * @param {unknown[]} array
   * @param {number} depth
   */
  #cloneArray(array, depth) {
    const copy = this.#note(array, /** @type {unknown[]} */ ([]));
    for (let i = 0; i < array.length; i++) {
      const item = hasOwn(array, i) ? this.clone(array[i], depth) : NOT_PLAIN;
      if (item === NOT_PLAIN) return item;
      copy[i] = item;
    }
    return copy;
  }

  /**
   * @param {Map<unknown, unknown>} map
   * @param {number} depth
   */
  #cloneMap(map, depth) {
    const copy = this.#note(map, new Map());
    for (const entry of mapEntries(map)) {
      const key = this.clone(entry[0], depth);
      const item = this.clone(entry[1], depth);
      if (key === NOT_PLAIN || item === NOT_PLAIN) return NOT_PLAIN;
      copy.set(key, item);
    }
    return copy;
  }

  /**
   * @param {Set<unknown>} set
   * @param {number} depth
   */
  #cloneSet(set, depth) {
    const copy = this.#note(set, new Set());
    for (const member of setValues(set)) {
      const item = this.clone(member, depth);
      if (item === NOT_PLAIN) return item;
      copy.add(item);
    }
    return copy;
  }
}

/** @param {unknown} value */
const clonePlain = (value) => new PlainCloner().clone(value, 0);

module.exports = { NOT_PLAIN, clonePlain };
