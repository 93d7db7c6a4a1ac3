// Random choices that depend only on a seed.
import { hash } from 'node:crypto';

export class Random {
  #seed;
  #draws = 0;

  constructor(seed) {
    this.#seed = seed;
  }

  /** From 0 up to, but not including, 1. */
  #fraction() {
    return hash('sha256', `${this.#seed}:${this.#draws++}`, 'buffer').readUInt32LE() / 2 ** 32;
  }

  chance(probability) {
    return this.#fraction() < probability;
  }

  /** Both ends are included. */
  between(low, high) {
    return low + Math.floor(this.#fraction() * (high - low + 1));
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** Picks an item in proportion to its whole-number `weight`. */
  pickWeighted(items) {
    return this.pick(items.flatMap((item) => Array(item.weight).fill(item)));
  }
}
