'use strict';

// Importing and exporting a CryptoKey, for every algorithm.

const { Buffer } = require('../../../core/buffer/index.js');
const { AsymmetricKey, KEY_KINDS, Secret } = require('../material.js');
const { createKey } = require('./crypto-key.js');
const { dataError, invalidAccess, notSupported, syntaxError } = require('./errors.js');
const { KEY_USAGES } = require('./idl.js');
const { findDefinition } = require('./registry.js');

/** @typedef {import('./registry.js').Params} Params */
/** @typedef {import('./registry.js').Definition} Definition */
/** @typedef {import('./crypto-key.js').Slots} Slots */
/** @typedef {import('../material.js').Material} Material */

/** @type {Record<string, Material['type']>} The type of key that each format but JWK holds. */
const TYPES = {
  'raw-secret': 'secret', 'raw-public': 'public', 'spki': 'public', 'pkcs8': 'private',
  'raw-seed': 'private',
};

/**
 * @param {Definition} definition
 * @param {string} format
 * @returns {string | undefined} Unless the algorithm lacks it.
 */
function resolveFormat({ name, formats = [], isExperimental }, format) {
  const hasAlias = !isExperimental || name.endsWith('448');
  const meant = format === 'raw' && hasAlias && formats[0].startsWith('raw') ? formats[0] : format;
  return formats.includes(meant) ? meant : undefined;
}

/**
 * @param {string[]} wanted
 * @param {string[]} allowed
 * @param {string} name
 */
function checkUsages(wanted, allowed, name) {
  if (!wanted.every((usage) => allowed.includes(usage))) {
    const article = /^(?:HKDF|PBKDF2|Argon)/.test(name) ? 'a ' : '';
    throw syntaxError(`Unsupported key usage for ${article}${name} key`);
  }
}

/**
 * @param {Params} params
 * @param {Material['type']} type
 * @param {boolean} extractable
 * @param {string[]} usages
 */
function checkIntent({ name, definition }, type, extractable, usages) {
  const allowed = definition.usages?.[type];
  if (allowed === undefined) throw notSupported('Unrecognized algorithm name');
  checkUsages(usages, allowed, name);
  if (extractable && !definition.jwk) throw syntaxError(`${name} keys are not extractable`);
}

/**
 * @param {Material} material
 * @param {Params} params
 * @returns {[Material, Record<string, any>]} With its algorithm.
 */
function describe(material, params) {
  const [kept, details] = /** @type {Required<Definition>} */ (params.definition).adopt(
    material,
    params,
  );
  return [kept, { name: params.name, ...details }];
}

/** @param {string[]} usages */
const inOrder = (usages) => KEY_USAGES.filter((usage) => usages.includes(usage));

/**
 * @param {[Material, Record<string, any>]} described
 * @param {boolean} extractable
 * @param {string[]} usages
 */
function finishImport([material, algorithm], extractable, usages) {
  if (usages.length === 0 && material.type !== 'public') {
    throw syntaxError(`Usages cannot be empty when importing a ${material.type} key.`);
  }
  return createKey(material, algorithm, extractable, inOrder(usages));
}

/** @type {(key: Material, params: Params, extractable: boolean, usages: string[]) => object} */
function importMaterial(material, params, extractable, usages) {
  checkIntent(params, material.type, extractable, usages);
  return finishImport(describe(material, params), extractable, usages);
}

/** @param {() => Material | undefined} read */
function readMaterial(read) {
  let material;
  try {
    material = read();
  } catch (error) {
    throw dataError('Invalid keyData', error);
  }
  if (material === undefined) throw dataError('Invalid keyData');
  return material;
}

/**
 * @param {Record<string, any>} jwk
 * @param {Record<string, string | undefined>} expected
 * @param {boolean} extractable
 * @param {string[]} usages
 */
function checkJwk(jwk, expected, extractable, usages) {
  if (jwk.kty === undefined) throw dataError('Invalid keyData');
  if (jwk.kty !== expected.kty) throw dataError('Invalid JWK "kty" Parameter');
  if (expected.crv !== undefined && jwk.crv !== expected.crv) {
    throw dataError(jwk.crv === undefined
      ? 'Invalid keyData'
      : `JWK "crv" ${jwk.kty === 'EC'
        ? 'does not match the requested algorithm'
        : 'Parameter and algorithm name mismatch'}`);
  }
  if (usages.length > 0 && jwk.use !== undefined && jwk.use !== expected.use) {
    throw dataError('Invalid JWK "use" Parameter');
  }
  const { key_ops: operations } = jwk;
  if (operations && new Set(operations).size !== operations.length) {
    throw dataError('Duplicate key operation');
  }
  if (operations && !usages.every((usage) => operations.includes(usage))) {
    throw dataError('Key operations and usage mismatch');
  }
  if (jwk.ext === false && extractable)
    throw dataError('JWK "ext" Parameter and extractable mismatch');
}

