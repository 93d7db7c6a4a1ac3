'use strict';

// What a certificate says, as X509Certificate and TLS's plain objects give it.

const { newBuffer } = require('../../core/buffer/memory.js');
const { findCurve } = require('./curves.js');
const { hash } = require('./hash.js');
const { encoded, toBigInt } = require('./inputs.js');
const { checked } = require('./jobs.js');
const { AsymmetricKey } = require('./material.js');

const native = binding('x509');

/**
 * @param {[string, string][]} pairs
 * @returns {Record<string, any>}
 */
function toLists(pairs) {
  const lists = Object.create(null);
  for (const [key, value] of pairs) (lists[key] ??= []).push(value);
  return lists;
}

/**
 * A name that occurs once has its value, and otherwise a list.
 * @param {CertificateParty} party
 */
function toAttributes([, attributes]) {
  const name = toLists(attributes);
  for (const [key, values] of Object.entries(name)) {
    if (values.length === 1) name[key] = values[0];
  }
  return name;
}

/**
 * A value that could be mistaken for several is a JSON string, with no comma left in it.
 * @param {GeneralName} name
 */
function formatName([kind, value, isUnicode]) {
  const odd = isUnicode ? /[^ -~\x80-\uffff]/ : /[^ -~]/;
  if (!odd.test(value) && !/["',\\]/.test(value)) return `${kind}:${value}`;
  const escaped = value.replace(/["\\]/g, '\\$&').replace(new RegExp(`,|${odd.source}`, 'g'),
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `${kind}:"${escaped}"`;
}

/** @param {AsymmetricKey | undefined} key */
function describeKey(key) {
  if (key?.family === 'rsa') {
    const { n, e } = key.parts(false);
    const [modulus, exponent] = [n, e].map((part) => toBigInt(part).toString(16).toUpperCase());
    return { modulus, exponent: `0x${exponent}`, pubkey: encoded(key.toDer()), bits: key.bits };
  }
  if (key?.family !== 'ec') return {};
  const { pub, group } = key.parts(false);
  const nistCurve = group && findCurve(group)?.nistName;
  return { pubkey: encoded(pub), bits: key.bits, asn1Curve: group, nistCurve };
}

class CertificateFields {
  /** @param {object} handle */
  constructor(handle) {
    const [
      subject, issuer, names, access, purposes, isAuthority, isSelfSigned, validFrom, validTo,
      serialNumber, signatureAlgorithm, signatureAlgorithmOid,
    ] = native.describe(handle);
    this.handle = handle;
    this.subject = subject;
    this.issuer = issuer;
    this.alternativeNames = names?.map(formatName).join(', ');
    this.access = access;
    this.purposes = purposes;
    this.isAuthority = isAuthority;
    this.isSelfSigned = isSelfSigned;
    this.validFrom = validFrom;
    this.validTo = validTo;
    this.serialNumber = serialNumber;
    this.signatureAlgorithm = signatureAlgorithm;
    this.signatureAlgorithmOid = signatureAlgorithmOid;
    this.der = newBuffer(native.toDer(handle));
  }

  /** @param {ArrayBuffer | Uint8Array} der */
  static fromDer(der) {
    return new CertificateFields(checked(native.readDer(der)));
  }

  get accessText() {
    return this.access?.map(([method, name]) => `${method} - ${formatName(name)}`).join('\n');
  }

  /** @param {string} algorithm */
  fingerprint(algorithm) {
    return `${hash(algorithm, this.der, 'hex')}`.toUpperCase().replace(/..(?!$)/g, '$&:');
  }

  /** @returns {Record<string, any>} */
  toLegacyObject() {
    const handle = native.publicKey(this.handle);
    const key = describeKey(
      handle instanceof Error ? undefined : new AsymmetricKey('public', handle),
    );
    return {
      subject: toAttributes(this.subject),
      issuer: toAttributes(this.issuer),
      subjectaltname: this.alternativeNames,
      infoAccess: this.access &&
        toLists(this.access.map(([method, [kind, value]]) => [`${method} - ${kind}`, value])),
      ca: this.isAuthority,
      modulus: key.modulus,
      exponent: key.exponent,
      pubkey: key.pubkey,
      bits: key.bits,
      valid_from: this.validFrom,
      valid_to: this.validTo,
      fingerprint: this.fingerprint('sha1'),
      fingerprint256: this.fingerprint('sha256'),
      fingerprint512: this.fingerprint('sha512'),
      ext_key_usage: this.purposes?.slice(),
      serialNumber: this.serialNumber,
      raw: encoded(this.der),
      asn1Curve: key.asn1Curve,
      nistCurve: key.nistCurve,
    };
  }
}

module.exports = { CertificateFields };
