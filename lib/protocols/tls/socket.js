'use strict';

const { Buffer } = require('../../core/buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { codedError, invalidArgType } = require('../../base/errors.js');
const { inherit } = require('../../base/inherit.js');
const { Socket, attachHandle } = require('../../io/net/socket.js');
const { kWrapTransport } = require('../../io/net/transport.js');
const validate = require('../../base/validate.js');
const { dress, idleHandle, isIntercepted } = require('../accommodations/tls-handles.js');
const { toBuffer } = require('./bytes.js');
const { describeCertificate } = require('./certificate.js');
const { createSecureContext, handleOf } = require('./context.js');
const { checked, notEstablished } = require('./errors.js');
const { Handshake } = require('./handshake.js');
const { StreamTransport } = require('./stream-transport.js');

const native = binding('tlsConnection');

const kHandshake = Symbol('handshake');

/** The options that reach net.Socket. */
const SOCKET_OPTIONS = [
  'allowHalfOpen', 'blockList', 'highWaterMark', 'keepAlive', 'keepAliveInitialDelay', 'noDelay',
  'onread', 'signal', 'typeOfService',
];

/**
 * @param {NetSocket} socket An interceptor may have given it the handle of another.
 * @returns {InstanceType<typeof Handshake>}
 */
const handshakeOf = (socket) => socket._handle?.owner[kHandshake] ?? socket[kHandshake];

/**
 * Asks OpenSSL about a socket's connection, or gives null once the socket has closed.
 * @template T
 * @param {NetSocket} socket
 * @param {(connection: NativeTlsConnection) => T} question
 */
const inquire = (socket, question) =>
  (socket.destroyed ? null : question(handshakeOf(socket).connection));

/** @param {ArrayBuffer[]} chain */
const toX509 = (chain) => require('../../io/crypto/x509.js').certificateChain(chain);

/** @param {TlsOptions} options */
function validateCallbacks(options) {
  const { ALPNCallback, ALPNProtocols, SNICallback, pskCallback, pskIdentityHint } = options;
  if (SNICallback) validate.validateFunction(SNICallback, 'options.SNICallback');
  if (ALPNCallback) validate.validateFunction(ALPNCallback, 'options.ALPNCallback');
  if (pskCallback) validate.validateFunction(pskCallback, 'options.pskCallback');
  if (pskIdentityHint) validate.validateString(pskIdentityHint, 'options.pskIdentityHint');
  if (ALPNCallback && ALPNProtocols) {
    throw codedError(TypeError, 'ERR_TLS_ALPN_CALLBACK_WITH_PROTOCOLS',
      'The ALPNCallback and ALPNProtocols TLS options are mutually exclusive');
  }
}

/**
 * @param {NetSocket} socket
 * @param {NetStream} stream
 */
function runOver(socket, stream) {
  attachHandle(socket, dress(socket._wrapHandle(stream, stream._handle ?? stream)));
  if (stream instanceof Socket) socket._parent = stream;
  socket.connecting = Boolean(stream.connecting || stream.pending);
  if (!socket.connecting) return;
  stream.once('connect', () => {
    socket.connecting = false;
    socket.emit('connect');
  });
}

/**
 * @this {NetSocket}
 * @param {NetStream | null} [stream] What to run over. Without one, call `connect`.
 * @param {TlsOptions} [given]
 */
function TLSSocket(stream, given) {
  if (!(this instanceof TLSSocket)) return Reflect.construct(TLSSocket, [stream, given]);
  if (stream && (typeof stream.write !== 'function' || typeof stream.on !== 'function')) {
    throw invalidArgType('socket', 'Duplex', stream);
  }
  const options = { ...given };
  validateCallbacks(options);
  validate.validateBoolean(options.enableTrace ?? false, 'options.enableTrace');
  if (stream) options.allowHalfOpen = stream.allowHalfOpen;
  const handshake = new Handshake(this, options);
  Socket.call(this, Object.fromEntries(SOCKET_OPTIONS.map((name) => [name, options[name]])));
  this[kHandshake] = handshake;
  this._secureEstablished = false;
  this.secureConnecting = true;
  this.servername = null;
  this.alpnProtocol = null;
  this.authorized = false;
  this.authorizationError = null;
  this.encrypted = true;
  this.server = options.server;
  if (options.session) this.setSession(options.session);
  if (!stream) return;
  runOver(this, stream);
  // A client begins with its first write, so that it can still be given a name or a session.
  if (handshake.isServer) this._start();
  if (!options.pauseOnConnect) this.read(0);
  else this._readableState.flowing = false;
}

/** @param {NativeTlsConnection} connection */
function describeEphemeralKey(connection) {
  const [type, curve, size] = native.ephemeralKey(connection) ?? [];
  if (type === 'DH') return { type, size };
  if (type === 'EC') return { type: 'ECDH', name: curve, size };
  if (type === 'X25519' || type === 'X448') return { type: 'ECDH', name: type, size };
  // A key that is encapsulated, as in the post-quantum groups.
  const name = native.version(connection) === 'TLSv1.3' && native.negotiatedGroup(connection);
  return name ? { type: 'TLSGroup', name } : {};
}

const TLSSocketConstructor = inherit(TLSSocket, Socket, {
  /** @param {NetHandle} handle */
  [kWrapTransport](handle) {
    return isIntercepted(handle) ? handle : dress(handshakeOf(this).layerOver(handle));
  },

  /**
   * @param {NetStream} stream
   * @param {unknown} [handle] An interceptor leaves it out, to keep the socket off the stream.
   */
  _wrapHandle(stream, handle) {
    if (!handle) {
      this.once('close', () => stream.destroy());
      return idleHandle();
    }
    const handshake = handshakeOf(this);
    return handshake.layerOver(new StreamTransport(stream, (error) => {
      this.destroy(error ?? (handshake.isUnderWay ? handshake.hangUpError() : undefined));
    }));
  },

  /** For drivers that upgrade a socket with `new TLSSocket`, and then judge the peer themselves. */
  get ssl() {
    return inquire(this, () => ({ verifyError: () => handshakeOf(this).verify() }));
  },

  /** The handshake waits a tick, for the caller to add its listeners. */
  _start() {
    nextTick(() => handshakeOf(this).start());
  },

  /**
   * @param {Error | null} error
   * @param {ErrorCallback} callback
   */
  _destroy(error, callback) {
    Socket.prototype._destroy.call(this, error, callback);
    this._destroySSL();
  },

  _destroySSL() {
    native.release(handshakeOf(this).connection);
  },

  /** @param {string} name */
  setServername(name) {
    validate.validateString(name, 'name');
    if (handshakeOf(this).isServer) {
      const message = 'Cannot issue SNI from a TLS server-side socket';
      throw codedError(Error, 'ERR_TLS_SNI_FROM_SERVER', message);
    }
    inquire(this, (connection) => checked(native.setServerName(connection, name)));
    this.servername = name;
  },

  /** @param {Buffer | string} session */
  setSession(session) {
    if (typeof session !== 'string') validate.validateBuffer(session, 'session');
    inquire(this, () => handshakeOf(this).offerSession(session));
  },

  /** @param {unknown} context */
  setKeyCert(context) {
    const secureContext = handleOf(context) ?? createSecureContext(context);
    inquire(this, () => handshakeOf(this).useContext(secureContext));
  },

  /** @param {number} size */
  setMaxSendFragment(size) {
    validate.validateInt32(size, 'size');
    return Boolean(inquire(this, (connection) => native.setLargestRecord(connection, size)));
  },

  enableTrace() {
    inquire(this, native.trace);
  },

  disableRenegotiation() {
    handshakeOf(this).renegotiations.isDisabled = true;
  },

  /**
   * @param {TlsOptions} options
   * @param {ErrorCallback} [callback]
   */
  renegotiate(options, callback) {
    validate.validateObject(options, 'options');
    if (callback !== undefined) validate.validateFunction(callback, 'callback');
    if (this.destroyed) return undefined;
    const failure = handshakeOf(this).renegotiate(options);
    if (callback && failure) nextTick(callback, failure);
    else if (callback) this.once('secure', () => callback(null));
    return !failure;
  },

  /** @param {boolean} [detailed] */
  getPeerCertificate(detailed) {
    return inquire(this, () => handshakeOf(this).peerCertificate(detailed));
  },

  getCertificate() {
    return inquire(this, (connection) => {
      const der = native.ownCertificate(connection);
      return describeCertificate(der ? [der] : []);
    });
  },

  getPeerX509Certificate() {
    return toX509(inquire(this, native.peerChain) ?? []);
  },

  getX509Certificate() {
    const der = inquire(this, native.ownCertificate);
    return toX509(der ? [der] : []);
  },

  getCipher() {
    const cipher = inquire(this, native.cipher);
    return cipher && { name: cipher[0], standardName: cipher[1], version: cipher[2] };
  },

  getEphemeralKeyInfo() {
    return handshakeOf(this).isServer ? null : inquire(this, describeEphemeralKey);
  },

  getSharedSigalgs() {
    return inquire(this, (connection) => native.sharedSignatures(connection).map((parts) =>
      parts.filter((part) => part !== 'UNDEF').join('+')
        .replace('rsaEncryption', 'RSA').replace('RSASSA-PSS', 'RSA-PSS')
        .replace('id-ecPublicKey', 'ECDSA').replace(/^ED/, 'Ed')));
  },

  getProtocol() {
    return inquire(this, native.version);
  },

  getSession() {
    return inquire(this, (connection) => toBuffer(native.session(connection)));
  },

  isSessionReused() {
    return inquire(this, native.isResumed);
  },

  getTLSTicket() {
    return inquire(this, (connection) => toBuffer(native.ticket(connection)));
  },

  getFinished() {
    return inquire(this, (connection) => toBuffer(native.finishedMessage(connection, false)));
  },

  getPeerFinished() {
    return inquire(this, (connection) => toBuffer(native.finishedMessage(connection, true)));
  },

  /**
   * @param {number} length
   * @param {string} label
   * @param {Buffer} [context]
   */
  exportKeyingMaterial(length, label, context) {
    validate.validateUint32(length, 'length', 1);
    validate.validateString(label, 'label');
    if (context !== undefined) validate.validateBuffer(context, 'context');
    if (!this._secureEstablished || this.destroyed) throw notEstablished();
    const material = Buffer.alloc(length);
    checked(native.exportKeys(handshakeOf(this).connection, material, label, context));
    return material;
  },
});

module.exports = { TLSSocket: TLSSocketConstructor, handshakeOf, validateCallbacks };
