'use strict';

// AES in its modes, and ChaCha20-Poly1305.

const { Buffer } = require('../../../core/buffer/index.js');
const { CipherEngine, getCipher } = require('../cipher-engine.js');
const { fromBigInt, padNumber, toBigInt } = require('../inputs.js');
const { dataError, operationError, perform } = require('./errors.js');
const { bufferSource, octet, unsignedShort } = require('./idl.js');
const { checkedDictionary } = require('./registry.js');
const { randomSecret } = require('./secrets.js');

/** @typedef {import('./registry.js').Definition} Definition */
/** @typedef {import('./crypto-key.js').Slots} Slots */
/** @typedef {(iv: Uint8Array, tagLength?: number) => CipherEngine} Start */
/** @typedef {(start: Start, params: any, data: Uint8Array, seals: boolean) => Promise<any>} Mode */

const BLOCK = 16;
const AES_LENGTHS = [128, 192, 256];
const SHORTEST_GCM_IV = 12;
const LONGEST_OCB_IV = 15;
const WRAPPING_IV = new Uint8Array(8).fill(0xa6);
const WRAPPING = ['wrapKey', 'unwrapKey'];

/**
 * @param {Uint8Array} bytes
 * @param {string} name
 * @param {number} size
 */
function checkSize(bytes, name, size) {
  if (bytes.length !== size) {
    throw operationError(`algorithm.${name} must contain exactly ${size} bytes`);
  }
}

/** @type {Mode} */
const plain = (start, { iv }, data) => perform(() => start(iv).finishJob(data));

/** @type {Mode} */
const wrapping = (start, _, data) => perform(() => {
  if (data.length === 0) throw new Error('There is nothing to wrap');
  return start(WRAPPING_IV).finishJob(data);
});

/** @type {Mode} OpenSSL counts with the whole block, where here only `length` bits of it count. */
async function counting(start, { counter, length }, data) {
  const period = 2n ** BigInt(length);
  const position = toBigInt(counter) % period;
  const blocks = BigInt(Math.ceil(data.length / BLOCK));
  if (blocks <= period - position) return plain(start, { iv: counter }, data, true);
  if (blocks > period) throw operationError('The counter would repeat');
  const split = Number(period - position) * BLOCK;
  const wrapped = padNumber(fromBigInt(toBigInt(counter) - position), BLOCK);
  const pieces = await Promise.all([
    plain(start, { iv: counter }, data.subarray(0, split), true),
    plain(start, { iv: wrapped }, data.subarray(split), true),
  ]);
  return new Uint8Array(Buffer.concat(pieces.map((piece) => new Uint8Array(piece)))).buffer;
}

/** @type {Mode} */
function authenticated(start, { name, iv, additionalData, tagLength = 128 }, data, encrypts) {
  return perform(() => {
    if (name === 'AES-GCM' && iv.length < SHORTEST_GCM_IV) {
      throw new Error('Invalid initialization vector');
    }
    const engine = start(iv, tagLength / 8);
    const end = encrypts ? data.length : Math.max(data.length - tagLength / 8, 0);
    if (!encrypts) engine.expectTag(data.subarray(end));
    if (additionalData?.length) engine.authenticate(additionalData);
    return engine.finishJob(data.subarray(0, end));
  });
}

/**
 * @param {string} name
 * @param {number[]} tagLengths
 * @param {(iv: Uint8Array) => void} [checkIv]
 */
function aeadParams(name, tagLengths, checkIv = undefined) {
  return checkedDictionary('AeadParams', [
    ['additionalData', bufferSource], ['iv', bufferSource, true], ['tagLength', octet],
  ], ({ iv, tagLength = 128 }) => {
    checkIv?.(iv);
    if (!tagLengths.includes(tagLength)) {
      throw operationError(`${tagLength} is not a valid ${name} tag length`);
    }
  });
}

/**
 * @param {(key: Slots) => string} cipherName
 * @param {Mode} mode
 * @returns {Definition['cipher']}
 */
