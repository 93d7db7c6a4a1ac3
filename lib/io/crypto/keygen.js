'use strict';

// generateKey and generateKeyPair.

const { codedError, incompatibleOptions, invalidArgValue } = require('../../base/errors.js');
const {
  validateBuffer, validateFunction, validateInt32, validateInteger, validateObject, validateOneOf,
  validateString, validateUint32,
} = require('../../base/validate.js');
const { bytesOf } = require('../../core/buffer/memory.js');
const { getCurve } = require('./curves.js');
const { getDigest } = require('./inputs.js');
const { checked, runLater, runNow } = require('./jobs.js');
const { keyWriter } = require('./key-formats.js');
const { toKeyObject } = require('./keys.js');
const { AsymmetricKey, KEY_KINDS, Secret } = require('./material.js');

const native = binding('keys');

/** @typedef {Record<string, any>} Options */
/** @typedef {import('./material.js').KeyKind} KeyKind */

/**
 * @param {string} name OpenSSL's, for the kind of key.
 * @param {CryptoParams} params
 * @returns {import('./jobs.js').Job<AsymmetricKey>}
 */
function keyJob(name, params) {
  return { start: (done) => native.generate(name, params, done), finish: toPrivateKey };
}

/** @param {object | Error} outcome */
function toPrivateKey(outcome) {
  return new AsymmetricKey('private', checked(outcome, 'Key generation failed'));
}

/**
 * @param {Options} options
 * @param {string} name
 * @returns {number | undefined}
 */
function optionalSize(options, name) {
  const size = options[name] ?? undefined;
  if (size !== undefined) validateInt32(size, `options.${name}`, 0);
  return size;
}

/** @param {Options} options */
function pssParams(options) {
  const saltLength = optionalSize(options, 'saltLength');
  const { hashAlgorithm, mgf1HashAlgorithm } = options;
  if (hashAlgorithm !== undefined) validateString(hashAlgorithm, 'options.hashAlgorithm');
  if (mgf1HashAlgorithm !== undefined) {
    validateString(mgf1HashAlgorithm, 'options.mgf1HashAlgorithm');
  }
  const digest = hashAlgorithm === undefined ? undefined : getDigest(hashAlgorithm);
  const mask =
    mgf1HashAlgorithm === undefined ? digest : getDigest(mgf1HashAlgorithm, 'MGF1 digest');
  return ['digest', digest?.name, 'mgf1-digest', mask?.name, 'saltlen', saltLength ?? digest?.size];
}

/** @type {Record<string, (kind: KeyKind, options: Options) => import('./jobs.js').Job<any>>} */
const GENERATORS = {
  rsa(kind, options) {
    const { modulusLength } = options;
    validateUint32(modulusLength, 'options.modulusLength');
    const exponent = options.publicExponent ?? 0x10001;
    validateUint32(exponent, 'options.publicExponent');
    const restrictions = kind.type === 'rsa-pss' ? pssParams(options) : [];
    return keyJob(kind.name, ['bits', modulusLength, 'e', exponent, ...restrictions]);
  },

  dsa(kind, options) {
    const { modulusLength } = options;
    validateUint32(modulusLength, 'options.modulusLength');
    const divisorLength = optionalSize(options, 'divisorLength');
    return keyJob(kind.name, ['pbits', modulusLength, 'qbits', divisorLength]);
  },

  ec(kind, options) {
    const { namedCurve } = options;
    validateString(namedCurve, 'options.namedCurve');
    const form = options.paramEncoding ?? 'named';
    if (form !== 'named' && form !== 'explicit')
      throw invalidArgValue('options.paramEncoding', form);
    return keyJob(kind.name,
      ['group', getCurve(namedCurve).name, 'encoding', form === 'named' ? 'named_curve' : form]);
  },

  dh(kind, options) {
    /** @type {(name: string, rivals: string[]) => boolean} */
    const has = (name, rivals) => {
      if ((options[name] ?? undefined) === undefined) return false;
      const rival = rivals.find((other) => (options[other] ?? undefined) !== undefined);
      if (rival) throw incompatibleOptions(name, rival);
      return true;
    };
    const { groupDomain, modpPrime } = require('./diffie-hellman.js');
    let prime;
    if (has('group', ['prime', 'primeLength', 'generator'])) {
      validateString(options.group, 'options.group');
      prime = modpPrime(options.group);
    } else if (has('prime', ['primeLength'])) {
      validateBuffer(options.prime, 'options.prime');
      prime = bytesOf(options.prime);
    } else if (!has('primeLength', [])) {
      throw codedError(TypeError, 'ERR_MISSING_OPTION',
        'At least one of the group, prime, or primeLength options is required');
    }
    const bits = optionalSize(options, 'primeLength');
    const generator = optionalSize(options, 'generator') ?? 2;
    if (prime === undefined) {
      return keyJob(kind.name, [
        'type',
        'generator',
        'pbits',
        bits,
        'safeprime-generator',
        generator,
      ]);
    }
    const domain = groupDomain(prime, generator);
    return { start: (done) => native.generateLike(domain, done), finish: toPrivateKey };
  },
};

