'use strict';

const { codedError } = require('../../base/errors.js');
const { connectionReset } = require('../../io/net/errors.js');

const contexts = binding('tlsContext');

/** How each of OpenSSL's libraries begins a code. @type {Record<string, string>} */
const CODE_PREFIXES = {
  'SSL routines': 'SSL_',
  'PEM routines': 'OSSL_PEM_',
  'x509 certificate routines': 'OSSL_X509_',
  'asn1 encoding routines': 'OSSL_ASN1_',
  'digital envelope routines': 'OSSL_EVP_',
};

/** Why OpenSSL has just refused something. */
function takeError() {
  const [message, library = '', reason = 'unknown'] = contexts.takeError();
  const name = reason.toUpperCase().replaceAll(' ', '_');
  const code = `ERR_${CODE_PREFIXES[library] ?? 'OSSL_'}${name}`;
  return Object.assign(new Error(message), { library, reason, code });
}

/**
 * Throws OpenSSL's error if a binding's result means refusal.
 * @template T
 * @param {T | false | undefined} result
 * @returns {T}
 */
function checked(result) {
  if (result === false || result === undefined) throw takeError();
  return result;
}

/** @param {[number, string]} failure */
function verificationError([number, message]) {
  const known = binding('certificates').verificationFailures().find((row) => row[1] === number);
  const code = known?.[0].replace('X509_V_ERR_', '') ?? 'UNSPECIFIED';
  return Object.assign(new Error(message), { code });
}

/** @param {boolean} isServer */
const hungUp = (isServer) => connectionReset(isServer
  ? 'socket hang up'
  : 'Client network socket disconnected before secure TLS connection was established');

const handshakeTimeout = () =>
  codedError(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout');

const invalidContext = (name = 'context') =>
  codedError(TypeError, 'ERR_TLS_INVALID_CONTEXT', `${name} must be a SecureContext`);

const notEstablished = () =>
  codedError(Error, 'ERR_TLS_INVALID_STATE', 'TLS socket connection must be securely established');

module.exports = {
  checked, handshakeTimeout, hungUp, invalidContext, notEstablished, takeError, verificationError,
};
