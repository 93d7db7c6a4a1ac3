'use strict';

const { codedError } = require('../../base/errors.js');
const { errnoError } = require('../../base/system-errors.js');
const { connectionReset, errnoNamed } = require('../../io/net/errors.js');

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
  const [first = ['OpenSSL refused, and gave no reason'], ...later] = contexts.takeErrors();
  const [message, library = '', reason = 'unknown'] = first;
  const name = reason.toUpperCase().replaceAll(' ', '_');
  const code = `ERR_${CODE_PREFIXES[library] ?? 'OSSL_'}${name}`;
  const opensslErrorStack = later.map(([text]) => text).reverse();
  return Object.assign(new Error(message), later.length > 0 && { opensslErrorStack },
    { library, reason, code });
}

/** @param {Error} cause */
const writeFailure = (cause) => errnoError(errnoNamed('EPROTO'), 'write', cause.message);

const writeCancelled = () =>
  errnoError(errnoNamed('ECANCELED'), 'write', 'Canceled because of SSL destruction');

const brokenPipe = () => errnoError(errnoNamed('EPIPE'), 'write');

/** @param {string} message */
const operationFailed = (message) => codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', message);

/**
 * As `checked`, where Node has words of its own for the refusal.
 * @param {boolean} succeeded
 * @param {string} message
 */
function insist(succeeded, message) {
  if (succeeded) return;
  contexts.takeErrors();
  throw operationFailed(message);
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
  brokenPipe, checked, handshakeTimeout, hungUp, insist, invalidContext, notEstablished,
  operationFailed, takeError, verificationError, writeCancelled, writeFailure,
};
