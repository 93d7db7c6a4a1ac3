'use strict';

// SubtleCrypto's methods, given arguments that are converted already. A key is its slots.

const { Buffer } = require('../../../core/buffer/index.js');
const { checked } = require('../jobs.js');
const { createKey } = require('./crypto-key.js');
const { dataError, invalidAccess, notSupported, perform, syntaxError } = require('./errors.js');
const idl = require('./idl.js');
const transport = require('./key-transport.js');
const { findDefinition, normalize } = require('./registry.js');

/** @typedef {import('./crypto-key.js').Slots} Slots */
/** @typedef {import('./registry.js').Params & {definition: any}} Params */

/** AES-KW takes only whole multiples of this many bytes. */
const WRAPPING_BLOCK = 8;

/**
 * @param {Params} params
 * @param {Slots} key
 * @param {string} usage
 * @param {string} [role] The name of the parameter, for the methods whose error gives it.
 */
function checkUse(params, key, usage, role = undefined) {
  const isAllowed = key.usages.includes(usage);
  if (role && !isAllowed) throw invalidAccess(`${role} does not have ${usage} usage`);
  if (key.algorithm.name !== params.name) throw invalidAccess('Key algorithm mismatch');
  if (!isAllowed) throw invalidAccess(`Unable to use this key to ${usage}`);
  return params.definition;
}

/**
 * @param {unknown} algorithm
 * @param {'wrapKey' | 'unwrapKey'} operation
 */
function normalizeWrapping(algorithm, operation) {
  try {
    return normalize(algorithm, operation);
  } catch {
    return normalize(algorithm, operation === 'wrapKey' ? 'encrypt' : 'decrypt');
  }
}

/** @type {(params: Params, key: Slots, length: number | null) => Promise<ArrayBuffer>} */
function derive(params, key, length) {
  params.definition.checkLength(params, length, key.algorithm);
  return params.definition.derive(params, key, length);
}

/** @type {(bits: ArrayBuffer, params: Params, extractable: boolean, usages: string[]) => object} */
const importBits = (bits, params, extractable, usages) =>
  transport.importKey('raw-secret', new Uint8Array(bits), params, extractable, usages);

/** @param {Slots} key */
const encapsulate = ({ material }) => perform(() => ({
  start: (done) => binding('keyUses').encapsulate(material.handle, [], done),
  finish: checked,
}));

/** @type {(key: Slots, ciphertext: Uint8Array) => Promise<ArrayBuffer>} */
const decapsulate = ({ material }, ciphertext) => perform(() => ({
  start: (done) => binding('keyUses').decapsulate(material.handle, [], ciphertext, done),
  finish: checked,
}));

/** @param {ArrayBuffer} bytes */
function parseJwk(bytes) {
  let parsed;
  try {
    const { TextDecoder } = require('../../../core/text/codecs.js');
    parsed = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  } catch (error) {
    throw dataError('Invalid wrapped JWK key', error);
  }
  return idl.jsonWebKey(parsed, { prefix: 'Failed to unwrap key', subject: 'JWK' });
}

