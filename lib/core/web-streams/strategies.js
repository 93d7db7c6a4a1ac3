'use strict';

const { codedError } = require('../../base/errors.js');
const { validateObject } = require('../../base/validate.js');

/** @param {any} init */
function readMark(init) {
  validateObject(init, 'init');
  const { highWaterMark } = init;
  if (highWaterMark !== undefined) return +highWaterMark;
  throw codedError(TypeError, 'ERR_MISSING_OPTION', 'init.highWaterMark is required');
}

// Both must be named `size`.
const byLength = { size: (/** @type {ArrayBufferView} */ chunk) => chunk.byteLength };
const byCount = { size: () => 1 };

class ByteLengthQueuingStrategy {
  #highWaterMark;
  #size = byLength.size;

  /** @param {unknown} init */
  constructor(init) {
    this.#highWaterMark = readMark(init);
  }

  get highWaterMark() { return this.#highWaterMark; }
  get size() { return this.#size; }
}

class CountQueuingStrategy {
  #highWaterMark;
  #size = byCount.size;

  /** @param {unknown} init */
  constructor(init) {
    this.#highWaterMark = readMark(init);
  }

  get highWaterMark() { return this.#highWaterMark; }
  get size() { return this.#size; }
}

module.exports = { ByteLengthQueuingStrategy, CountQueuingStrategy };
