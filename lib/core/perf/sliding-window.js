'use strict';

// A histogram of only the latest values, which leave it a chunk at a time.

const { illegalConstructor, invalidArgValue } = require('../../base/errors.js');
const { validateInteger, validateObject } = require('../../base/validate.js');
const { now } = require('../../prelude/clock.js');
const { Histogram, Samples, toPositive, toShape } = require('./histogram.js');

const MOST_CHUNKS = 1024;
const LONGEST_CHUNK_MS = 18_446_744_073_709;
const CONSTRUCTING = Symbol('constructing');

class SlidingWindowHistogram {
  #options;
  #shape;
  /** @type {Map<number, Samples>} By a number that grows with time or with records. */
  #chunks = new Map();
  #start = now();
  #records = 0;

  /**
   * @param {symbol} key
   * @param {Record<string, any>} options
   */
  constructor(key, options) {
    if (key !== CONSTRUCTING) throw illegalConstructor();
    this.#options = options;
    this.#shape = toShape(options);
  }

  /** Drops the chunks that are too old, and returns the number of the newest. */
  #rotate() {
    const { chunks, chunkDuration, recordsPerChunk } = this.#options;
    const newest = Math.floor(chunkDuration === undefined
      ? (this.#records - 1) / recordsPerChunk
      : (now() - this.#start) / chunkDuration);
    for (const number of this.#chunks.keys()) {
      if (number > newest - chunks) break;
      this.#chunks.delete(number);
    }
    return newest;
  }

  /** @param {number | bigint} val */
  record(val) {
    const value = toPositive(val, 'val');
    this.#records++;
    const newest = this.#rotate();
    const chunk = this.#chunks.get(newest) ?? new Samples(...this.#shape);
    this.#chunks.set(newest, chunk);
    chunk.record(value);
  }

  snapshot() {
    this.#rotate();
    const sum = new Samples(...this.#shape);
    for (const chunk of this.#chunks.values()) sum.add(chunk);
    return new Histogram(sum);
  }

  reset() {
    this.#chunks.clear();
    this.#start = now();
    this.#records = 0;
  }
}

/** @param {Record<string, any>} options */
function createSlidingWindowHistogram(options) {
  validateObject(options, 'options');
  const { chunks, chunkDuration, recordsPerChunk, lowest, highest, figures } = options;
  validateInteger(chunks, 'options.chunks', 1, MOST_CHUNKS);
  if ((chunkDuration === undefined) === (recordsPerChunk === undefined)) {
    throw invalidArgValue('options', options,
      'must specify exactly one of "chunkDuration" or "recordsPerChunk"');
  }
  if (chunkDuration === undefined) validateInteger(recordsPerChunk, 'options.recordsPerChunk', 1);
  else validateInteger(chunkDuration, 'options.chunkDuration', 1, LONGEST_CHUNK_MS);
  return new SlidingWindowHistogram(CONSTRUCTING,
    { chunks, chunkDuration, recordsPerChunk, lowest, highest, figures });
}

module.exports = { createSlidingWindowHistogram };
