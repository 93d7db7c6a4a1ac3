'use strict';

// Signatures: sign and verify, and the classes that take their message in pieces.

const { codedError, invalidArgValue } = require('../../base/errors.js');
const { validateFunction, validateString } = require('../../base/validate.js');
const {
  binaryBytes,
  dataBytes,
  encoded,
  findDigest,
  getDigest,
  textOrBytes,
  toBigInt,
} = require('./inputs.js');
const { checked, operationFailed, run } = require('./jobs.js');
const { readKey } = require('./key-formats.js');
const { inheritStreamLazily } = require('./lazy-stream.js');

const native = binding('keyUses');
const digests = binding('digests');

/** @typedef {import('./material.js').AsymmetricKey} AsymmetricKey */
/** @typedef {any} Stream  readable-stream has no types */

const PSS_PADDING = 6;
/** When signing, as long a salt as fits. When verifying, whatever the signature has. */
const ANY_SALT_LENGTH = -2;
const LONGEST_CONTEXT = 255;
/** @type {Record<string, {prime: bigint, weak: bigint[]} | undefined>} Small orders, by +-y. */
const EDWARDS_CURVES = {
  ed25519: {
    prime: 2n ** 255n - 19n,
    weak: [0n, 1n, 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n],
  },
  ed448: { prime: 2n ** 448n - 2n ** 224n - 1n, weak: [0n, 1n] },
};
const kState = Symbol('state');

/**
 * @param {any} options
 * @param {string} name
 * @returns {number | undefined}
 */
function integerOption(options, name) {
  const value = options[name];
  if (value === undefined || value === (value | 0)) return value;
  throw invalidArgValue(`options.${name}`, value);
}

/**
 * @param {AsymmetricKey} key
 * @param {Uint8Array | undefined} context
 * @returns {CryptoParams}
 */
function contextParams(key, context) {
  if (context === undefined || context.length === 0) return [];
  if (context.length > LONGEST_CONTEXT) {
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE',
      `context string must be at most ${LONGEST_CONTEXT} bytes`);
  }
  if (!signsWhole(key)) throw operationFailed('Context parameter is unsupported');
  const instance = key.kind?.type === 'ed25519' ? 'Ed25519ctx' : undefined;
  return ['instance', instance, 'context-string', context];
}

/** @param {AsymmetricKey} key */
function signsWhole({ kind }) {
  return /^(?:ed|ml-dsa|slh-dsa)/.test(`${kind?.type}`);
}

/**
 * A key or a commitment of small order makes one signature hold for many messages, and OpenSSL
 * lets it pass.
 * @param {AsymmetricKey} key
 * @param {Uint8Array} signature
 */
function hasWeakPoint(key, signature) {
  const curve = EDWARDS_CURVES[`${key.kind?.type}`];
  if (curve === undefined) return false;
  const { pub } = key.parts(false);
  return [pub, signature.subarray(0, pub.length)].some((point) => {
    const y = BigInt.asUintN(pub.length * 8 - 1, toBigInt(new Uint8Array(point).reverse()));
    return curve.weak.some(
      (weak) => (y - weak) % curve.prime === 0n || (y + weak) % curve.prime === 0n,
    );
  });
}

/** A key with the settings for one signature. */
class Scheme {
  /** The size of a signature whose two numbers stand side by side, or 0 if it is as OpenSSL's. */
  #flatSize = 0;

