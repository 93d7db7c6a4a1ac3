'use strict';

// Key derivation. Each function checks its arguments into a job, which has a synchronous and a
// thread-pool form.

const { newBuffer } = require('../../core/buffer/memory.js');
const { codedError, incompatibleOptions, outOfRange } = require('../../base/errors.js');
const {
  validateFunction, validateInt32, validateInteger, validateString, validateUint32,
} = require('../../base/validate.js');
const { getDigest, textOrBytes } = require('./inputs.js');
const { keyBytes } = require('./keys.js');

const native = binding('crypto');

/**
 * @typedef {object} Job
 * @property {string} name
 * @property {(done?: CryptoDone) => CryptoOutcome} start
 * @property {(memory: ArrayBuffer) => object} wrap
 */

const MAX_HKDF_INFO = 1024;
const MAX_HKDF_BLOCKS = 255;
const DEFAULT_SCRYPT_MEMORY = 32 * 1024 * 1024;

/**
 * @param {Job} job
 * @param {string} reason
 */
function failure(job, reason) {
  return new Error(`${job.name} derivation failed${reason && `: ${reason}`}`);
}

/** @param {Job} job */
function runNow(job) {
  const outcome = job.start();
  if (typeof outcome === 'string') throw failure(job, outcome);
  return job.wrap(outcome);
}

/**
 * @param {Job} job
 * @param {any} callback
 */
function runLater(job, callback) {
  validateFunction(callback, 'callback');
  job.start((outcome) => (typeof outcome === 'string' ?
    callback(failure(job, outcome)) :
    callback(null, job.wrap(outcome))));
}

/** @type {(password: unknown, salt: unknown, rounds: number, size: number, name: string) => Job} */
function pbkdf2Job(password, salt, iterations, keylen, digest) {
  validateString(digest, 'digest');
  const secret = textOrBytes(password, 'password');
  const saltBytes = textOrBytes(salt, 'salt');
  validateInt32(iterations, 'iterations', 1);
  validateInt32(keylen, 'keylen', 0);
  const { algorithm } = getDigest(digest);
  return {
    name: 'PBKDF2',
    start: (done) => native.pbkdf2(algorithm, secret, saltBytes, iterations, keylen, done),
    wrap: newBuffer,
  };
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
      `Invalid scrypt params${fault && `: ${fault}`}`);
  }
  return {
    name: 'Scrypt',
    start: (done) => native.scrypt(secret, saltBytes, n, r, p, memory, keylen, done),
    wrap: newBuffer,
  };
}

/** @type {(name: string, ikm: unknown, salt: unknown, info: unknown, size: number) => Job} */
function hkdfJob(digest, ikm, salt, info, length) {
  validateString(digest, 'digest');
  const key = keyBytes(ikm, 'ikm');
  const saltBytes = textOrBytes(salt, 'salt');
  const infoBytes = textOrBytes(info, 'info');
  validateInteger(length, 'length', 0);
  if (infoBytes.length > MAX_HKDF_INFO) {
    throw outOfRange('info', `at most ${MAX_HKDF_INFO} bytes`, infoBytes.length);
  }
  const { algorithm, size } = getDigest(digest);
  if (length > size * MAX_HKDF_BLOCKS) {
    throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
  }
  return {
    name: 'HKDF',
    start: (done) => native.hkdf(algorithm, key, saltBytes, infoBytes, length, done),
    wrap: (memory) => memory,
  };
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const functions = {
  pbkdf2: (password, salt, iterations, keylen, digest, callback) =>
    runLater(pbkdf2Job(password, salt, iterations, keylen, digest), callback),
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

module.exports = functions;
