'use strict';

// --test-randomize. A seed gives the order that it gives on Node, so one from a failed run on
// either repeats on the other: each list draws from a Mulberry32 generator of its own.

const { option } = require('../../base/options.js');
const { validateBoolean, validateUint32 } = require('../../base/validate.js');

const SEEDS = 2 ** 32;

/**
 * @param {{ randomize?: unknown, randomSeed?: any }} options
 * @returns {number | undefined} Undefined for the order of declaration.
 */
function resolveSeed({ randomize = false, randomSeed }) {
  validateBoolean(randomize, 'options.randomize');
  if (randomSeed === undefined) return randomize ? Math.floor(Math.random() * SEEDS) : undefined;
  validateUint32(randomSeed, 'options.randomSeed');
  return randomSeed;
}

function seedFromFlags() {
  const text = option('--test-random-seed');
  const randomSeed = text === undefined ? undefined : Number(text);
  if (randomSeed !== undefined) validateUint32(randomSeed, '--test-random-seed');
  return resolveSeed({ randomize: Boolean(option('--test-randomize')), randomSeed });
}

class RandomOrder {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed;
  }

  #draw() {
    let bits = this.#state = (this.#state + 0x6d2b79f5) | 0;
    bits = Math.imul(bits ^ (bits >>> 15), bits | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / SEEDS;
  }

  /**
   * Brings one of the items from `position` on to that position.
   * @param {unknown[]} items
   * @param {number} position
   */
  choose(items, position) {
    const index = position + Math.floor(this.#draw() * (items.length - position));
    items.splice(position, 0, ...items.splice(index, 1));
  }

  /**
   * @template T
   * @param {T[]} items
   */
  shuffled(items) {
    const result = [...items];
    for (let position = 0; position < result.length; position++) this.choose(result, position);
    return result;
  }
}

/** @param {number} seed */
const describeSeed = (seed) => `Randomized test order seed: ${seed}`;

module.exports = { RandomOrder, describeSeed, resolveSeed, seedFromFlags };
