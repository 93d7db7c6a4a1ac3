'use strict';

// Everything that the readable-stream bundle takes from gyre; the patches in
// deps/vendor/readable-stream show where each piece is used.

const { Buffer } = require('../buffer/index.js');
const { getContext, setContext } = require('../../prelude/context.js');
const { nextTick } = require('../../prelude/ticks.js');
const errors = require('../../base/errors.js');
const { addAbortListener } = require('../events/abort-listener.js');
const validators = require('../../base/validate.js');
const { STREAM_ERROR_CODES, combineErrors, streamError } = require('./errors.js');

/**
 * The package makes its errors with `new`.
 * @param {(...args: any[]) => Error} make
 */
function constructible(make) {
  return function (/** @type {unknown[]} */ ...args) {
    return make(...args);
  };
}

/** @type {Record<string, Function>} */
const codes = {
  ERR_INVALID_ARG_TYPE: constructible(errors.invalidArgType),
  ERR_INVALID_ARG_VALUE: constructible(errors.invalidArgValue),
  ERR_INVALID_RETURN_VALUE: constructible(errors.invalidReturnValue),
  ERR_MISSING_ARGS: constructible(errors.missingArgs),
  ERR_OUT_OF_RANGE: constructible(errors.outOfRange),
  ERR_UNKNOWN_ENCODING: constructible(errors.unknownEncoding),
};
for (const code of STREAM_ERROR_CODES) {
  codes[code] = constructible((subject) => streamError(code, subject));
}

/**
 * A listener table with a slot for each common event. Unlike a bare dictionary, it is made by
 * copying one hidden class, which it keeps as listeners come and go.
 */
class StreamListeners {
  /** @type {unknown} */ close = undefined;
  /** @type {unknown} */ error = undefined;
  /** @type {unknown} */ prefinish = undefined;
  /** @type {unknown} */ finish = undefined;
  /** @type {unknown} */ drain = undefined;
  /** @type {unknown} */ data = undefined;
  /** @type {unknown} */ end = undefined;
  /** @type {unknown} */ readable = undefined;
}
Object.setPrototypeOf(StreamListeners.prototype, null);
Reflect.deleteProperty(StreamListeners.prototype, 'constructor');

/** @param {{ _events: unknown, _eventsCount: number }} stream */
function reserveListeners(stream) {
  if (stream._events !== undefined) return;
  stream._events = new StreamListeners();
  stream._eventsCount = 0;
}

/**
 * @param {string} encoding
 * @param {unknown} chunk
 */
function checkEncoding(encoding, chunk) {
  const known = encoding === 'buffer' ? typeof chunk !== 'string' : Buffer.isEncoding(encoding);
  if (!known) throw errors.unknownEncoding(encoding);
  return encoding;
}

/** @param {{ defaultEncoding?: string } | undefined} options */
function defaultEncodingOf(options) {
  const encoding = options?.defaultEncoding ?? 'utf8';
  return encoding === 'utf8' || encoding === 'utf-8' ? 'utf8' : checkEncoding(encoding, '');
}

/**
 * Looks at `process.stdout` only if `stream` may be it, since looking creates it.
 * @param {{ fd?: number, _isStdio?: boolean }} stream
 */
function isProcessOutput(stream) {
  if (!stream._isStdio && stream.fd !== 1 && stream.fd !== 2) return false;
  return stream === process.stdout || stream === process.stderr;
}

/** @param {{ closed?: unknown, destroyed?: unknown } | undefined} stream */
function checkPipeTarget(stream) {
  if (stream?.closed || stream?.destroyed) throw streamError('ERR_STREAM_UNABLE_TO_PIPE');
}

/**
 * @param {Function} callback
 * @returns {(...args: unknown[]) => void}
 */
function once(callback) {
  let called = false;
  return /** @this {unknown} */ function (...args) {
    if (called) return;
    called = true;
    Reflect.apply(callback, this, args);
  };
}

/**
 * Makes `callback` run in the present async context, whoever calls it.
 * @param {Function} callback
 * @returns {Function}
 */
function keepContext(callback) {
  const context = getContext();
  if (context === undefined) return callback;
  return /** @this {unknown} */ function (/** @type {unknown[]} */ ...args) {
    const outer = getContext();
    setContext(context);
    try {
      Reflect.apply(callback, this, args);
    } finally {
      setContext(outer);
    }
  };
}

module.exports = {
  buffers: { Buffer },
  errors: { AbortError: errors.AbortError, aggregateTwoErrors: combineErrors, codes },
  scheduler: { nextTick },
  util: {
    addAbortListener,
    AbortSignalAny: (/** @type {any[]} */ signals) =>
      require('../web/abort.js').AbortSignal.any(signals),
    createDeferredPromise: () => Promise.withResolvers(),
    debuglog: () => () => {},
    deprecate: (/** @type {Function} */ fn) => fn,
    inspect: (/** @type {unknown} */ value, /** @type {object} */ options) =>
      require('../inspect/inspect.js').inspect(value, options),
    kEmptyObject: Object.freeze({ __proto__: null }),
    once,
  },
  validators,
  checkEncoding,
  checkPipeTarget,
  createDecoder: (/** @type {string} */ encoding) =>
    new (require('../text/string-decoder.js').StringDecoder)(encoding),
  defaultEncodingOf,
  isProcessOutput,
  keepContext,
  loadAbortController: () => require('../web/abort.js').AbortController,
  loadBlob: () => require('../buffer/blob.js').Blob,
  reserveListeners,
};
