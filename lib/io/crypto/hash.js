'use strict';

const { findEncoding } = require('../../core/buffer/encodings.js');
const { newBuffer } = require('../../core/buffer/memory.js');
const { codedError, invalidArgValue } = require('../../base/errors.js');
const { validateObject, validateString, validateUint32 } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');
const { dataBytes, findDigest, getDigest, invalidDigest, listNames } = require('./inputs.js');
const { inheritStreamLazily } = require('./lazy-stream.js');
const { secretBytes } = require('./material.js');

const native = binding('digests');

/** @typedef {import('./inputs.js').Digest} Digest */
/** @typedef {{outputLength?: number, encoding?: string}} Options  and a stream's own */
/** @typedef {any} Stream  readable-stream has no types */

const kState = Symbol('state');
/** Takes digests on their way to becoming text. */
const scratch = newBuffer(64);
/** SHAKE's sizes when none is asked for, by its strength in bits. */
const SHAKE_SIZES = { 128: 16, 256: 32 };

/**
 * @param {Digest} digest
 * @param {string} name
 * @param {number | undefined} outputLength
 */
function outputSize(digest, name, outputLength) {
  if (outputLength === undefined) {
    if (digest.size > 0) return digest.size;
    warnOnce('Creating SHAKE128/256 digests without an explicit options.outputLength is ' +
      'deprecated.', 'DeprecationWarning', 'DEP0198');
    return SHAKE_SIZES[name.endsWith('128') ? 128 : 256];
  }
  validateUint32(outputLength, 'options.outputLength');
  if (digest.extendable || outputLength === digest.size) return outputLength;
  throw codedError(Error, 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH',
    `Output length ${outputLength} is invalid for ${name}, which does not support XOF`);
}

/**
 * @param {number} size
 * @param {import('../../core/buffer/encodings.js').Encoding | undefined} encoding
 * @param {(output: Uint8Array) => boolean} fill
 */
function produce(size, encoding, fill) {
  const output = encoding && size <= scratch.length ? scratch.subarray(0, size) : newBuffer(size);
  if (!fill(output)) throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Digest failed');
  return encoding ? encoding.read(output, 0, size) : output;
}

function alreadyFinished() {
  return codedError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
}

/** The part of a Hash or Hmac that is not a stream. */
class Hasher {
  /** Set once digest() has been called. */
  closed = false;
  /** @type {Buffer | undefined} What the stream gave out, which digest() may still ask for. */
  streamed;

  /**
   * @param {object} handle
   * @param {string} name
   * @param {number} size
   */
  constructor(handle, name, size) {
    this.handle = handle;
    this.name = name;
    this.size = size;
  }

  /**
   * @param {unknown} data
   * @param {string} [encoding]
   */
  update(data, encoding) {
    if (this.closed) throw alreadyFinished();
    if (!native.update(this.handle, dataBytes(data, 'data', encoding))) {
      throw codedError(Error, 'ERR_CRYPTO_HASH_UPDATE_FAILED', 'Hash update failed');
    }
  }

  /** @param {string} [encodingName] */
  finish(encodingName) {
    const encoding = encodingName ? findEncoding(`${encodingName}`) : undefined;
    return produce(this.size, encoding, (output) => {
      if (this.streamed === undefined) return native.finish(this.handle, output);
      output.set(this.streamed);
      return true;
    });
  }
}

/**
 * @this {Stream}
 * @param {string} algorithm
 * @param {Options} [options]
 * @returns {Stream}
 */
function Hash(algorithm, options) {
  if (!(this instanceof Hash)) return Reflect.construct(Hash, [algorithm, options]);
  validateString(algorithm, 'algorithm');
  const digest = findDigest(algorithm);
  const handle = digest && native.startHash(digest.algorithm);
  if (!digest || !handle) {
    throw native.whyUnavailable(algorithm, false) ?? new Error('Digest method not supported');
  }
  const size = outputSize(digest, algorithm, options?.outputLength);
  return attach(this, new Hasher(handle, algorithm, size), options);
}

