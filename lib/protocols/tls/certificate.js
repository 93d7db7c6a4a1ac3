'use strict';

// The plain object that stands for a certificate, as `getPeerCertificate` gives it.

const { Buffer } = require('../../core/buffer/index.js');
const { hash } = require('../../io/crypto/hash.js');
const { checked } = require('./errors.js');

const native = binding('certificates');

/**
 * A name that occurs once has its value, and otherwise a list.
 * @param {Labelled[]} attributes
 */
function toName(attributes) {
  const name = toLists(attributes);
  for (const [key, values] of Object.entries(name)) {
    if (values.length === 1) name[key] = values[0];
  }
  return name;
}

/**
 * @param {Labelled[]} pairs
 * @returns {Record<string, any>}
 */
function toLists(pairs) {
  const lists = Object.create(null);
  for (const [key, value] of pairs) (lists[key] ??= []).push(value);
  return lists;
}

/**
 * A value that could be mistaken for several is quoted, and has no comma left in it.
 * @param {Labelled} name
 */
function formatAlternativeName([kind, value]) {
  const isPlain = !/[^ -~]|["',\\]/.test(value);
  return `${kind}:${isPlain ? value : JSON.stringify(value).replaceAll(',', '\\u002c')}`;
}

/**
 * @param {string} text A certificate's `subjectaltname`.
 * @param {string} kind
 * @returns {string[]}
 */
function alternativeNames(text, kind) {
  return text.split(', ')
    .filter((name) => name.startsWith(`${kind}:`))
    .map((name) => name.slice(kind.length + 1))
    .map((value) => (value.startsWith('"') ? JSON.parse(value) : value));
}

/** @param {KeyParts} parts */
function describeKey([bits, bytes, modulus, exponent, asn1Curve, nistCurve]) {
  const pubkey = bytes && Buffer.from(bytes);
  if (modulus) return { modulus, bits, exponent: `0x${exponent}`, pubkey };
  return asn1Curve ? { bits, pubkey, asn1Curve, ...(nistCurve && { nistCurve }) } : {};
}

/**
 * @param {Buffer} raw
 * @param {string} algorithm
 */
function fingerprintOf(raw, algorithm) {
  const digest = String(hash(algorithm, raw, 'hex'));
  return digest.toUpperCase().replace(/..(?!$)/g, '$&:');
}

/**
 * @param {ArrayBuffer[]} chain A certificate, then those that lead to its authority.
 * @param {boolean} [detailed] Whether to follow it, in `issuerCertificate`.
 * @returns {Record<string, any>} Empty for an empty chain.
 */
function describeCertificate([der, ...issuers], detailed = false) {
  if (der === undefined) return {};
  const raw = Buffer.from(der);
  const [subject, issuer, names, access, ca, key, from, to, purposes, serialNumber, isSelfSigned] =
    checked(native.describe(raw));
  const certificate = {
    subject: toName(subject),
    issuer: toName(issuer),
    ...(names.length > 0 && { subjectaltname: names.map(formatAlternativeName).join(', ') }),
    ...(access.length > 0 && { infoAccess: toLists(access) }),
    ca,
    ...(key && describeKey(key)),
    valid_from: from,
    valid_to: to,
    fingerprint: fingerprintOf(raw, 'sha1'),
    fingerprint256: fingerprintOf(raw, 'sha256'),
    fingerprint512: fingerprintOf(raw, 'sha512'),
    ...(purposes.length > 0 && { ext_key_usage: purposes }),
    serialNumber,
    raw,
  };
  if (!detailed || (issuers.length === 0 && !isSelfSigned)) return certificate;
  const issuerCertificate = isSelfSigned ? certificate : describeCertificate(issuers, true);
  return Object.assign(certificate, { issuerCertificate });
}

module.exports = { alternativeNames, describeCertificate };
