'use strict';

// A codec with no stream. ssh2 takes this class from `_handle.constructor` and drives it by hand.

const { invalidArgValue } = require('../../base/errors.js');
const { Codec } = require('./codec.js');
const { constants } = require('./constants.js');
const { FORMATS } = require('./formats.js');

/** @typedef {InstanceType<typeof Codec>} OpenCodec */

/** By the constant that names each, such as DEFLATE. */
const MODES = new Map(
  Object.entries(FORMATS).map(([name, format]) => [constants[name.toUpperCase()], format]));

class BareHandle {
  #format;
  /** @type {OpenCodec | undefined} */
  #codec;
  /** @type {((message: string, errno: number, code: string) => void) | undefined} */
  onerror;

  /** @param {number} mode */
  constructor(mode) {
    const format = typeof mode === 'number' ? MODES.get(mode) : undefined;
    if (format === undefined) throw invalidArgValue('mode', mode);
    this.#format = format;
  }

  /**
   * @param {number} windowBits
   * @param {number} level
   * @param {number} memLevel
   * @param {number} strategy
   * @param {Uint32Array<ArrayBuffer>} writeState
   * @param {unknown} _onWritten Only an asynchronous write would call it.
   * @param {Uint8Array} [dictionary]
   */
  init(windowBits, level, memLevel, strategy, writeState, _onWritten, dictionary) {
    this.#codec = new Codec(this.#format, { windowBits, level, memLevel, strategy, dictionary });
    this.#codec.writeState = writeState;
  }

  /** @param {Parameters<OpenCodec['writeSync']>} args */
  writeSync(...args) {
    try {
      /** @type {OpenCodec} */ (this.#codec).writeSync(...args);
    } catch (error) {
      if (this.onerror === undefined || error.errno === undefined) throw error;
      this.onerror(error.message, error.errno, error.code);
    }
  }

  close() {
    this.#codec?.close();
  }
}

module.exports = { BareHandle };
