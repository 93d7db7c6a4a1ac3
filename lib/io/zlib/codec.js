'use strict';

// A native codec with the chunk of memory that its output is being written to.

const buffers = require('../../core/buffer/index.js');
const { allocate, newUnfilled } = require('../../core/buffer/memory.js');
const { codedError } = require('../../base/errors.js');
const { validateBoolean } = require('../../base/validate.js');
const { getContext, setContext } = require('../../prelude/context.js');
const { codes, constants } = require('./constants.js');
const { numberInRange } = require('./formats.js');

const native = binding('zlib');

// Read once, at load: programs lower `kMaxLength` before then to bound every stream.
const { Buffer, kMaxLength } = buffers;
// zlib counts in 32 bits.
const MAX_RUN = 2 ** 30;
const LARGEST_JOINED_CHUNK = 256 * 1024;

/**
 * @typedef {object} Step
 * @property {Error} [error]
 * @property {boolean} [broken]  whether the error is the library's, which cannot go on
 * @property {number} read
 * @property {Buffer} output
 * @property {boolean} more  whether to run again, on what is left of the input
 */

/** @param {number} limit */
function tooLarge(limit) {
  return codedError(RangeError, 'ERR_BUFFER_TOO_LARGE',
    `Cannot create a Buffer larger than ${limit} bytes`);
}

/** @param {[string, number, string]} failure */
function toError([message, errno, code]) {
  return Object.assign(new Error(message), { errno, code: code || codes[errno] });
}

class Codec {
  #open;
  #native;
  #space;
  /** @type {{level: number, strategy: number} | undefined} */
  #tuning;
  #tuned = false;
  /** As with a handle, its events keep the async context in which it was made. */
  #context = getContext();
  busy = false;
  /** Room left in the output, then input left, after writeSync. */
  writeState = new Uint32Array(2);

  /**
   * @param {import('./formats.js').Format} format
   * @param {import('./formats.js').Options} options
   */
  constructor(format, options) {
    const { none, finish, max } = format.flush;
    this.#open = format.prepare(options);
    this.format = format;
    this.chunkSize = numberInRange(options.chunkSize, 'options.chunkSize',
      constants.Z_MIN_CHUNK, Infinity, constants.Z_DEFAULT_CHUNK);
    this.flush = numberInRange(options.flush, 'options.flush', 0, max, none);
    this.finishFlush = numberInRange(options.finishFlush, 'options.finishFlush', 0, max, finish);
    this.maxOutputLength = numberInRange(options.maxOutputLength, 'options.maxOutputLength',
      1, kMaxLength, kMaxLength);
    const { rejectGarbageAfterEnd = false } = options;
    validateBoolean(rejectGarbageAfterEnd, 'options.rejectGarbageAfterEnd');
    this.rejectGarbage = rejectGarbageAfterEnd;
    this.#native = this.#open();
    this.#space = this.#newChunk();
  }

  #newChunk() {
    return Buffer.alloc(Math.min(this.chunkSize, MAX_RUN));
  }

  get space() {
    return this.#space;
  }

  close() {
    native.close(this.#native);
  }

  reset() {
    if (this.busy) throw new Error('Cannot reset zlib stream while a write is in progress');
    native.close(this.#native);
    this.#native = this.#open();
    this.#tuned = false;
  }

  /** @param {{level: number, strategy: number}} tuning  takes effect with the next run */
  tune(tuning) {
    this.#tuning = tuning;
    this.#tuned = false;
  }

  /**
   * @param {Uint8Array} input
   * @param {number} flush
   * @param {(outcome: ZlibOutcome) => void} [done]
   */
  #run(input, flush, done) {
    if (this.#tuning !== undefined && !this.#tuned) {
      native.tune(this.#native, this.#tuning.level, this.#tuning.strategy);
      this.#tuned = true;
    }
    if (this.#space.length === 0) this.#space = this.#newChunk();
    return input.length > MAX_RUN
      ? native.run(
          this.#native,
          this.format.flush.none,
          input.subarray(0, MAX_RUN),
          this.#space,
          done,
        )
      : native.run(this.#native, flush, input, this.#space, done);
  }

  /**
   * @param {Uint8Array} input
   * @param {ZlibOutcome} outcome
   * @returns {Step}
   */
  #settle(input, outcome) {
    if (outcome.length === 3) {
      return { error: toError(outcome), broken: true, read: 0, output: allocate(0), more: false };
    }
    const [read, written] = outcome;
    const output = this.#space.subarray(0, written);
    this.#space = this.#space.subarray(written);
    const more = this.#space.length === 0 || (read === MAX_RUN && input.length > MAX_RUN);
    if (more || read === input.length || !this.rejectGarbage) return { read, output, more };
    const error = codedError(TypeError, 'ERR_TRAILING_JUNK_AFTER_STREAM_END',
      'Trailing junk found after the end of the compressed stream');
    return { error, broken: this.format.junkBreaks, read, output, more };
  }

  /**
   * Fills at most one chunk of output, on the thread pool.
   * @param {Uint8Array} input  not resizable
   * @param {number} flush
   * @param {(step: Step) => void} done
   */
  step(input, flush, done) {
    this.#run(input, flush, (outcome) => {
      setContext(this.#context);
      this.busy = false;
      done(this.#settle(input, outcome));
    });
    this.busy = true;
  }

  /**
   * Converts all of the input at once.
   * @param {Uint8Array} input
   * @param {number} flush
   * @returns {{buffer: Buffer, read: number}}
   */
  convert(input, flush) {
    const outputs = [];
    let size = 0;
    let rest = input;
    for (let more = true; more;) {
      const step = this.#settle(rest, this.#run(rest, flush));
      if (step.error) throw step.error;
      outputs.push(step.output);
      size += step.output.length;
      if (size > this.maxOutputLength) throw tooLarge(this.maxOutputLength);
      if (step.read > 0) rest = rest.subarray(step.read);
      more = step.more;
      // Nobody sees these chunks, so they need no clearing, and may grow to save calls.
      if (more && this.#space.length === 0) {
        this.#space = newUnfilled(Math.min(Math.max(size, this.chunkSize), LARGEST_JOINED_CHUNK));
      }
    }
    if (outputs.length > 1) this.#space = allocate(0);
    const buffer = outputs.length === 1 ? outputs[0] : Buffer.concat(outputs, size);
    return { buffer, read: input.length - rest.length };
  }

  /**
   * Undocumented, but packages that inflate into buffers of their own call it on `_handle`.
   * @param {number} flush
   * @param {Uint8Array} input
   * @param {number} inputStart
   * @param {number} inputSize
   * @param {Uint8Array} output
   * @param {number} outputStart
   * @param {number} outputSize
   */
  writeSync(flush, input, inputStart, inputSize, output, outputStart, outputSize) {
    const outcome = native.run(this.#native, flush,
      input.subarray(inputStart, inputStart + inputSize),
      output.subarray(outputStart, outputStart + outputSize));
    if (outcome.length === 3) throw toError(outcome);
    this.writeState.set([outputSize - outcome[1], inputSize - outcome[0]]);
  }
}

module.exports = { Codec, tooLarge };
