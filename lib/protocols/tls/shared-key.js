'use strict';

// Pre-shared keys: the `pskCallback` and `pskIdentityHint` options.

const { Buffer } = require('../../core/buffer/index.js');
const { codedError, invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { validateBuffer, validateString } = require('../../base/validate.js');
const { toBytes } = require('./bytes.js');
const { takeError } = require('./errors.js');

const native = binding('tlsConnection');

// OpenSSL's limits, in bytes.
const LONGEST_KEY = 512;
const LONGEST_IDENTITY = 256;

/**
 * @param {string} name
 * @param {string | ArrayBufferView} value
 * @param {number} limit
 */
function checkSize(name, value, limit) {
  if (Buffer.byteLength(value) <= limit) return;
  // The value stays out of the message, as it is a secret.
  throw invalidArgValue(name, `${Buffer.byteLength(value)} bytes`, `exceeds ${limit} bytes`);
}

/**
 * @param {NetSocket} socket
 * @param {TlsOptions} options
 * @param {string | null} text The client's identity, or the server's hint.
 * @returns {[key: Buffer, identity: string] | null}
 */
function askProgram(socket, { isServer, pskCallback }, text) {
  // TLS 1.3 offers a session ticket in the same way, and that is not text.
  if (isServer && text?.includes('\ufffd')) return null;
  const answer = isServer ? pskCallback(socket, text) : pskCallback(text);
  if (answer === undefined || answer === null) return null;
  if (typeof answer !== 'object') {
    throw invalidArgType('ret', isServer ? ['Object', 'Buffer'] : 'Object', answer);
  }
  const psk = isServer && ArrayBuffer.isView(answer) ? answer : answer.psk;
  const identity = isServer ? text : answer.identity;
  validateBuffer(psk, 'psk');
  checkSize('psk', psk, LONGEST_KEY);
  validateString(identity, 'identity');
  checkSize('identity', identity, LONGEST_IDENTITY);
  return [toBytes(psk), identity];
}

/**
 * @param {NetSocket} socket
 * @param {NativeTlsConnection} connection
 * @param {TlsOptions} options
 * @returns {(text: string | null) => void} What a handshake calls when it needs the key.
 */
function allowSharedKeys(socket, connection, options) {
  const hint = options.isServer ? options.pskIdentityHint || undefined : undefined;
  if (!native.allowSharedKeys(connection, hint)) {
    socket.destroy(codedError(Error, 'ERR_TLS_PSK_SET_IDENTITY_HINT_FAILED',
      'Failed to set PSK identity hint', { cause: takeError() }));
  }
  return (text) => {
    try {
      const answer = askProgram(socket, options, text);
      if (answer) native.answerKey(connection, ...answer);
    } catch (error) {
      socket.destroy(error);
    }
  };
}

module.exports = { allowSharedKeys };
