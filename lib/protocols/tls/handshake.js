'use strict';

// One socket's TLS connection, from its options to the verdict on its peer.

const { Buffer } = require('../../core/buffer/index.js');
const { option } = require('../../base/options.js');
const { describeCertificate } = require('./certificate.js');
const { answerHello } = require('./client-hello.js');
const { createSecureContext, handleOf } = require('./context.js');
const { checked, hungUp, invalidContext, verificationError } = require('./errors.js');
const { TlsLayer } = require('./layer.js');
const { encodeProtocols } = require('./protocols.js');

const native = binding('tlsConnection');

/** @param {Buffer} [line] */
function appendToKeyLog(line) {
  require('../../io/fs/index.js').appendFileSync(option('--tls-keylog'), line, { mode: 0o600 });
}

class Handshake {
  #socket;

  /** Sessions wait here until the peer is accepted. @type {(Buffer | undefined)[][]} */
  #sessions = [];

  /** @type {InstanceType<typeof TlsLayer> | null} */
  #layer = null;

  #isStarted = false;
  isSecure = false;

  /**
   * Judges the peer once its chain has been checked, and returns whether to go on.
   * @type {(failure: Error | null) => boolean}
   */
  accept = () => true;

  /** Where a client was connecting, for the error if the server hangs up. */
  destination = {};

  /**
   * @param {NetSocket} socket
   * @param {TlsOptions} options
   */
  constructor(socket, options) {
    const isServer = Boolean(options.isServer);
    this.#socket = socket;
    /** @type {TlsOptions} */
    this.options = { ...options, ALPNProtocols: encodeProtocols(options.ALPNProtocols) };
    this.isServer = isServer;
    this.verifies = !isServer || Boolean(options.requestCert);
    this.context = this.#prepare(options.secureContext ?? createSecureContext(options));
    const needsCertificate = isServer && Boolean(options.rejectUnauthorized);
    this.connection =
      checked(native.create(this.context.native, isServer, this.verifies, needsCertificate));
    if (options.enableTrace || option('--trace-tls')) native.trace(this.connection);
    if (isServer) return;
    const { ALPNProtocols } = this.options;
    if (ALPNProtocols) checked(native.offerProtocols(this.connection, ALPNProtocols));
    if (options.requestOCSP) native.requestStatus(this.connection);
  }

  /** @param {unknown} secureContext */
  #prepare(secureContext) {
    const context = handleOf(secureContext);
    if (!context) throw invalidContext();
    if (this.verifies) context.loadTrust();
    if (this.verifies && this.isServer) context.nameAuthorities();
    return context;
  }

  /** @param {unknown} secureContext */
  useContext(secureContext) {
    this.context = this.#prepare(secureContext);
    native.useContext(this.connection, this.context.native);
  }

  /** @param {NetHandle} below */
  layerOver(below) {
    this.#layer = new TlsLayer(below, this.connection, this);
    return this.#layer;
  }

  /** Begins now, or once the socket has connected. */
  start() {
    if (this.#isStarted || this.#socket.destroyed) return;
    if (this.#socket.connecting || !this.#layer) {
      this.#socket.once('connect', () => this.start());
      return;
    }
    this.#isStarted = true;
    const listeners = [this.#socket, this.options.server].map((it) => it?.listenerCount('keylog'));
    if (listeners.some(Boolean) || option('--tls-keylog')) native.reportKeys(this.connection);
    this.#layer.start();
  }

  /** @param {() => void} resume */
  onClientHello(resume) {
    answerHello(this.#socket, this, resume);
  }

  /** @param {() => void} resume */
  onHandshake(resume) {
    const socket = this.#socket;
    socket.alpnProtocol = native.chosenProtocol(this.connection) || false;
    socket.servername ??= false;
    socket.secureConnecting = false;
    socket._secureEstablished = true;
    if (!this.accept(this.verifies ? this.verify() : null) || socket.destroyed) return;
    const { server } = this.options;
    const [[session, id] = []] = this.isServer ? this.#sessions.splice(0) : [];
    if (!id || !server?.emit('newSession', id, session, resume)) resume();
  }

  /** What is wrong with the peer's chain, if anything. */
  verify() {
    const failure = native.verificationFailure(this.connection);
    return failure ? verificationError(failure) : null;
  }

  onSecure() {
    this.isSecure = true;
    this.#socket.emit('secure');
    for (const [session] of this.#sessions.splice(0)) this.#socket.emit('session', session);
  }

  /**
   * @param {string} name
   * @param {Buffer} [bytes]
   * @param {Buffer} [id]
   */
  onNotice(name, bytes, id) {
    const socket = this.#socket;
    if (name === 'session' && !this.isSecure) {
      this.#sessions.push([bytes, id]);
      return;
    }
    if (name === 'keylog' && option('--tls-keylog')) appendToKeyLog(bytes);
    if (this.isServer && name === 'keylog') this.options.server?.emit(name, bytes, socket);
    if (!this.isServer || name === 'keylog') socket.emit(name, bytes ?? null);
  }

  hangUpError() {
    return Object.assign(hungUp(this.isServer), this.destination);
  }

  /** @param {boolean} [detailed] */
  peerCertificate(detailed) {
    return describeCertificate(native.peerChain(this.connection), detailed);
  }

  /** @param {Buffer | string} session */
  offerSession(session) {
    const bytes = typeof session === 'string' ? Buffer.from(session, 'latin1') : session;
    checked(native.offerSession(this.connection, bytes));
  }
}

module.exports = { Handshake };
