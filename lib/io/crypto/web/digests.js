'use strict';

// SHA and cSHAKE.

const { Buffer } = require('../../../core/buffer/index.js');
const { fromBigInt, getDigest } = require('../inputs.js');
const { checked } = require('../jobs.js');
const { notSupported, perform } = require('./errors.js');
const { bufferSource, unsignedLong } = require('./idl.js');
const { checkedDictionary, leadingBits } = require('./registry.js');

const native = binding('digests');

/** @typedef {import('./registry.js').Definition} Definition */

const NOTHING = new Uint8Array(0);
/** The functions that NIST has defined on cSHAKE. */
const FUNCTION_NAMES = ['', 'KMAC', 'TupleHash', 'ParallelHash'];

/**
 * @param {() => any} start Gives a hash or a MAC.
 * @param {Uint8Array} data
 * @param {number} size
 * @returns {Promise<ArrayBuffer>}
 */
function finishLater(start, data, size) {
  return perform(() => ({
    start: (done) => native.finishLater(checked(start()), data, size, /** @type {any} */ (done)),
    finish: checked,
  }));
}

/**
 * @param {string} name
 * @returns {Definition}
 */
function sha(name) {
  return {
    name,
    isExperimental: name.startsWith('SHA3'),
    operations: { digest: null },
    digest(_, data) {
      const { algorithm, size } = getDigest(name);
      return finishLater(() => native.startHash(algorithm), data, size);
    },
  };
}

/** @param {number} number As SP 800-185 writes it: its size, then itself. */
function leftEncode(number) {
  const bytes = fromBigInt(BigInt(number));
  return [Uint8Array.of(bytes.length), bytes];
}

/**
 * @param {128 | 256} strength
 * @param {Uint8Array[]} strings The function's name and the customization.
 */
function startCshake(strength, strings) {
  if (strings.every(({ length }) => length === 0)) {
    return native.startHash(getDigest(`shake${strength}`).algorithm);
  }
  // OpenSSL has cSHAKE's sponge, and leaves it to callers to put the strings in the first block.
  const hasher = /** @type {object} */ (
    native.startHash(getDigest(`keccak-kmac-${strength}`).algorithm)
  );
  const rate = 200 - strength / 4;
  const head = Buffer.concat([
    ...leftEncode(rate), ...strings.flatMap((bytes) => [...leftEncode(bytes.length * 8), bytes]),
  ]);
  native.update(hasher, Buffer.concat([head], Math.ceil(head.length / rate) * rate));
  return hasher;
}

const cshakeParams = checkedDictionary(
  'CShakeParams',
  [
    ['customization', bufferSource],
    ['functionName', bufferSource],
    ['outputLength', unsignedLong, true],
  ],
  ({ functionName = NOTHING }) => {
    if (!FUNCTION_NAMES.includes(Buffer.from(functionName).toString('latin1'))) {
      throw notSupported('Unsupported CShakeParams functionName');
    }
  },
);

/**
 * @param {128 | 256} strength
 * @returns {Definition}
 */
function cshake(strength) {
  return {
    name: `cSHAKE${strength}`,
    isExperimental: true,
    operations: { digest: cshakeParams },
    async digest({ functionName = NOTHING, customization = NOTHING, outputLength }, data) {
      const output = await finishLater(() => startCshake(strength, [functionName, customization]),
        data, Math.ceil(outputLength / 8));
      return leadingBits(new Uint8Array(output), outputLength).buffer;
    },
  };
}

const definitions = [
  ...['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512', 'SHA3-256', 'SHA3-384', 'SHA3-512'].map(sha),
  cshake(128),
  cshake(256),
];

module.exports = { definitions, finishLater };
