'use strict';

// Asymmetric keys as JSON Web Keys.

const { codedError } = require('../../base/errors.js');
const { Buffer } = require('../../core/buffer/index.js');
const { findCurve, getCurve } = require('./curves.js');
const { encoded, padNumber, trimNumber } = require('./inputs.js');
const { AsymmetricKey, KEY_KINDS } = require('./material.js');
const { PRIVATE_FORMATS, fromRaw, toRaw } = require('./raw-keys.js');

/** @typedef {Record<string, any>} Jwk */
/** @typedef {import('./material.js').KeyKind} KeyKind */

/** JWK's names beside OpenSSL's. */
const RSA_PUBLIC = [['n', 'n'], ['e', 'e']];
const RSA_PRIVATE = [
  ...RSA_PUBLIC, ['d', 'd'], ['p', 'rsa-factor1'], ['q', 'rsa-factor2'], ['dp', 'rsa-exponent1'],
  ['dq', 'rsa-exponent2'], ['qi', 'rsa-coefficient1'],
];
/** The size of a coordinate on each curve that JWK has a name for. */
const CURVE_SIZES = new Map([['P-256', 32], ['P-384', 48], ['P-521', 66], ['secp256k1', 32]]);
const UNCOMPRESSED = Uint8Array.of(4);

/** @param {Uint8Array} bytes */
const toText = (bytes) => encoded(bytes, 'base64url');

/** @param {string} message */
const invalidJwk = (message) => codedError(TypeError, 'ERR_CRYPTO_INVALID_JWK', message);

/**
 * @param {AsymmetricKey} key
 * @returns {Jwk}
 */
function toJwk(key) {
  const { kind } = key;
  const isPrivate = key.type === 'private';
  if (kind?.type === 'rsa') {
    const parts = key.parts(isPrivate);
    const members = (isPrivate ? RSA_PRIVATE : RSA_PUBLIC)
      .map(([member, part]) => [member, parts[part] && toText(parts[part])]);
    return { kty: 'RSA', ...Object.fromEntries(members) };
  }
  const privateFormat = kind && PRIVATE_FORMATS[kind.family];
  if (!privateFormat) {
    throw codedError(Error, 'ERR_CRYPTO_JWK_UNSUPPORTED_KEY_TYPE', 'Unsupported JWK Key Type.');
  }
  /** @param {string} member */
  const secret = (member) => isPrivate && { [member]: toText(toRaw(key, privateFormat)) };
  if (kind.family === 'ec') return { kty: 'EC', ...pointMembers(key), ...secret('d') };
  const open = toText(toRaw(key, 'raw-public'));
  return kind.family === 'okp'
    ? { kty: 'OKP', crv: kind.name, x: open, ...secret('d') }
    : { kty: 'AKP', alg: kind.name, pub: open, ...secret('priv') };
}

/** @param {AsymmetricKey} key */
function pointMembers(key) {
  const { group = 'unnamed' } = key.parts(false);
  const crv = findCurve(group)?.nistName ?? group;
  const size = CURVE_SIZES.get(crv);
  if (size === undefined) {
    throw codedError(Error, 'ERR_CRYPTO_JWK_UNSUPPORTED_CURVE',
      `Unsupported JWK EC curve: ${group}.`);
  }
  const point = toRaw(key, 'raw-public');
  return { x: toText(point.subarray(1, 1 + size)), y: toText(point.subarray(1 + size)), crv };
}

/**
 * @param {Jwk} jwk
 * @param {string} member
 */
function bytesAt(jwk, member) {
  const text = jwk[member];
  if (typeof text !== 'string') throw invalidJwk(`Invalid JWK ${jwk.kty} key`);
  return Buffer.from(text, 'base64');
}

/** @param {Jwk} jwk */
function fromRsaJwk(jwk) {
  const isPrivate = jwk.d !== undefined;
  const parts = (isPrivate ? RSA_PRIVATE : RSA_PUBLIC)
    .flatMap(([member, part]) => [part, [bytesAt(jwk, member)]]);
  const handle = binding('keys').fromParts('RSA', parts);
  if (handle instanceof Error) return undefined;
  return new AsymmetricKey(isPrivate ? 'private' : 'public', handle);
}

/**
 * A private key is made from its secret alone, and must then agree with the public half given.
 * @param {KeyKind} kind
 * @param {Uint8Array} open
 * @param {Uint8Array | undefined} secret
 * @param {string} [curve]
 */
function fromHalves(kind, open, secret, curve = undefined) {
  if (secret === undefined) return fromRaw(kind, 'raw-public', open, curve);
  const key = fromRaw(kind, `${PRIVATE_FORMATS[kind.family]}`, secret, curve);
  return key && Buffer.compare(toRaw(key, 'raw-public'), open) === 0 ? key : undefined;
}

/** @param {Jwk} jwk */
function fromEcJwk(jwk) {
  if (typeof jwk.crv !== 'string') return undefined;
  const curve = getCurve(jwk.crv);
  const size = CURVE_SIZES.get(curve.nistName ?? curve.name);
  if (size === undefined) return undefined;
  /** @param {string} member */
  const number = (member) => padNumber(trimNumber(bytesAt(jwk, member)), size);
  return fromHalves(/** @type {KeyKind} */ (KEY_KINDS.get('ec')),
    Buffer.concat([UNCOMPRESSED, number('x'), number('y')]),
    jwk.d === undefined ? undefined : number('d'), curve.name);
}

/** @param {unknown} name */
function kindNamed(name) {
  const kind = typeof name === 'string' ? KEY_KINDS.get(name.toLowerCase()) : undefined;
  return kind?.name === name ? kind : undefined;
}

/** @param {Jwk} jwk */
function fromOkpJwk(jwk) {
  const kind = kindNamed(jwk.crv);
  if (kind?.family !== 'okp') return undefined;
  return fromHalves(kind, bytesAt(jwk, 'x'), jwk.d === undefined ? undefined : bytesAt(jwk, 'd'));
}

/** @param {Jwk} jwk */
function fromAkpJwk(jwk) {
  const kind = kindNamed(jwk.alg);
  if (kind?.family !== 'lattice' && kind?.family !== 'hash-based') {
    throw invalidJwk('Unsupported JWK AKP "alg"');
  }
  const secret = jwk.priv === undefined ? undefined : bytesAt(jwk, 'priv');
  return fromHalves(kind, bytesAt(jwk, 'pub'), secret);
}

const READERS = new Map([
  ['RSA', fromRsaJwk], ['EC', fromEcJwk], ['OKP', fromOkpJwk], ['AKP', fromAkpJwk],
]);

/**
 * The key is private if the JWK has the private members.
 * @param {Jwk} jwk
 * @returns {AsymmetricKey}
 */
function fromJwk(jwk) {
  const { kty } = jwk;
  const read = READERS.get(kty);
  if (read === undefined) {
    throw invalidJwk(typeof kty === 'string'
      ? `${kty} is not a supported JWK key type`
      : 'Invalid JWK format');
  }
  const key = read(jwk);
  if (key === undefined) throw invalidJwk(`Invalid JWK ${kty} key`);
  return key;
}

module.exports = { fromJwk, invalidJwk, toJwk };