  /**
   * @param {AsymmetricKey} key
   * @param {any} options
   */
  constructor(key, options) {
    const padding = integerOption(options, 'padding');
    const saltLength = integerOption(options, 'saltLength');
    const { dsaEncoding = 'der', context } = options;
    if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363') {
      throw invalidArgValue('options.dsaEncoding', dsaEncoding);
    }
    this.key = key;
    this.params = contextParams(key,
      context === undefined ? undefined : binaryBytes(context, 'options.context'));
    if (key.family === 'rsa') {
      // An RSA-PSS key may have a salt length of its own.
      const usualSalt = padding === PSS_PADDING && key.parts(false).saltlen === undefined
        ? ANY_SALT_LENGTH
        : undefined;
      const isPss = padding === undefined ? key.kind?.type === 'rsa-pss' : padding === PSS_PADDING;
      this.params = ['pad-mode', padding, 'saltlen', isPss ? saltLength ?? usualSalt : undefined];
    } else if (dsaEncoding === 'ieee-p1363') {
      if (key.family === 'ec') this.#flatSize = 2 * Math.ceil(key.bits / 8);
      if (key.family === 'dsa') this.#flatSize = 2 * key.parts(false).q.length;
    }
  }

  /**
   * @param {ArrayBuffer | Error} outcome
   * @returns {ArrayBuffer}
   */
  toSignature(outcome) {
    const signature = checked(outcome, 'Signing failed');
    if (this.#flatSize === 0) return signature;
    const flat = new Uint8Array(this.#flatSize);
    if (!native.flattenSignature(signature, flat)) throw operationFailed('Signing failed');
    return flat.buffer;
  }

  /**
   * @param {Uint8Array} signature
   * @returns {Uint8Array | ArrayBuffer | undefined} Unless it has the wrong size.
   */
  fromSignature(signature) {
    if (this.#flatSize === 0) return signature;
    return signature.length === this.#flatSize ? native.structureSignature(signature) : undefined;
  }

  /**
   * @param {string | undefined} digest
   * @param {Uint8Array} data
   * @returns {import('./jobs.js').Job<ArrayBuffer>}
   */
  signJob(digest, data) {
    return {
      start: (done) => native.sign(this.key.handle, digest, this.params, data, done),
      finish: (outcome) => this.toSignature(outcome),
    };
  }

  /**
   * @param {string | undefined} digest
   * @param {Uint8Array} data
   * @param {Uint8Array} signature
   * @returns {import('./jobs.js').Job<boolean>}
   */
  verifyJob(digest, data, signature) {
    // OpenSSL refuses an empty signature, so that the answer still comes from the pool.
    const claimed = hasWeakPoint(this.key, signature) ? undefined : this.fromSignature(signature);
    const structured = claimed ?? new Uint8Array(0);
    return {
      start: (done) => native.verify(this.key.handle, digest, this.params, data, structured, done),
      finish: checked,
    };
  }
}

/** @param {unknown} key */
function signingScheme(key) {
  if (!key) throw codedError(Error, 'ERR_CRYPTO_SIGN_KEY_REQUIRED', 'No key provided to sign');
  return new Scheme(readKey(key, 'private'), key);
}

/**
 * @param {unknown} algorithm
 * @param {unknown} callback
 */
function digestName(algorithm, callback) {
  const isNamed = algorithm !== undefined && algorithm !== null;
  if (isNamed) validateString(algorithm, 'algorithm');
  if (callback !== undefined) validateFunction(callback, 'callback');
  return isNamed ? getDigest(`${algorithm}`).name : undefined;
}

/** @type {(algorithm: unknown, data: unknown, key: unknown, callback?: unknown) => unknown} */
function sign(algorithm, data, key, callback) {
  const digest = digestName(algorithm, callback);
  const bytes = textOrBytes(data, 'data');
  const { start, finish } = signingScheme(key).signJob(digest, bytes);
  return run({ start, finish: (outcome) => encoded(finish(outcome)) }, callback);
}

/**
 * @param {unknown} algorithm
 * @param {unknown} data
 * @param {unknown} key
 * @param {unknown} signature
 * @param {unknown} [callback]
 */
function verify(algorithm, data, key, signature, callback) {
  const digest = digestName(algorithm, callback);
  const bytes = textOrBytes(data, 'data');
  const claimed = textOrBytes(signature, 'signature');
  return run(new Scheme(readKey(key, 'public'), key).verifyJob(digest, bytes, claimed), callback);
}

/** The message that a Sign or a Verify has been given so far. */
class Message {
  /** @param {string} algorithm */
  constructor(algorithm) {
    validateString(algorithm, 'algorithm');
    const digest = findDigest(/^dss1$/i.test(algorithm) ? 'sha1' : algorithm);
    this.hasher = digest && digests.startHash(digest.algorithm);
    if (!digest || !this.hasher) {
      throw codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', 'Invalid digest');
    }
    this.digest = digest;
  }

  get #open() {
    if (this.hasher) return this.hasher;
    throw codedError(Error, 'ERR_CRYPTO_INVALID_STATE', 'Not initialised');
  }

  /** @param {ArrayBufferView} bytes */
  update(bytes) {
    if (!digests.update(this.#open, bytes)) throw operationFailed('EVP_SignUpdate failed');
  }

  /**
   * @param {Scheme} scheme
   * @returns {[key: object, params: CryptoParams, digest: Uint8Array]}
   */
  finish({ key, params }) {
    const hasher = this.#open;
    if (signsWhole(key)) {
      throw codedError(Error, 'ERR_CRYPTO_UNSUPPORTED_OPERATION', 'Unsupported crypto operation');
    }
    const output = new Uint8Array(this.digest.size);
    this.hasher = undefined;
    if (!digests.finish(hasher, output)) throw operationFailed('Digest failed');
    return [key.handle, ['digest', this.digest.name, ...params], output];
  }
}

/**
 * @this {Stream}
 * @param {string} algorithm
 * @param {object} [options]
 * @returns {Stream}
 */
function Sign(algorithm, options) {
  if (!(this instanceof Sign)) return Reflect.construct(Sign, [algorithm, options]);
  return Object.assign(this, { _options: options, [kState]: new Message(algorithm) });
}

/**
 * @this {Stream}
 * @param {string} algorithm
 * @param {object} [options]
 * @returns {Stream}
 */
function Verify(algorithm, options) {
  if (!(this instanceof Verify)) return Reflect.construct(Verify, [algorithm, options]);
  return Object.assign(this, { _options: options, [kState]: new Message(algorithm) });
}

const shared = /** @type {ThisType<Stream>} */ ({
  /** @type {(chunk: unknown, encoding: string, done: () => void) => void} */
  _write(chunk, encoding, done) {
    this.update(chunk, encoding);
    done();
  },

  /** @type {(data: unknown, encoding?: string) => Stream} */
  update(data, encoding) {
    this[kState].update(dataBytes(data, 'data', encoding));
    return this;
  },
});

Object.assign(Sign.prototype, shared, /** @type {ThisType<{[kState]: Message}>} */ ({
  /** @type {(key: unknown, encoding?: string) => unknown} */
  sign(key, encoding) {
    const scheme = signingScheme(key);
    return encoded(scheme.toSignature(native.signDigest(...this[kState].finish(scheme))), encoding);
  },
}));

Object.assign(Verify.prototype, shared, /** @type {ThisType<{[kState]: Message}>} */ ({
  /** @type {(key: unknown, signature: unknown, encoding?: string) => boolean} */
  verify(key, signature, encoding) {
    const scheme = new Scheme(readKey(key, 'public'), key);
    const claimed = scheme.fromSignature(textOrBytes(signature, 'signature', encoding));
    const message = this[kState].finish(scheme);
    if (claimed === undefined) throw operationFailed('Malformed signature');
    return checked(native.verifyDigest(...message, claimed));
  },
}));

inheritStreamLazily('Writable', [Sign, Verify], ['_options', kState]);

module.exports = {
  PSS_PADDING,
  Scheme,
  Sign,
  Verify,
  /** @type {(algorithm: string, options?: object) => Stream} */
  createSign: (algorithm, options) => Sign.call(Object.create(Sign.prototype), algorithm, options),
  /** @type {(algorithm: string, options?: object) => Stream} */
  createVerify: (algorithm, options) =>
    Verify.call(Object.create(Verify.prototype), algorithm, options),
  sign,
  verify,
};