function cipherFunction(cipherName, mode) {
  return (params, key, data, encrypts) => mode((iv, tagLength) =>
    new CipherEngine(getCipher(cipherName(key)), encrypts, key.material.bytes, iv, tagLength),
  params, data, encrypts);
}

/** @param {string} name */
const aesKeyParams = (name) =>
  checkedDictionary(name, [['length', unsignedShort, true]], ({ length }) => {
    if (!AES_LENGTHS.includes(length)) {
      throw operationError('AES key length must be 128, 192, or 256 bits');
    }
  });

/**
 * @param {string} suffix
 * @param {Mode} mode
 * @param {import('./idl.js').Converter | null} params None if it only wraps keys.
 * @returns {Definition}
 */
function aes(suffix, mode, params) {
  return {
    name: `AES-${suffix}`,
    isExperimental: suffix === 'OCB',
    operations: {
      'generateKey': aesKeyParams('AesKeyGenParams'),
      'get key length': aesKeyParams('AesDerivedKeyParams'),
      'importKey': null,
      'exportKey': null,
      ...(params ? { encrypt: params, decrypt: params } : { wrapKey: null, unwrapKey: null }),
    },
    usages: { secret: params ? ['encrypt', 'decrypt', ...WRAPPING] : WRAPPING },
    formats: ['raw-secret', 'jwk'],
    jwk: ({ length }) => ({ kty: 'oct', use: 'enc', alg: `A${length}${suffix}` }),
    keyLength: ({ length }) => length,
    generate: ({ length }) => randomSecret(length),
    adopt(material) {
      const length = material.bytes.length * 8;
      if (!AES_LENGTHS.includes(length)) throw dataError('Invalid key length');
      return [material, { length }];
    },
    cipher: cipherFunction(
      ({ algorithm }) => `aes-${algorithm.length}-${params ? suffix : 'wrap'}`,
      mode,
    ),
  };
}

const chachaParams = aeadParams('ChaCha20-Poly1305', [128], (iv) => checkSize(iv, 'iv', 12));

/** @type {Definition} */
const chacha = {
  name: 'ChaCha20-Poly1305',
  isExperimental: true,
  operations: {
    'generateKey': null, 'get key length': null, 'importKey': null, 'exportKey': null,
    'encrypt': chachaParams, 'decrypt': chachaParams,
  },
  usages: { secret: ['encrypt', 'decrypt', ...WRAPPING] },
  formats: ['raw-secret', 'jwk'],
  jwk: () => ({ kty: 'oct', use: 'enc', alg: 'C20P' }),
  keyLength: () => 256,
  generate: () => randomSecret(256),
  adopt(material) {
    if (material.bytes.length !== 32) throw dataError('Invalid key length');
    return [material, {}];
  },
  cipher: cipherFunction(() => 'chacha20-poly1305', authenticated),
};

module.exports = [
  aes('CBC', plain, checkedDictionary('AesCbcParams', [['iv', bufferSource, true]],
    ({ iv }) => checkSize(iv, 'iv', BLOCK))),
  aes('CTR', counting, checkedDictionary('AesCtrParams',
    [['counter', bufferSource, true], ['length', octet, true]], ({ counter, length }) => {
      checkSize(counter, 'counter', BLOCK);
      if (length < 1 || length > 128) {
        throw operationError('AES-CTR algorithm.length must be between 1 and 128');
      }
    })),
  aes('GCM', authenticated, aeadParams('AES-GCM', [32, 64, 96, 104, 112, 120, 128])),
  aes('OCB', authenticated, aeadParams('AES-OCB', [64, 96, 128], (iv) => {
    if (iv.length > LONGEST_OCB_IV) {
      throw operationError(`AES-OCB algorithm.iv must be no more than ${LONGEST_OCB_IV} bytes`);
    }
  })),
  aes('KW', wrapping, null),
  chacha,
];