/**
 * @this {Stream}
 * @param {string} hmac
 * @param {unknown} key
 * @param {Options} [options]
 * @returns {Stream}
 */
function Hmac(hmac, key, options) {
  if (!(this instanceof Hmac)) return Reflect.construct(Hmac, [hmac, key, options]);
  validateString(hmac, 'hmac');
  const secret = secretBytes(key, 'key', options?.encoding ?? undefined);
  const digest = findDigest(hmac);
  if (digest === undefined) throw native.whyUnavailable(hmac, false) ?? invalidDigest(hmac);
  const handle = native.startMac('HMAC', secret, ['digest', digest.name]);
  if (digest.extendable || handle instanceof Error) throw invalidDigest(hmac);
  return attach(this, new Hasher(handle, hmac, digest.size), options);
}

/**
 * @param {Stream} object
 * @param {Hasher} hasher
 * @param {Options} [options]
 */
function attach(object, hasher, options) {
  object._options = options;
  object[kState] = hasher;
  return object;
}

const shared = /** @type {ThisType<Stream>} */ ({
  /**
   * @param {unknown} data
   * @param {string} [encoding]
   */
  update(data, encoding) {
    this[kState].update(data, encoding);
    return this;
  },

  /** @type {(chunk: unknown, encoding: string, done: () => void) => void} */
  _transform(chunk, encoding, done) {
    this[kState].update(chunk, encoding);
    done();
  },

  /** @param {() => void} done */
  _flush(done) {
    const hasher = this[kState];
    if (!hasher.closed) this.push(hasher.streamed = hasher.finish());
    done();
  },
});

Object.assign(Hash.prototype, shared, /** @type {ThisType<Stream>} */ ({
  /** @param {string} [encoding] */
  digest(encoding) {
    const hasher = this[kState];
    if (hasher.closed) throw alreadyFinished();
    const result = hasher.finish(encoding);
    hasher.closed = true;
    return result;
  },

  /** @param {Options} [options] */
  copy(options) {
    const { handle, name } = this[kState];
    const size = outputSize(getDigest(name), name, options?.outputLength);
    const copy = native.copyHash(handle);
    if (copy === undefined) throw alreadyFinished();
    return attach(Object.create(Hash.prototype), new Hasher(copy, name, size), options);
  },
}));

Object.assign(Hmac.prototype, shared, /** @type {ThisType<Stream>} */ ({
  /** @param {string} [encoding] */
  digest(encoding) {
    const hasher = this[kState];
    if (hasher.closed) return encoding && encoding !== 'buffer' ? '' : newBuffer(0);
    const result = hasher.finish(encoding);
    hasher.closed = true;
    return result;
  },
}));

inheritStreamLazily('Transform', [Hash, Hmac], ['_options', kState]);

/**
 * @param {string} algorithm
 * @param {string | ArrayBufferView} input
 * @param {string | {outputEncoding?: string, outputLength?: number}} [options]
 */
function hash(algorithm, input, options = 'hex') {
  validateString(algorithm, 'algorithm');
  const data = dataBytes(input, 'input');
  const settings = typeof options === 'string' ? { outputEncoding: options } : options;
  validateObject(settings, 'options');
  const name = settings.outputEncoding ?? 'hex';
  validateString(name, 'outputEncoding');
  const encoding = findEncoding(name);
  if (!encoding && name.toLowerCase() !== 'buffer') throw invalidArgValue('outputEncoding', name);
  const digest = findDigest(algorithm);
  if (digest === undefined) {
    throw native.whyUnavailable(algorithm, false) ??
      new Error(`Digest method ${algorithm} is not supported`);
  }
  return produce(outputSize(digest, algorithm, settings.outputLength), encoding,
    (output) => native.digestNow(digest.algorithm, data, output));
}

function getHashes() {
  const [traditional, provided] = native.digestNames();
  return listNames(provided, traditional).filter((name) => name !== 'null');
}

module.exports = { Hash, Hmac, getHashes, hash };
