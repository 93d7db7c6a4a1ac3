'use strict';

// What differs between the formats: their flush modes, their options, and how each is opened.

const { isAnyArrayBuffer } = require('../../base/types.js');
const { bytesOf } = require('../../core/buffer/memory.js');
const { codedError, invalidArgType, outOfRange } = require('../../base/errors.js');
const { validateInteger, validateNumber } = require('../../base/validate.js');
const { constants } = require('./constants.js');

const native = binding('zlib');

/**
 * @typedef {Record<string, any>} Options
 *
 * @typedef {object} Format
 * @property {boolean} [junkBreaks]  whether refused junk counts as corrupt input
 * @property {{none: number, full: number, finish: number, max: number}} flush
 * @property {(options: Options) => () => object} prepare  checks options; opens codecs with them
 */

// What zlib adds to the window's size to choose a wrapper.
const GZIP = 16;
const GZIP_OR_ZLIB = 32;

/**
 * @param {unknown} value  undefined and NaN stand for the fallback
 * @param {string} name
 * @param {number} min
 * @param {number} max
 * @param {number} fallback
 * @returns {number}
 */
function numberInRange(value, name, min, max, fallback) {
  if (value === undefined || Number.isNaN(value)) return fallback;
  validateNumber(value, name);
  const number = /** @type {number} */ (value);
  if (!Number.isFinite(number)) throw outOfRange(name, 'a finite number', number);
  if (number < min || number > max) {
    throw outOfRange(name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, number);
  }
  return Math.trunc(number);
}

/**
 * @param {Options} settings
 * @param {string} prefix  of their names in errors
 * @param {{level: number, strategy: number}} [fallback]
 */
function readTuning(
  settings,
  prefix,
  fallback = { level: constants.Z_DEFAULT_LEVEL, strategy: 0 },
) {
  return {
    level: numberInRange(
      settings.level,
      `${prefix}level`,
      constants.Z_MIN_LEVEL,
      constants.Z_MAX_LEVEL,
      fallback.level,
    ),
    strategy: numberInRange(
      settings.strategy,
      `${prefix}strategy`,
      constants.Z_DEFAULT_STRATEGY,
      constants.Z_FIXED,
      fallback.strategy,
    ),
  };
}

/** @param {Options} options */
function readDictionary({ dictionary }) {
  if (dictionary === undefined) return undefined;
  if (ArrayBuffer.isView(dictionary) || isAnyArrayBuffer(dictionary)) return bytesOf(dictionary);
  throw invalidArgType('options.dictionary',
    ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], dictionary);
}

/**
 * @param {Options} options
 * @param {'Brotli' | 'zstd'} library
 * @param {number} maxKey
 * @returns {number[]} each key followed by its value
 */
function readParameters({ params }, library, maxKey) {
  const seen = new Set();
  return Object.entries(params ?? {}).flatMap(([name, value]) => {
    const key = Number(name);
    if (!Number.isInteger(key) || key < 0 || key > maxKey || seen.has(key)) {
      throw codedError(RangeError, `ERR_${library.toUpperCase()}_INVALID_PARAM`,
        `${name} is not a valid ${library} parameter`);
    }
    seen.add(key);
    if (typeof value !== 'boolean') validateNumber(value, 'options.params[key]');
    return [key, value | 0];
  });
}

/**
 * @param {object | undefined} codec
 * @param {string} message
 */
function opened(codec, message) {
  if (codec === undefined) throw codedError(Error, 'ERR_ZLIB_INITIALIZATION_FAILED', message);
  return codec;
}

/**
 * @param {boolean} compress
 * @param {'zlib' | 'raw' | 'gzip' | 'detect'} wrapper
 * @returns {Format}
 */
