'use strict';

// HMAC and KMAC.

const { getDigest } = require('../inputs.js');
const { Secret } = require('../material.js');
const { finishLater } = require('./digests.js');
const { dataError, notSupported, operationError } = require('./errors.js');
const { bufferSource, unsignedLong } = require('./idl.js');
const { HASH, checkedDictionary, leadingBits } = require('./registry.js');
const { randomSecret } = require('./secrets.js');

const { startMac } = binding('digests');

/** @typedef {import('./registry.js').Definition} Definition */

/** @type {Record<string, number | undefined>} The size of a key when none is asked for. */
const BLOCK_BITS = { 'SHA-1': 512, 'SHA-256': 512, 'SHA-384': 1024, 'SHA-512': 1024 };

/**
 * @param {string} name
 * @param {import('./idl.js').Member[]} members
 * @param {typeof dataError} refusal
 */
function keyParams(name, members, refusal) {
  return checkedDictionary(name, [...members, ['length', unsignedLong]], ({ length }) => {
    if (length === 0) throw refusal(`${name}.length cannot be 0`);
  });
}

/**
 * @param {Pick<Definition, 'name' | 'isExperimental' | 'jwk'> &
 *   Required<Pick<Definition, 'sign' | 'keyLength'>>} own
 * @param {string} prefix Of its dictionaries' names.
 * @param {import('./idl.js').Member[]} keyMembers
 * @param {import('./idl.js').Converter | null} signParams
 * @returns {Definition}
 */
function mac(own, prefix, keyMembers, signParams) {
  const importParams = keyParams(`${prefix}ImportParams`, keyMembers, dataError);
  return {
    ...own,
    operations: {
      'generateKey': keyParams(`${prefix}KeyGenParams`, keyMembers, operationError),
      'importKey': importParams,
      'get key length': importParams,
      'exportKey': null,
      'sign': signParams,
      'verify': signParams,
    },
    usages: { secret: ['sign', 'verify'] },
    formats: ['raw-secret', 'jwk'],
    generate: (params) => randomSecret(Number(own.keyLength(params))),
    adopt({ bytes }, { hash, length = bytes.length * 8 }) {
      if (bytes.length === 0) throw dataError('Zero-length key is not supported');
      if (Math.ceil(length / 8) !== bytes.length) throw dataError('Invalid key length');
      return [new Secret(leadingBits(bytes, length)), { length, ...hash && { hash } }];
    },
    async verify(params, key, data, signature) {
      const claimed = new Uint8Array(signature);
      const actual = new Uint8Array(await own.sign(params, key, data));
      return binding('crypto').equalInConstantTime(actual, claimed);
    },
  };
}

const hmac = mac(
  {
    name: 'HMAC',
    jwk: ({ hash }) => ({
      kty: 'oct',
      use: 'sig',
      alg: BLOCK_BITS[hash.name] ? `HS${hash.name.slice(4)}` : undefined,
    }),
    keyLength({ hash, length = BLOCK_BITS[hash.name] }) {
      if (length === undefined) throw notSupported('Explicit algorithm length member is required');
      return length;
    },
    sign(_, { material, algorithm }, data) {
      const { name, size } = getDigest(algorithm.hash.name);
      return finishLater(() => startMac('HMAC', material.bytes, ['digest', name]), data, size);
    },
  },
  'Hmac',
  [HASH],
  null,
);

const kmacParams = checkedDictionary('KmacParams',
  [['customization', bufferSource], ['outputLength', unsignedLong, true]], ({ outputLength }) => {
    if (outputLength % 8 !== 0) throw notSupported('Unsupported KmacParams outputLength');
  });

/** @param {number} strength */
const kmac = (strength) => mac({
  name: `KMAC${strength}`,
  isExperimental: true,
  jwk: () => ({ kty: 'oct', use: 'sig', alg: `K${strength}` }),
  keyLength: ({ length = strength }) => length,
  sign({ name, customization, outputLength }, { material }, data) {
    const size = outputLength / 8;
    const params = ['custom', customization, 'size', size];
    return finishLater(() => startMac(name, material.bytes, params), data, size);
  },
}, 'Kmac', [], kmacParams);

module.exports = [hmac, kmac(128), kmac(256)];
