'use strict';

const { setTimeout, clearTimeout } = require('../../prelude/timers.js');
const { codedError, invalidArgType } = require('../../base/errors.js');
const { inherit } = require('../../base/inherit.js');
const { Server: NetServer } = require('../../io/net/server.js');
const { validateNumber, validateObject } = require('../../base/validate.js');
const { createSecureContext, handleOf } = require('./context.js');
const { handshakeTimeout, hungUp } = require('./errors.js');
const { encodeProtocols } = require('./protocols.js');
const { TLSSocket, handshakeOf, validateCallbacks } = require('./socket.js');

const DEFAULT_HANDSHAKE_TIMEOUT = 120_000;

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
  const { SNICallback = findNamed, enableTrace } = options;
  this[kSettings] = { timeout, named, SNICallback, enableTrace };
  this.setSecureContext(options);
  if (typeof listener === 'function') this.on('secureConnection', listener);
}

/**
 * @param {NetServer} server
 * @param {NetSocket} socket
 * @param {Error & { code?: string } | null} failure
 */
function acceptClient(server, socket, failure) {
  socket.authorized = server.requestCert && !failure;
  if (!failure) return true;
  socket.authorizationError = failure.code;
  if (server.rejectUnauthorized) socket.destroy();
  return !server.rejectUnauthorized;
}

/**
 * Until a connection is secure, whatever goes wrong with it is the server's 'tlsClientError'.
 * @this {NetServer}
 * @param {NetStream} stream
 */
function beginHandshake(stream) {
  const { context, SNICallback, enableTrace, timeout } = this[kSettings];
  const { requestCert, rejectUnauthorized, ALPNCallback, ALPNProtocols, highWaterMark } = this;
  const socket = new TLSSocket(stream, {
    secureContext: context,
    isServer: true,
    server: this,
    pauseOnConnect: this.pauseOnConnect,
    requestCert, rejectUnauthorized, ALPNCallback, ALPNProtocols, SNICallback, enableTrace,
    highWaterMark,
  });
  handshakeOf(socket).accept = (failure) => acceptClient(this, socket, failure);
  const timer = setTimeout(() => socket.destroy(handshakeTimeout()), timeout).unref();
  /** @param {Error} error */
  const onError = (error) => {
    clearTimeout(timer);
    socket.off('close', onClose);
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
    const secureContext = createSecureContext({ honorCipherOrder: true, ...options });
    // Chosen now, or tickets issued before the first `getTicketKeys` would stop working then.
    secureContext.context.getTicketKeys();
    this[kSettings].context = secureContext;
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
    return this[kSettings].context.context.getTicketKeys();
  },

  /** @param {ArrayBufferView} keys */
  setTicketKeys(keys) {
    this[kSettings].context.context.setTicketKeys(keys);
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
