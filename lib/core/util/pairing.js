'use strict';

// Pairs off the members of two sets or maps, which may be in any order.

const { dateTime, isArray, keysOf } = require('../inspect/intrinsics.js');
const { isDate } = require('../../base/types.js');

const HINT_DEPTH = 4;
/** How many of an array's elements go into a hint. */
const HINT_ELEMENTS = 16;

/** @param {string} text */
function hashText(text) {
  let hash = text.length;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash, 31) + text.charCodeAt(i) | 0;
  return hash;
}

/**
 * A number that equal values usually share. It only says where to look first.
 * @param {any} value
 * @param {number} depth
 * @returns {number}
 */
function hintOf(value, depth) {
  if (typeof value === 'symbol' || typeof value === 'function') return 0;
  if (typeof value !== 'object' || value === null) return hashText(`${value}`);
  if (depth === 0) return 0;
  let hint = 0;
  if (isArray(value) || ArrayBuffer.isView(value)) {
    const list = /** @type {unknown[]} */ (value);
    for (let i = 0; i < Math.min(list.length, HINT_ELEMENTS); i++) {
      hint = Math.imul(hint, 31) + hintOf(list[i], depth - 1) | 0;
    }
    return hint;
  }
  const keys = keysOf(value);
  if (keys.length === 0 && isDate(value)) return dateTime(value) | 0;
  // A sum, as the order of keys does not count.
  for (const key of keys)
    hint = (hint + Math.imul(hashText(key) | 1, hintOf(value[key], depth - 1))) | 0;
  return hint;
}

/** @template T */
class Pairing {
  #pool;
  #matches;
  /** @type {(T | undefined)[]} For each item of the pool, what it has been given to. */
  #owners;
  /** @type {Uint8Array} */
  #isTaken;
  #low = 0;
  #high;
  /** @type {Map<number, number[]> | undefined} Places in the pool, by their hints. */
  #places;

  /**
   * @param {T[]} pool
   * @param {(item: T, wanted: T) => boolean} matches
   */
  constructor(pool, matches) {
    this.#pool = pool;
    this.#matches = matches;
    this.#owners = new Array(pool.length);
    this.#isTaken = new Uint8Array(pool.length);
    this.#high = pool.length - 1;
  }

  /**
   * @param {number} at
   * @param {T} need
   */
  #take(at, need) {
    if (this.#isTaken[at] || !this.#matches(this.#pool[at], need)) return false;
    this.#isTaken[at] = 1;
    this.#owners[at] = need;
    return true;
  }

  /** Whether the last item to match was the first that was left. */
  #isAscending = true;

  /** @param {T} need Collections that were built in the same or the opposite order match here. */
  #takeAnEnd(need) {
    for (let tries = 0; tries < 2 && this.#low <= this.#high; tries++) {
      if (this.#take(this.#isAscending ? this.#low : this.#high, need)) {
        if (this.#isAscending) this.#low++;
        else this.#high--;
        return true;
      }
      this.#isAscending = !this.#isAscending;
    }
    return false;
  }

  /** @param {T} need */
  #takeHinted(need) {
    this.#places ??= Map.groupBy(this.#pool.keys().filter((at) => !this.#isTaken[at]),
      (at) => hintOf(this.#pool[at], HINT_DEPTH));
    const places = this.#places.get(hintOf(need, HINT_DEPTH)) ?? [];
    const found = places.findLastIndex((at) => this.#take(at, need));
    if (found !== -1) places.splice(found, 1);
    return found !== -1;
  }

  /** @param {T} need */
  place(need) {
    return (this.#places === undefined && this.#takeAnEnd(need)) || this.#takeHinted(need) ||
      this.#pool.some((_, at) => this.#take(at, need));
  }

  /**
   * A loose or partial match may have used an item that only this one can use.
   * @param {T} need
   * @param {Set<number>} tried
   * @returns {boolean}
   */
  displace(need, tried) {
    return this.#pool.some((item, at) => {
      if (!this.#isTaken[at] || tried.has(at) || !this.#matches(item, need)) return false;
      const owner = /** @type {T} */ (this.#owners[at]);
      if (!this.place(owner) && !this.displace(owner, tried.add(at))) return false;
      this.#owners[at] = need;
      return true;
    });
  }
}

/**
 * Whether each of `wanted` can be given an item of `pool` to itself.
 * @template T
 * @param {T[]} pool
 * @param {T[]} wanted
 * @param {(item: T, wanted: T) => boolean} matches
 * @param {boolean} isStrict Whether things that match one thing also match each other.
 */
function pairOff(pool, wanted, matches, isStrict) {
  const pairing = new Pairing(pool, matches);
  return wanted.every(
    (need) => pairing.place(need) || (!isStrict && pairing.displace(need, new Set())),
  );
}

module.exports = { pairOff };
