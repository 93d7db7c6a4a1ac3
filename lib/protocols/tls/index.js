'use strict';

const { connect } = require('./connect.js');
const { SecureContext, createSecureContext, getCiphers } = require('./context.js');
const { defaults } = require('./defaults.js');
const { checkServerIdentity } = require('./identity.js');
const { getCertificateCompressionAlgorithms } = require('./policy.js');
const { encodeProtocols } = require('./protocols.js');
const { Server } = require('./server.js');
const { TLSSocket } = require('./socket.js');
const { getCACertificates, setDefaultCACertificates } = require('./trust.js');

module.exports = Object.assign(defaults, {
  getCiphers,
  getCertificateCompressionAlgorithms,
  getCACertificates,
  setDefaultCACertificates,
  checkServerIdentity,
  createSecureContext,
  SecureContext,
  TLSSocket,
  Server,
  connect,

  /** @param {any[]} args */
  createServer: (...args) => new Server(...args),

  /** @type {(protocols: unknown, out: TlsOptions) => void} */
  convertALPNProtocols(protocols, out) {
    const encoded = encodeProtocols(protocols);
    if (encoded) out.ALPNProtocols = encoded;
  },
});

Object.defineProperty(module.exports, 'rootCertificates', {
  get: () => getCACertificates('system'),
  enumerable: true,
});
