'use strict';

// HKDF, PBKDF2 and Argon2.

const { argon2Job, hkdfJob, pbkdf2Job } = require('../derive.js');
const { getDigest } = require('../inputs.js');
const { checked } = require('../jobs.js');
const { operationError, perform } = require('./errors.js');
const { bufferSource, dictionary, octet, unsignedLong } = require('./idl.js');
const { HASH, checkedDictionary } = require('./registry.js');

/** @typedef {import('./registry.js').Definition} Definition */

const ARGON2_VERSION = 0x13;

/**
 * @param {string} name
 * @param {import('./idl.js').Converter} params
 * @param {(params: any, secret: Uint8Array, size: number) => import('../jobs.js').Job<any>} makeJob
 * @param {(params: any, length: number) => void} [checkLength]
 * @returns {Definition}
 */
function derivation(name, params, makeJob, checkLength = undefined) {
  return {
    name,
    isExperimental: name.startsWith('Argon2'),
    operations: { 'importKey': null, 'get key length': null, 'deriveBits': params },
    usages: { secret: ['deriveKey', 'deriveBits'] },
    formats: ['raw-secret'],
    keyLength: () => null,
    adopt: (material) => [material, {}],
    checkLength(given, length) {
      if (length === null) throw operationError('length cannot be null');
      if (length % 8 !== 0) throw operationError('length must be a multiple of 8');
      checkLength?.(given, length);
    },
    derive: (given, { material }, length) =>
      perform(() => ({ start: makeJob(given, material.bytes, length / 8).start, finish: checked })),
  };
}

const hkdf = derivation('HKDF',
  dictionary('HkdfParams', [HASH, ['info', bufferSource, true], ['salt', bufferSource, true]]),
  ({ hash, salt, info }, secret, size) => hkdfJob(hash.name, secret, salt, info, size),
  ({ hash }, length) => {
    if (length / 8 > 255 * getDigest(hash.name).size) {
      throw operationError('length exceeds the maximum derived bit length');
    }
  });

const pbkdf2 = derivation(
  'PBKDF2',
  checkedDictionary(
    'Pbkdf2Params',
    [HASH, ['iterations', unsignedLong, true], ['salt', bufferSource, true]],
    ({ iterations }) => {
      if (iterations === 0) throw operationError('iterations cannot be zero');
    },
  ),
  ({ hash, salt, iterations }, secret, size) =>
    pbkdf2Job(secret, salt, iterations, size, hash.name),
);

const argon2Params = checkedDictionary('Argon2Params', [
  ['associatedData', bufferSource], ['memory', unsignedLong, true], ['nonce', bufferSource, true],
  ['parallelism', unsignedLong, true], ['passes', unsignedLong, true],
  ['secretValue', bufferSource], ['version', octet],
], ({ memory, nonce, parallelism, passes, version = ARGON2_VERSION }) => {
  if (version !== ARGON2_VERSION) throw operationError(`${version} is not a valid Argon2 version`);
  if (nonce.length < 8) throw operationError('nonce must be at least 8 bytes');
  if (parallelism === 0 || parallelism >= 2 ** 24) {
    throw operationError('parallelism must be > 0 and < 16777215');
  }
  if (memory < 8 * parallelism) {
    throw operationError('memory must be at least 8 times the degree of parallelism');
  }
  if (passes === 0) throw operationError('passes must be > 0');
});

/** @param {string} name */
const argon2 = (name) => derivation(name, argon2Params,
  (params, message, tagLength) =>
    argon2Job(name.toLowerCase(), { ...params, message, tagLength, secret: params.secretValue }),
  (_, length) => {
    if (length < 32) throw operationError('length must be >= 32');
  });

module.exports = [hkdf, pbkdf2, ...['Argon2d', 'Argon2i', 'Argon2id'].map(argon2)];