/**
 * @param {Record<string, any>} jwk
 * @param {string | undefined} expected
 */
function checkJwkAlgorithm({ kty, alg }, expected) {
  if (alg === undefined || expected === undefined || alg === expected) return;
  if (kty === 'AKP') throw dataError('JWK "alg" Parameter and algorithm name mismatch');
  if (kty !== 'OKP' || alg !== 'EdDSA') {
    throw dataError('JWK "alg" does not match the requested algorithm');
  }
}

/** @type {(jwk: any, params: Params, extractable: boolean, usages: string[]) => object} */
function importJwk(jwk, params, extractable, usages) {
  const definition = /** @type {Required<Definition>} */ (params.definition);
  const expected = definition.jwk(params);
  const isSecret = expected.kty === 'oct';
  const half = jwk[expected.kty === 'AKP' ? 'priv' : 'd'] === undefined ? 'public' : 'private';
  checkIntent(params, isSecret ? 'secret' : half, extractable, usages);
  checkJwk(jwk, expected, extractable, usages);
  if (!isSecret) checkJwkAlgorithm(jwk, expected.alg);
  const described = describe(readMaterial(() => (isSecret
    ? new Secret(Buffer.from(jwk.k, 'base64'))
    : require('../jwk.js').fromJwk(jwk))), params);
  // The name of an AES key depends on its length.
  checkJwkAlgorithm(jwk, definition.jwk(described[1]).alg);
  return finishImport(described, extractable, usages);
}

/**
 * @param {string} givenFormat
 * @param {any} data Bytes, or a converted JWK.
 * @param {Params} params
 * @param {boolean} extractable
 * @param {string[]} usages
 */
function importKey(givenFormat, data, params, extractable, usages) {
  const format = resolveFormat(params.definition, givenFormat);
  if (format === undefined) {
    throw notSupported(`Unable to import ${params.name} using ${givenFormat} format`);
  }
  if (format === 'jwk') return importJwk(data, params, extractable, usages);
  const type = TYPES[format];
  checkIntent(params, type, extractable, usages);
  const material = readMaterial(() => {
    if (type === 'secret') return new Secret(data);
    if (!format.startsWith('raw')) return AsymmetricKey.fromDer(type, data);
    const kind = KEY_KINDS.get(params.namedCurve ? 'ec' : params.name.toLowerCase());
    return kind && require('../raw-keys.js').fromRaw(kind, format, data, params.namedCurve);
  });
  return finishImport(describe(material, params), extractable, usages);
}

/**
 * @param {string} givenFormat
 * @param {Slots} key
 * @returns {ArrayBuffer | object}
 */
function exportKey(givenFormat, { material, algorithm, extractable, usages }) {
  const definition = /** @type {Definition} */ (findDefinition(algorithm.name));
  if (!definition.jwk) throw notSupported(`${algorithm.name} key export is not supported`);
  if (!extractable) throw invalidAccess('key is not extractable');
  const format = resolveFormat(definition, givenFormat);
  if (format === undefined) {
    throw notSupported(
      `Unable to export ${algorithm.name} ${material.type} key using ${givenFormat} format`);
  }
  if (format === 'jwk') {
    const { kty, alg } = definition.jwk(algorithm);
    const members = kty === 'oct'
      ? { kty, k: material.bytes.toString('base64url') }
      : require('../jwk.js').toJwk(material);
    // An ECDSA key is not bound to a hash, so no name fits it.
    return {
      key_ops: [...usages],
      ext: extractable,
      ...(alg && kty !== 'EC' && { alg }),
      ...members,
    };
  }
  if (TYPES[format] !== material.type) throw invalidAccess(`Key must be a ${TYPES[format]} key`);
  if (format === 'raw-secret') return new Uint8Array(material.bytes).buffer;
  if (!format.startsWith('raw')) return material.toDer();
  return new Uint8Array(require('../raw-keys.js').toRaw(material, format)).buffer;
}

module.exports = { checkUsages, describe, exportKey, importKey, importMaterial, inOrder };
