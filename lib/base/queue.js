'use strict';

/**
 * First in, first out, in a ring that doubles when it is full.
 * @template T
 */
class Queue {
  /** @type {(T | undefined)[]} Its length is a power of two. */
  #ring = [undefined, undefined];
  #start = 0;
  length = 0;

  /** @param {T} item */
  push(item) {
    if (this.length === this.#ring.length) this.#grow();
    this.#ring[(this.#start + this.length++) & (this.#ring.length - 1)] = item;
  }

  #grow() {
    const old = this.#ring;
    const ring = new Array(old.length * 2);
    for (let i = 0; i < ring.length; i++) {
      ring[i] = i < old.length ? old[(this.#start + i) & (old.length - 1)] : undefined;
    }
    this.#ring = ring;
    this.#start = 0;
  }

  /** There must be one. */
  get first() {
    return /** @type {T} */ (this.#ring[this.#start]);
  }

  shift() {
    const item = this.first;
    this.#ring[this.#start] = undefined;
    this.#start = (this.#start + 1) & (this.#ring.length - 1);
    this.length--;
    return item;
  }

  clear() {
    if (this.length === 0) return;
    this.#ring = [undefined, undefined];
    this.#start = this.length = 0;
  }
}

module.exports = { Queue };