/** @param {unknown} type */
const unknownType = (type) => invalidArgValue('type', type, 'must be a supported key type');

/**
 * @param {Options | undefined} options
 * @param {'public' | 'private'} half
 * @param {string} type
 */
function writerFor(options, half, type) {
  const name = `${half}KeyEncoding`;
  const encoding = options?.[name] ?? undefined;
  if (encoding === undefined) return toKeyObject;
  if (typeof encoding !== 'object') throw invalidArgValue(`options.${name}`, encoding);
  return keyWriter(encoding, half, type, `options.${name}`);
}

/**
 * @param {string} type
 * @param {any} options
 * @returns {import('./jobs.js').Job<{publicKey: unknown, privateKey: unknown}>}
 */
function keyPairJob(type, options) {
  validateString(type, 'type');
  const writePublic = writerFor(options, 'public', type);
  const writePrivate = writerFor(options, 'private', type);
  if (options !== undefined) validateObject(options, 'options');
  const kind = KEY_KINDS.get(type);
  if (kind === undefined) throw unknownType(type);
  const generator = GENERATORS[kind.family];
  if (generator) validateObject(options, 'options');
  const { start, finish } = generator ? generator(kind, options) : keyJob(kind.name, []);
  return {
    start,
    finish(outcome) {
      const key = finish(outcome);
      return { publicKey: writePublic(key.toPublic()), privateKey: writePrivate(key) };
    },
  };
}

/**
 * @param {string} type
 * @param {unknown} options
 * @param {unknown} [callback]
 */
function generateKeyPair(type, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateFunction(callback, 'callback');
  runLater(keyPairJob(type, options), callback, (pair) => [pair.publicKey, pair.privateKey]);
}
Object.defineProperty(generateKeyPair, Symbol.for('nodejs.util.promisify.custom'), {
  /** @type {(type: string, options: unknown) => Promise<unknown>} */
  value: (type, options) => new Promise((resolve, reject) => {
    runLater(
      keyPairJob(type, options),
      (/** @type {unknown} */ error, /** @type {unknown} */ pair) =>
        error ? reject(error) : resolve(pair),
    );
  }),
});

/**
 * @param {string} type
 * @param {unknown} options
 */
function generateKeyPairSync(type, options) {
  return runNow(keyPairJob(type, options));
}

/**
 * @param {string} type
 * @param {any} options
 * @returns {import('./jobs.js').Job<object>}
 */
function secretKeyJob(type, options) {
  validateString(type, 'type');
  validateObject(options, 'options');
  const { length } = options;
  if (type === 'hmac') validateInteger(length, 'options.length', 8, 2 ** 31 - 1);
  else if (type === 'aes') validateOneOf(length, 'options.length', [128, 192, 256]);
  else throw unknownType(type);
  const bytes = new Uint8Array(length >> 3);
  return {
    start: (done) => binding('crypto').fillRandom(bytes, done),
    finish: () => toKeyObject(new Secret(bytes)),
  };
}

/**
 * @param {string} type
 * @param {unknown} options
 * @param {unknown} callback
 */
function generateKey(type, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateFunction(callback, 'callback');
  runLater(secretKeyJob(type, options), callback);
}

/**
 * @param {string} type
 * @param {unknown} options
 */
function generateKeySync(type, options) {
  return runNow(secretKeyJob(type, options));
}

module.exports = { generateKey, generateKeyPair, generateKeyPairSync, generateKeySync, keyJob };