function deflateFormat(compress, wrapper) {
  const { Z_NO_FLUSH, Z_FULL_FLUSH, Z_FINISH, Z_BLOCK, Z_MIN_WINDOWBITS } = constants;

  /** @param {Options} options */
  function readWindow({ windowBits }) {
    // Zero has the size read from the stream's header.
    const fromHeader = !compress && wrapper !== 'raw' && (windowBits ?? 0) === 0;
    const min = Z_MIN_WINDOWBITS + (compress && wrapper === 'gzip' ? 1 : 0);
    const bits = fromHeader ? 0 : numberInRange(windowBits, 'options.windowBits',
      min, constants.Z_MAX_WINDOWBITS, constants.Z_DEFAULT_WINDOWBITS);
    // zlib cannot write a raw stream with the smallest window.
    if (wrapper === 'raw') return -Math.max(bits, compress ? Z_MIN_WINDOWBITS + 1 : 0);
    return bits + { zlib: 0, gzip: GZIP, detect: GZIP_OR_ZLIB }[wrapper];
  }

  return {
    flush: { none: Z_NO_FLUSH, full: Z_FULL_FLUSH, finish: Z_FINISH, max: Z_BLOCK },
    prepare(options) {
      const window = readWindow(options);
      const { level, strategy } = readTuning(options, 'options.');
      const memLevel = numberInRange(options.memLevel, 'options.memLevel',
        constants.Z_MIN_MEMLEVEL, constants.Z_MAX_MEMLEVEL, constants.Z_DEFAULT_MEMLEVEL);
      const parameters = [window, level, memLevel, strategy].flatMap((value, key) => [key, value]);
      const dictionary = readDictionary(options);
      const single = options.rejectGarbageAfterEnd === true;
      return () => opened(native.openDeflate(compress, single, parameters, dictionary),
        'Initialization failed');
    },
  };
}

/**
 * @param {boolean} compress
 * @returns {Format}
 */
function brotliFormat(compress) {
  return {
    flush: {
      none: constants.BROTLI_OPERATION_PROCESS,
      full: constants.BROTLI_OPERATION_FLUSH,
      finish: constants.BROTLI_OPERATION_FINISH,
      max: constants.BROTLI_OPERATION_EMIT_METADATA,
    },
    prepare(options) {
      const parameters = readParameters(options, 'Brotli', constants.BROTLI_PARAM_NDIRECT);
      const dictionary = readDictionary(options);
      return () => opened(native.openBrotli(compress, false, parameters, dictionary),
        'Initialization failed');
    },
  };
}

/**
 * @param {boolean} compress
 * @returns {Format}
 */
function zstdFormat(compress) {
  const { ZSTD_e_continue: none, ZSTD_e_flush: full, ZSTD_e_end: finish } = constants;
  const maxKey = compress ? constants.ZSTD_c_overlapLog : constants.ZSTD_d_windowLogMax;
  return {
    flush: { none, full, finish, max: finish },
    junkBreaks: true,
    prepare(options) {
      const parameters = readParameters(options, 'zstd', maxKey);
      const dictionary = readDictionary(options);
      const { pledgedSrcSize } = options;
      if (pledgedSrcSize !== undefined)
        validateInteger(pledgedSrcSize, 'options.pledgedSrcSize', 0);
      return () => opened(native.openZstd(compress, false, parameters, dictionary, pledgedSrcSize),
        'Setting parameter failed');
    },
  };
}

/** By the name of each one's stream class. */
const FORMATS = {
  Deflate: deflateFormat(true, 'zlib'),
  Inflate: deflateFormat(false, 'zlib'),
  Gzip: deflateFormat(true, 'gzip'),
  Gunzip: deflateFormat(false, 'gzip'),
  DeflateRaw: deflateFormat(true, 'raw'),
  InflateRaw: deflateFormat(false, 'raw'),
  Unzip: deflateFormat(false, 'detect'),
  BrotliCompress: brotliFormat(true),
  BrotliDecompress: brotliFormat(false),
  ZstdCompress: zstdFormat(true),
  ZstdDecompress: zstdFormat(false),
};

module.exports = { FORMATS, numberInRange, readTuning };
