'use strict';

const { deprecate } = require('../../base/deprecate.js');
const { invalidArgType, outOfRange } = require('../../base/errors.js');
const { format, formatWithOptions } = require('../inspect/format.js');
const { inspect } = require('../inspect/inspect.js');
const { defineLazyExports } = require('../../base/lazy.js');
const { addressError, errnoError } = require('../../base/system-errors.js');
const { callbackify, promisify } = require('./promisify.js');
const { validateNumber, validateOneOf, validateString } = require('../../base/validate.js');
const types = require('../../base/types.js');

const systemErrors = binding('systemErrors');

/**
 * @param {Function} ctor
 * @param {Function} superCtor
 */
function inherits(ctor, superCtor) {
  if (ctor === undefined || ctor === null) throw invalidArgType('ctor', 'Function', ctor);
  if (superCtor === undefined || superCtor === null) {
    throw invalidArgType('superCtor', 'Function', superCtor);
  }
  if (superCtor.prototype === undefined) {
    throw invalidArgType('superCtor.prototype', 'Object', undefined);
  }
  Object.defineProperty(ctor, 'super_', { value: superCtor, writable: true, configurable: true });
  Object.setPrototypeOf(ctor.prototype, superCtor.prototype);
}

/**
 * @param {number} err
 * @param {(errno: number) => string} lookUp
 */
function describeErrno(err, lookUp) {
  validateNumber(err, 'err');
  if (err >= 0 || !Number.isSafeInteger(err)) throw outOfRange('err', 'a negative integer', err);
  return err === (err | 0) ? lookUp(err) : `Unknown system error ${err}`;
}

/**
 * @param {number} err
 * @param {string} syscall
 * @param {string} [address]
 * @param {number} [port]
 * @param {string} [local]
 */
function exceptionWithHostPort(err, syscall, address, port, local) {
  describeErrno(err, systemErrors.name);
  const error = addressError(err, syscall, address, port);
  if (local) error.message += ` - Local (${local})`;
  Error.captureStackTrace(error, exceptionWithHostPort);
  return error;
}

/**
 * @param {number} err
 * @param {string} syscall
 * @param {string} [original]
 */
function errnoException(err, syscall, original) {
  describeErrno(err, systemErrors.name);
  const error = errnoError(err, syscall, original);
  Error.captureStackTrace(error, errnoException);
  return error;
}

/**
 * @param {Record<string, unknown>} target
 * @param {any} source
 */
function _extend(target, source) {
  if (source === null || typeof source !== 'object') return target;
  for (const key of Object.keys(source).reverse()) target[key] = source[key];
  return target;
}

const util = {
  _errnoException: errnoException,
  _exceptionWithHostPort: exceptionWithHostPort,
  _extend: deprecate(
    _extend,
    'The `util._extend` API is deprecated. Please use Object.assign() instead.',
    'DEP0060',
  ),
  isArray: deprecate(
    Array.isArray,
    'The `util.isArray` API is deprecated. Please use `Array.isArray()` instead.',
    'DEP0044',
  ),
  callbackify,
  deprecate,
  format,
  formatWithOptions,
  inherits,
  inspect,
  promisify,
  types,

  /** @param {string} signalCode */
  convertProcessSignalToExitCode(signalCode) {
    /** @type {Record<string, number>} */
    const signals = /** @type {any} */ (require('../../base/os-constants.js')).signals;
    validateOneOf(signalCode, 'signalCode', Object.keys(signals));
    return 128 + signals[signalCode];
  },

  getSystemErrorMap() {
    return new Map(systemErrors.all().map(([errno, name, message]) => [errno, [name, message]]));
  },

  /** @param {number} err */
  getSystemErrorMessage(err) {
    return describeErrno(err, systemErrors.message);
  },

  /** @param {number} err */
  getSystemErrorName(err) {
    return describeErrno(err, systemErrors.name);
  },

  /**
   * @param {unknown} a
   * @param {unknown} b
   * @param {boolean} [skipPrototype]
   */
  isDeepStrictEqual(a, b, skipPrototype) {
    return require('./equality.js').isDeepStrictEqual(a, b, skipPrototype);
  },

  /** @param {Promise<unknown>} promise */
  markPromiseAsHandled(promise) {
    if (!types.isPromise(promise)) throw invalidArgType('promise', 'Promise', promise);
    Promise.prototype.then.call(promise, undefined, () => {});
  },

  /** @param {boolean} enabled */
  setTraceSigInt(enabled) {
    if (enabled) throw require('../../base/errors.js').unsupported('util.setTraceSigInt');
  },

  /** @param {string} str */
  stripVTControlCharacters(str) {
    validateString(str, 'str');
    return require('../inspect/width.js').stripEscapes(str);
  },

  /** @param {unknown} input */
  toUSVString(input) {
    return `${input}`.toWellFormed();
  },
};

defineLazyExports(util, [
  [() => require('../text/codecs.js'), ['TextDecoder', 'TextEncoder']],
  [() => require('./call-sites.js'), ['getCallSites']],
  [() => require('./debuglog.js'), ['debuglog']],
  [() => ({ debug: require('./debuglog.js').debuglog }), ['debug']],
  [() => require('./diff.js'), ['diff']],
  [() => require('./mime.js'), ['MIMEParams', 'MIMEType']],
  [() => require('./parse-args.js'), ['parseArgs']],
  [() => require('./parse-env.js'), ['parseEnv']],
  [() => require('./rate-limit.js'), ['debounce', 'throttle']],
  [() => require('./style-text.js'), ['styleText']],
  [() => require('../web/abort.js'), [
    'aborted', 'transferableAbortController', 'transferableAbortSignal',
  ]],
]);

module.exports = util;
