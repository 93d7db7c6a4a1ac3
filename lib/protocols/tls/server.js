'use strict';

const { Buffer } = require('../../core/buffer/index.js');
const { setTimeout, clearTimeout } = require('../../prelude/timers.js');
const { codedError, invalidArgType } = require('../../base/errors.js');
const { inherit } = require('../../base/inherit.js');
const { Server: NetServer } = require('../../io/net/server.js');
const { validateNumber, validateObject } = require('../../base/validate.js');
const { TICKET_KEYS_SIZE, createSecureContext, handleOf } = require('./context.js');
const { handshakeTimeout, hungUp } = require('./errors.js');
const { encodeProtocols } = require('./protocols.js');
const { TLSSocket, handshakeOf, validateCallbacks } = require('./socket.js');

const DEFAULT_HANDSHAKE_TIMEOUT = 120_000;

/** The options that make a server's context. They are its properties too. */
const CONTEXT_OPTIONS = [
  'allowPartialTrustChain', 'ca', 'cert', 'certificateCompression', 'ciphers', 'clientCertEngine',
  'crl', 'dhparam', 'ecdhCurve', 'key', 'maxVersion', 'minVersion', 'passphrase', 'pfx',
  'privateKeyEngine', 'privateKeyIdentifier', 'secureOptions', 'secureProtocol',
  'sessionIdContext', 'sessionTimeout', 'sigalgs', 'ticketKeys',
];

const kSettings = Symbol('settings');

/**
 * @this {NetServer}
 * @param {TlsOptions | ((socket: NetSocket) => void) | null} [given]
 * @param {(socket: NetSocket) => void} [onSecure]
 */
function Server(given, onSecure) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [given, onSecure]);
  const listener = typeof given === 'function' ? given : onSecure;
  /** @type {TlsOptions} */
  const options = typeof given === 'function' ? {} : (given ?? {});
  if (typeof options !== 'object') throw invalidArgType('options', 'Object', options);
  const timeout = options.handshakeTimeout || DEFAULT_HANDSHAKE_TIMEOUT;
  validateNumber(timeout, 'options.handshakeTimeout');
  validateCallbacks(options);
  NetServer.call(this, options, beginHandshake);
  this.requestCert = options.requestCert === true;
  this.rejectUnauthorized = options.rejectUnauthorized !== false;
  this.ALPNCallback = options.ALPNCallback;
  this.ALPNProtocols = encodeProtocols(options.ALPNProtocols);
  /** @type {[RegExp, unknown][]} */
  const named = [];
  /** @type {(name: string, callback: (error: null, context: unknown) => void) => void} */
  const findNamed = (name, callback) =>
    callback(null, named.findLast(([pattern]) => pattern.test(name))?.[1]);
  const { SNICallback, enableTrace, pskCallback, pskIdentityHint } = options;
  const forSockets =
    { SNICallback: SNICallback || findNamed, enableTrace, pskCallback, pskIdentityHint };
  this[kSettings] = { timeout, named, forSockets };
  this.setSecureContext(options);
  if (typeof listener === 'function') this.on('secureConnection', listener);
}

/**
 * @param {NetSocket} socket
 * @param {Error & { code?: string } | null} failure
 */
function acceptClient(socket, failure) {
  const { requestCert, rejectUnauthorized } = handshakeOf(socket).options;
  socket.authorized = Boolean(requestCert) && !failure;
  socket.authorizationError = failure?.code ?? null;
  if (failure && rejectUnauthorized) socket.destroy();
  return !socket.destroyed;
}

/**
 * Until a connection is secure, whatever goes wrong with it is the server's 'tlsClientError'.
 * @this {NetServer}
 * @param {NetStream} stream
 */
function beginHandshake(stream) {
  const { forSockets, timeout } = this[kSettings];
  const { requestCert, rejectUnauthorized, ALPNCallback, ALPNProtocols, highWaterMark } = this;
  const socket = new TLSSocket(stream, {
    ...forSockets,
    secureContext: this._sharedCreds,
    isServer: true,
    server: this,
    pauseOnConnect: this.pauseOnConnect,
    requestCert, rejectUnauthorized, ALPNCallback, ALPNProtocols, highWaterMark,
  });
  handshakeOf(socket).accept = (failure) => acceptClient(socket, failure);
  const timer = setTimeout(() => socket.destroy(handshakeTimeout()), timeout).unref();
  let isReported = false;
  /** @param {Error} error */
  const onError = (error) => {
    if (isReported) return;
    isReported = true;
    clearTimeout(timer);
    this.emit('tlsClientError', error, socket);
  };
  const onClose = () => onError(hungUp(true));
  socket.on('error', onError).on('close', onClose).once('secure', () => {
    clearTimeout(timer);
    socket.off('error', onError).off('close', onClose);
    this.emit('secureConnection', socket);
  });
}

const ServerConstructor = inherit(Server, NetServer, {
  /** @param {TlsOptions} options */
  setSecureContext(options) {
    validateObject(options, 'options');
    const honorCipherOrder = options.honorCipherOrder === undefined || options.honorCipherOrder;
    const settings = Object.fromEntries(CONTEXT_OPTIONS.map((name) => [name, options[name]]));
    settings.honorCipherOrder = Boolean(honorCipherOrder);
    settings.sessionTimeout ??= this.sessionTimeout;
    settings.ticketKeys ??= this.ticketKeys;
    Object.assign(this, settings, { _sharedCreds: createSecureContext(settings) });
  },

  /** With `_setServerData`, this gives all the workers of a cluster the same ticket keys. */
  _getServerData() {
    return { ticketKeys: this.getTicketKeys().toString('hex') };
  },

  /** @param {{ ticketKeys: string }} data */
  _setServerData({ ticketKeys }) {
    this.setTicketKeys(Buffer.from(ticketKeys, 'hex'));
  },

  /**
   * @param {string} hostname In which `*` stands for all or part of one label.
   * @param {TlsOptions} context Or a SecureContext.
   */
  addContext(hostname, context) {
    if (!hostname) {
      const message = '"servername" is required parameter for Server.addContext';
      throw codedError(Error, 'ERR_TLS_REQUIRED_SERVER_NAME', message);
    }
    const source = hostname.replace(/[^\w*]/g, '\\$&').replaceAll('*', '[^.]*');
    const secureContext = handleOf(context) ?? createSecureContext(context);
    this[kSettings].named.push([new RegExp(`^${source}$`, 'i'), secureContext]);
  },

  getTicketKeys() {
    return this._sharedCreds.context.getTicketKeys();
  },

  /** @param {ArrayBufferView} keys */
  setTicketKeys(keys) {
    if (ArrayBuffer.isView(keys) && keys.byteLength !== TICKET_KEYS_SIZE) {
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE',
        `Session ticket keys must be a ${TICKET_KEYS_SIZE}-byte buffer`);
    }
    this._sharedCreds.context.setTicketKeys(keys);
  },

  /**
   * @param {Error} error
   * @param {string} event
   * @param {NetSocket} socket
   */
  [Symbol.for('nodejs.rejection')](error, event, socket) {
    if (event === 'secureConnection' || event === 'connection') socket.destroy(error);
    else this.emit('error', error);
  },
});

module.exports = { Server: ServerConstructor };