/** @type {Record<string, (...args: any[]) => unknown>} */
const operations = {
  encrypt(algorithm, key, data) {
    const params = normalize(algorithm, 'encrypt');
    return checkUse(params, key, 'encrypt').cipher(params, key, data, true);
  },

  decrypt(algorithm, key, data) {
    const params = normalize(algorithm, 'decrypt');
    return checkUse(params, key, 'decrypt').cipher(params, key, data, false);
  },

  sign(algorithm, key, data) {
    const params = normalize(algorithm, 'sign');
    return checkUse(params, key, 'sign').sign(params, key, data);
  },

  verify(algorithm, key, signature, data) {
    const params = normalize(algorithm, 'verify');
    return checkUse(params, key, 'verify').verify(params, key, data, signature);
  },

  digest(algorithm, data) {
    const params = normalize(algorithm, 'digest');
    return params.definition.digest?.(params, data);
  },

  async generateKey(algorithm, extractable, usages) {
    const params = /** @type {Params} */ (normalize(algorithm, 'generateKey'));
    const { name, definition } = params;
    /** @param {string} type */
    const usagesOf = (type) =>
      transport.inOrder(usages).filter((usage) => definition.usages[type].includes(usage));
    transport.checkUsages(usages, Object.values(definition.usages).flat(), name);
    const type = definition.usages.secret ? 'secret' : 'private';
    if (usagesOf(type).length === 0)
      throw syntaxError('Usages cannot be empty when creating a key.');
    const [material, described] = transport.describe(await definition.generate(params), params);
    const key = createKey(material, described, extractable, usagesOf(type));
    if (material.type === 'secret') return key;
    return {
      publicKey: createKey(material.toPublic(), described, true, usagesOf('public')),
      privateKey: key,
    };
  },

  async deriveKey(algorithm, baseKey, derivedKeyType, extractable, usages) {
    const params = normalize(algorithm, 'deriveBits');
    const importParams = normalize(derivedKeyType, 'importKey');
    const lengthParams = /** @type {Params} */ (normalize(derivedKeyType, 'get key length'));
    checkUse(params, baseKey, 'deriveKey', 'baseKey');
    const bits = await derive(params, baseKey, lengthParams.definition.keyLength(lengthParams));
    return importBits(bits, importParams, extractable, usages);
  },

  deriveBits(algorithm, baseKey, length) {
    const params = normalize(algorithm, 'deriveBits');
    checkUse(params, baseKey, 'deriveBits', 'baseKey');
    return derive(params, baseKey, length);
  },

  importKey: (format, data, algorithm, extractable, usages) =>
    transport.importKey(format, data, normalize(algorithm, 'importKey'), extractable, usages),

  exportKey: transport.exportKey,

  wrapKey(format, key, wrappingKey, algorithm) {
    const params = normalizeWrapping(algorithm, 'wrapKey');
    const definition = checkUse(params, wrappingKey, 'wrapKey');
    const exported = transport.exportKey(format, key);
    let text = format === 'jwk' ? JSON.stringify({ __proto__: null, ...exported }) : undefined;
    if (params.name === 'AES-KW') {
      text &&= text.padEnd(Math.ceil(text.length / WRAPPING_BLOCK) * WRAPPING_BLOCK);
    }
    return definition.cipher(params, wrappingKey, Buffer.from(text ?? exported), true);
  },

  async unwrapKey(format, wrapped, unwrappingKey, algorithm, keyAlgorithm, extractable, usages) {
    const params = normalizeWrapping(algorithm, 'unwrapKey');
    const importParams = normalize(keyAlgorithm, 'importKey');
    const bytes = await checkUse(params, unwrappingKey, 'unwrapKey')
      .cipher(params, unwrappingKey, wrapped, false);
    const data = format === 'jwk' ? parseJwk(bytes) : new Uint8Array(bytes);
    return transport.importKey(format, data, importParams, extractable, usages);
  },

  getPublicKey({ material, algorithm }, usages) {
    if (material.type !== 'private') {
      throw (material.type === 'secret' ? notSupported : invalidAccess)(
        'key must be a private key',
      );
    }
    transport.checkUsages(
      usages,
      findDefinition(algorithm.name)?.usages?.public ?? [],
      algorithm.name,
    );
    return createKey(material.toPublic(), algorithm, true, transport.inOrder(usages));
  },

  async encapsulateBits(algorithm, key) {
    checkUse(normalize(algorithm, 'encapsulate'), key, 'encapsulateBits', 'encapsulationKey');
    const [sharedKey, ciphertext] = await encapsulate(key);
    return { sharedKey, ciphertext };
  },

  async encapsulateKey(algorithm, key, sharedKeyAlgorithm, extractable, usages) {
    const params = normalize(algorithm, 'encapsulate');
    const importParams = normalize(sharedKeyAlgorithm, 'importKey');
    checkUse(params, key, 'encapsulateKey', 'encapsulationKey');
    const [bits, ciphertext] = await encapsulate(key);
    return { ciphertext, sharedKey: importBits(bits, importParams, extractable, usages) };
  },

  decapsulateBits(algorithm, key, ciphertext) {
    checkUse(normalize(algorithm, 'decapsulate'), key, 'decapsulateBits', 'decapsulationKey');
    return decapsulate(key, ciphertext);
  },

  async decapsulateKey(algorithm, key, ciphertext, sharedKeyAlgorithm, extractable, usages) {
    const params = normalize(algorithm, 'decapsulate');
    const importParams = normalize(sharedKeyAlgorithm, 'importKey');
    checkUse(params, key, 'decapsulateKey', 'decapsulationKey');
    return importBits(await decapsulate(key, ciphertext), importParams, extractable, usages);
  },
};

/**
 * Throws unless the operation could succeed with some key.
 * @param {string} operation
 * @param {unknown} algorithm
 * @param {any} extra A length, or a second algorithm.
 */
function rehearse(operation, algorithm, extra) {
  const hasSecond = extra !== null && typeof extra !== 'number';
  if (operation === 'deriveKey' || operation === 'deriveBits') {
    const params = /** @type {Params} */ (normalize(algorithm, 'deriveBits'));
    if (operation === 'deriveBits')
      return params.definition.checkLength(params, hasSecond ? null : extra);
    normalize(extra, 'importKey');
    const derived = /** @type {Params} */ (normalize(extra, 'get key length'));
    return params.definition.checkLength(params, derived.definition.keyLength(derived));
  }
  if (operation === 'wrapKey' || operation === 'unwrapKey') {
    if (hasSecond) normalize(extra, operation === 'wrapKey' ? 'exportKey' : 'importKey');
    return normalizeWrapping(algorithm, operation);
  }
  if (operation === 'getPublicKey') {
    if (normalize(algorithm, 'exportKey').definition.usages?.public) return undefined;
    throw notSupported('key must be a private key');
  }
  if (operation.includes('capsulate')) {
    if (operation.endsWith('Key') && hasSecond) {
      // The shared key always has 256 bits.
      const params = normalize(extra, 'importKey');
      importBits(new ArrayBuffer(32), params, false, params.definition.usages?.secret ?? []);
    }
    return normalize(algorithm, operation.replace(/Key|Bits/, ''));
  }
  const params = normalize(algorithm, operation);
  return operation === 'generateKey' && params.definition.keyLength?.(params);
}

/** @type {(operation: string, algorithm: unknown, extra: unknown) => boolean} */
function supports(operation, algorithm, extra) {
  if (!Object.hasOwn(operations, operation)) return false;
  try {
    rehearse(operation, algorithm, extra);
    return true;
  } catch {
    return false;
  }
}

/**
 * For KeyObject's toCryptoKey.
 * @param {import('../material.js').Material} material
 * @param {unknown} algorithm
 * @param {unknown} extractable
 * @param {unknown} usages
 */
function adoptKey(material, algorithm, extractable, usages) {
  const where = { prefix: "Failed to execute 'toCryptoKey' on 'KeyObject'", subject: 'argument' };
  return transport.importMaterial(
    material,
    normalize(idl.identifier(algorithm, where), 'importKey'),
    Boolean(extractable),
    idl.keyUsages(usages, where),
  );
}

module.exports = { adoptKey, operations, supports };
