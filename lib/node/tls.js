'use strict';

const { connect } = require('../internal/tls/connect.js');
const { SecureContext, createSecureContext, getCiphers } = require('../internal/tls/context.js');
const { defaults } = require('../internal/tls/defaults.js');
const { checkServerIdentity } = require('../internal/tls/identity.js');
const { encodeProtocols } = require('../internal/tls/protocols.js');
const { Server } = require('../internal/tls/server.js');
const { TLSSocket } = require('../internal/tls/socket.js');
const { getCACertificates, setDefaultCACertificates } = require('../internal/tls/trust.js');

module.exports = Object.assign(defaults, {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  getCiphers,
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
