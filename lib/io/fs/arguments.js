'use strict';

// Checks the kinds of argument that many operations share, and puts them as the binding wants them.

const { Buffer } = require('../../core/buffer/buffer.js');
const { codedError, invalidArgType, invalidArgValue } = require('../../base/errors.js');
const {
  validateAbortSignal,
  validateInt32,
  validateInteger,
  validateUint32,
} = require('../../base/validate.js');
const { constants } = require('./constants.js');
const { isUtf8 } = require('./encoding.js');

const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = constants;

const REPLACE = O_TRUNC | O_CREAT;
const APPEND = O_APPEND | O_CREAT;
const OPEN_FLAGS = new Map([
  ['r', O_RDONLY],
  ['r+', O_RDWR],
  ['w', REPLACE | O_WRONLY],
  ['w+', REPLACE | O_RDWR],
  ['a', APPEND | O_WRONLY],
  ['a+', APPEND | O_RDWR],
]);
// A modifier may stand on either side of its letter.
for (const [plain, flags] of [...OPEN_FLAGS]) {
  const [letter, plus = ''] = plain;
  /** @type {(modifier: string, flag: number) => unknown} */
  const allow = (modifier, flag) =>
    OPEN_FLAGS.set(letter + modifier + plus, flags | flag).set(modifier + plain, flags | flag);
  if (letter !== 'w') allow('s', O_SYNC);
  if (letter !== 'r') allow('x', O_EXCL);
}

/** @type {Readonly<Record<string, any>>} */
const NO_OPTIONS = Object.freeze({});

/**
 * @param {any} value
 * @param {string} [name]
 * @returns {FsBinding.Path} A string or a Buffer.
 */
function toPath(value, name = 'path') {
  const path = typeof value === 'string' ? value : objectToPath(value, name);
  if (typeof path === 'string' ? path.includes('\0') : path.includes(0)) {
    throw invalidArgValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

/**
 * @param {any} value
 * @param {string} name
 * @returns {FsBinding.Path}
 */
function objectToPath(value, name) {
  if (require('../../base/types.js').isUint8Array(value)) {
    return Buffer.isBuffer(value) ? value : Buffer.from(value);
  }
  const { fileURLToPath, isURL } = require('../../core/url/file-url.js');
  if (isURL(value)) return fileURLToPath(value);
  throw invalidArgType(name, ['string', 'Buffer', 'URL'], value);
}

/**
 * @param {any} fd
 * @returns {number}
 */
function toDescriptor(fd) {
  validateInt32(fd, 'fd', 0);
  return fd | 0;
}

/**
 * Whether an argument that may be a path or a descriptor is the latter.
 * @param {unknown} value
 * @returns {value is number}
 */
function isDescriptor(value) {
  return typeof value === 'number' && value === (value | 0);
}

/**
 * Options that may be given as just the encoding.
 * @param {any} options
 * @returns {Readonly<Record<string, any>>}
 */
function toOptions(options) {
  if (options === undefined || options === null || typeof options === 'function') return NO_OPTIONS;
  if (typeof options === 'string') options = { encoding: options };
  else if (typeof options !== 'object')
    throw invalidArgType('options', ['string', 'Object'], options);

  const { encoding, signal } = options;
  if (!isUtf8(encoding) && encoding !== 'buffer' && !Buffer.isEncoding(encoding)) {
    throw invalidArgValue('encoding', encoding, 'is invalid encoding');
  }
  if (signal !== undefined) validateAbortSignal(signal, 'options.signal');
  return options;
}

/**
 * @param {any} flags
 * @returns {number}
 */
function toOpenFlags(flags) {
  if (typeof flags === 'number') {
    validateInt32(flags, 'flags');
    return flags;
  }
  const parsed = OPEN_FLAGS.get(flags ?? 'r');
  if (parsed === undefined) throw invalidArgValue('flags', flags);
  return parsed;
}

/**
 * @param {any} mode
 * @param {number} [fallback]
 * @returns {number}
 */
function toMode(mode, fallback, name = 'mode') {
  mode ??= fallback;
  if (typeof mode === 'string') {
    if (!/^[0-7]+$/.test(mode)) {
      throw invalidArgValue(name, mode, 'must be a 32-bit unsigned integer or an octal string');
    }
    mode = Number.parseInt(mode, 8);
  }
  validateUint32(mode, name);
  return mode;
}

/**
 * The three flag bits of access() and copyFile().
 * @param {unknown} mode
 */
function toModeBits(mode) {
  if (mode === undefined || mode === null) return 0;
  if (typeof mode !== 'number') {
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'mode must be int32 or null/undefined');
  }
  if (!(mode > -1 && mode < 8)) {
    const range = Number.isFinite(mode) ? ': >= 0 && <= 7' : '';
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `mode is out of range${range}`);
  }
  return mode | 0;
}

/**
 * A user or group id, where -1 (all bits set) means "leave it".
 * @param {any} id
 * @param {string} name
 */
function toOwnerId(id, name) {
  validateInteger(id, name, -1, 2 ** 32 - 1);
  return id >>> 0;
}

/**
 * @param {any} time A Date, or seconds as a number or a numeric string.
 * @param {string} [name]
 * @returns {number}
 */
function toUnixTimestamp(time, name = 'time') {
  if (typeof time === 'string' && !Number.isNaN(Number(time))) return Number(time);
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (require('../../base/types.js').isDate(time)) return time.getTime() / 1000;
  throw invalidArgType(name, ['Date', 'Time in seconds'], time);
}

module.exports = {
  isDescriptor,
  toDescriptor,
  toMode,
  toModeBits,
  toOpenFlags,
  toOptions,
  toOwnerId,
  toPath,
  toUnixTimestamp,
};
