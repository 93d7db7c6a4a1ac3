'use strict';

// Key derivation. Each pair of functions checks its arguments into one job.

const { newBuffer } = require('../../core/buffer/memory.js');
const { codedError, incompatibleOptions, outOfRange } = require('../../base/errors.js');
const {
  validateInt32, validateInteger, validateObject, validateOneOf, validateString, validateUint32,
} = require('../../base/validate.js');
const { getDigest, textOrBytes } = require('./inputs.js');
const { checked, runLater, runNow } = require('./jobs.js');
const { secretBytes } = require('./material.js');

const native = binding('digests');

/** @typedef {import('./jobs.js').Job<any>} Job */

const MAX_HKDF_INFO = 1024;
const MAX_HKDF_BLOCKS = 255;
const DEFAULT_SCRYPT_MEMORY = 32 * 1024 * 1024;

/** @param {ArrayBuffer | Error} outcome */
const toMemory = (outcome) => checked(outcome, 'Deriving bits failed');
/** @param {ArrayBuffer | Error} outcome */
const toBuffer = (outcome) => newBuffer(toMemory(outcome));

/** @type {(password: unknown, salt: unknown, rounds: number, size: number, name: string) => Job} */
function pbkdf2Job(password, salt, iterations, keylen, digest) {
  validateString(digest, 'digest');
  const secret = textOrBytes(password, 'password');
  const saltBytes = textOrBytes(salt, 'salt');
  validateInt32(iterations, 'iterations', 1);
  validateInt32(keylen, 'keylen', 0);
  const params =
    ['digest', getDigest(digest).name, 'pass', secret, 'salt', saltBytes, 'iter', iterations];
  return { start: (done) => native.pbkdf2('PBKDF2', params, keylen, done), finish: toBuffer };
}

/**
 * One of scrypt's costs, which has two names. Zero stands for the default.
 * @param {Record<string, number | undefined>} options
 * @param {string} letter
 * @param {string} word
 * @param {number} fallback
 */
function readCost(options, letter, word, fallback) {
  const short = options[letter];
  const long = options[word];
  if (short !== undefined && long !== undefined) throw incompatibleOptions(letter, word);
  if (short !== undefined) validateUint32(short, letter);
  if (long !== undefined) validateUint32(long, word);
  return short || long || fallback;
}

/** @type {(password: unknown, salt: unknown, size: number, options?: any) => Job} */
function scryptJob(password, salt, keylen, options) {
  const secret = textOrBytes(password, 'password');
  const saltBytes = textOrBytes(salt, 'salt');
  validateInt32(keylen, 'keylen', 0);
  const settings = options ?? {};
  const n = readCost(settings, 'N', 'cost', 16384);
  const r = readCost(settings, 'r', 'blockSize', 8);
  const p = readCost(settings, 'p', 'parallelization', 1);
  const { maxmem = 0 } = settings;
  validateInteger(maxmem, 'maxmem', 0);
  const memory = maxmem || DEFAULT_SCRYPT_MEMORY;
  const fault = native.checkScrypt(n, r, p, memory);
  if (fault !== undefined) {
    throw codedError(RangeError, 'ERR_CRYPTO_INVALID_SCRYPT_PARAMS',
      `Invalid scrypt params${fault.message && `: ${fault.message}`}`);
  }
  const params = [
    'pass',
    secret,
    'salt',
    saltBytes,
    'n',
    n,
    'r',
    r,
    'p',
    p,
    'maxmem_bytes',
    memory,
  ];
  return { start: (done) => native.scrypt('SCRYPT', params, keylen, done), finish: toBuffer };
}

/** @type {(name: string, ikm: unknown, salt: unknown, info: unknown, size: number) => Job} */
function hkdfJob(digest, ikm, salt, info, length) {
  validateString(digest, 'digest');
  const key = secretBytes(ikm, 'ikm');
  const saltBytes = textOrBytes(salt, 'salt');
  const infoBytes = textOrBytes(info, 'info');
  validateInteger(length, 'length', 0);
  if (infoBytes.length > MAX_HKDF_INFO) {
    throw outOfRange('info', `at most ${MAX_HKDF_INFO} bytes`, infoBytes.length);
  }
  const { name, size } = getDigest(digest);
  if (length > size * MAX_HKDF_BLOCKS) {
    throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
  }
  const params = ['digest', name, 'key', key, 'salt', saltBytes, 'info', infoBytes];
  return { start: (done) => native.hkdf('HKDF', params, length, done), finish: toMemory };
}

/** @type {(algorithm: string, parameters: any) => Job} */
function argon2Job(algorithm, parameters) {
  validateString(algorithm, 'algorithm');
  validateOneOf(algorithm, 'algorithm', ['argon2d', 'argon2i', 'argon2id']);
  validateObject(parameters, 'parameters');
  const { parallelism, tagLength, memory, passes } = parameters;
  /** @param {string} name */
  const bytesAt = (name) => textOrBytes(parameters[name], `parameters.${name}`);
  /** @param {string} name */
  const optionalBytesAt = (name) => (parameters[name] === undefined ? undefined : bytesAt(name));
  const message = bytesAt('message');
  const nonce = bytesAt('nonce');
  validateUint32(nonce.length, 'parameters.nonce.byteLength', 8);
  validateUint32(parallelism, 'parameters.parallelism', 1, 2 ** 24 - 1);
  validateUint32(tagLength, 'parameters.tagLength', 4);
  validateUint32(memory, 'parameters.memory', 8 * parallelism);
  validateUint32(passes, 'parameters.passes', 1);
  const params = [
    'pass', message, 'salt', nonce, 'lanes', parallelism, 'memcost', memory, 'iter', passes,
    'secret', optionalBytesAt('secret'), 'ad', optionalBytesAt('associatedData'),
  ];
  return { start: (done) => native.argon2(algorithm, params, tagLength, done), finish: toBuffer };
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const functions = {
  argon2: (algorithm, parameters, callback) => runLater(argon2Job(algorithm, parameters), callback),
  argon2Sync: (algorithm, parameters) => runNow(argon2Job(algorithm, parameters)),
  pbkdf2: (password, salt, iterations, keylen, digest, callback) => (typeof digest === 'function' ?
    runLater(pbkdf2Job(password, salt, iterations, keylen, callback), digest) :
    runLater(pbkdf2Job(password, salt, iterations, keylen, digest), callback)),
  pbkdf2Sync: (password, salt, iterations, keylen, digest) =>
    runNow(pbkdf2Job(password, salt, iterations, keylen, digest)),
  scrypt: (password, salt, keylen, options, callback) => (callback === undefined ?
    runLater(scryptJob(password, salt, keylen), options) :
    runLater(scryptJob(password, salt, keylen, options), callback)),
  scryptSync: (password, salt, keylen, options) =>
    runNow(scryptJob(password, salt, keylen, options)),
  hkdf: (digest, ikm, salt, info, length, callback) =>
    runLater(hkdfJob(digest, ikm, salt, info, length), callback),
  hkdfSync: (digest, ikm, salt, info, length) => runNow(hkdfJob(digest, ikm, salt, info, length)),
};

module.exports = { argon2Job, functions, hkdfJob, pbkdf2Job };
