'use strict';

// The plain object that stands for a certificate, as `getPeerCertificate` gives it.

const { codedError } = require('../../base/errors.js');
const { CertificateFields } = require('../../io/crypto/certificate-fields.js');

/**
 * @param {string} text A certificate's `subjectaltname`.
 * @param {string} kind
 * @returns {string[]}
 */
function alternativeNames(text, kind) {
  // A quoted value may hold what looks like the start of another name.
  return (text.match(/(?<=^|, )(?:"(?:[^"\\]|\\.)*"|(?!, ).)+/gs) ?? [])
    .filter((name) => name.startsWith(`${kind}:`))
    .map((name) => name.slice(kind.length + 1))
    .map((value) => (value.startsWith('"') ? unquote(value) : value));
}

/** @param {string} value */
function unquote(value) {
  try {
    return JSON.parse(value);
  } catch {
    throw codedError(SyntaxError, 'ERR_TLS_CERT_ALTNAME_FORMAT',
      'Invalid subject alternative name string');
  }
}

/**
 * @param {ArrayBuffer[]} chain A certificate, then those that lead to its authority.
 * @param {boolean} [detailed] Whether to follow it, in `issuerCertificate`.
 * @returns {Record<string, any>} Empty for an empty chain.
 */
function describeCertificate([der, ...issuers], detailed = false) {
  if (der === undefined) return {};
  const fields = CertificateFields.fromDer(der);
  const { isSelfSigned } = fields;
  const certificate = fields.toLegacyObject();
  if (!detailed || (issuers.length === 0 && !isSelfSigned)) return certificate;
  const issuerCertificate = isSelfSigned ? certificate : describeCertificate(issuers, true);
  return Object.assign(certificate, { issuerCertificate });
}

module.exports = { alternativeNames, describeCertificate };
