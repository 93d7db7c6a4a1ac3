'use strict';

// One socket's TLS connection, from its options to the verdict on its peer.

const { Buffer } = require('../../core/buffer/index.js');
const { option } = require('../../base/options.js');
const { describeCertificate } = require('./certificate.js');
const { answerHello } = require('./client-hello.js');
const { handleOf } = require('./context.js');
const { checked, hungUp, invalidContext, notEstablished, takeError, verificationError } =
  require('./errors.js');
const { TlsLayer } = require('./layer.js');
const { encodeProtocols } = require('./protocols.js');
const { RenegotiationLimit } = require('./renegotiation.js');
const { allowSharedKeys } = require('./shared-key.js');

const native = binding('tlsConnection');

/** @param {Buffer} [line] */
function appendToKeyLog(line) {
  require('../../io/fs/index.js').appendFileSync(option('--tls-keylog'), line, { mode: 0o600 });
}

/** @param {unknown} secureContext */
function contextOf(secureContext) {
  const context = handleOf(secureContext);
  if (!context) throw invalidContext();
  return context;
}

class Handshake {
  #socket;

  /** Sessions wait here until the peer is accepted. @type {(Buffer | undefined)[][]} */
  #sessions = [];

  /** @type {InstanceType<typeof TlsLayer> | null} */
  #layer = null;

  #isStarted = false;
  #isJudged = false;
  #askedToRenegotiate = false;

  /** Whether the first handshake is over. */
  isSecure = false;

  renegotiations = new RenegotiationLimit();

  /** @type {((text: string | null) => void) | undefined} */
  findKey;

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
    // Packages that add authorities to every connection replace the module's function.
    this.context = contextOf(options.secureContext ??
      require('./index.js').createSecureContext(options));

    /** The context whose authorities judge the peer. SNI may replace it and keep the other. */
    this.trusted = this.context;
    this.connection = checked(native.create(this.context.native, isServer));
    this.#demandCertificate();
    if (options.enableTrace || option('--trace-tls')) native.trace(this.connection);
    if (isServer) return;
    const { ALPNProtocols } = this.options;
    if (ALPNProtocols) checked(native.offerProtocols(this.connection, ALPNProtocols));
    if (options.requestOCSP) native.requestStatus(this.connection);
  }

  get isUnderWay() {
    return this.#isStarted && !this.isSecure;
  }

  get verifies() {
    return !this.isServer || Boolean(this.options.requestCert);
  }

  #demandCertificate() {
    const { connection, isServer, trusted, verifies } = this;
    const needsCertificate = isServer && Boolean(this.options.rejectUnauthorized);
    native.setVerification(connection, verifies, needsCertificate);
    if (!verifies) return;
    trusted.loadTrust();
    if (!isServer) return;
    trusted.nameAuthorities();
    native.useTrust(connection, trusted.native);
  }

  /**
   * Takes a context's certificates, if it has any, and its authorities.
   * @param {unknown} secureContext
   */
  useContext(secureContext) {
    const context = contextOf(secureContext);
    if (context.hasIdentity) {
      checked(native.useIdentity(this.connection, context.native));
      this.context = context;
    }
    if (!this.isServer) return;
    this.trusted = context;
    this.#demandCertificate();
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
    if (this.options.pskCallback) {
      this.findKey = allowSharedKeys(this.#socket, this.connection, this.options);
    }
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
    if (!this.#judge()) return;
    const { server } = this.options;
    const [[session, id] = []] = this.isServer ? this.#sessions.splice(0) : [];
    if (!id || !server?.emit('newSession', id, session, resume)) resume();
  }

  #judge() {
    return this.accept(this.verifies ? this.verify() : null) && !this.#socket.destroyed;
  }

  /**
   * @param {TlsOptions} options
   * @returns {Error | null} Why no handshake has begun.
   */
  renegotiate({ requestCert, rejectUnauthorized }) {
    if (!this.#layer || !this.isSecure) return notEstablished();
    if (requestCert !== undefined) this.options.requestCert = Boolean(requestCert);
    if (rejectUnauthorized !== undefined) {
      this.options.rejectUnauthorized = Boolean(rejectUnauthorized);
    }
    this.#demandCertificate();
    this.#askedToRenegotiate = true;
    return /** @type {Error | 0} */ (this.#layer.renegotiate()) || null;
  }

  onRenegotiating() {
    this.#isJudged = false;
    const refusal = this.isServer && !this.#askedToRenegotiate && this.renegotiations.refusal();
    if (refusal) this.#socket.destroy(refusal);
  }

  onRenegotiated() {
    this.#askedToRenegotiate = false;
    if (this.#judge()) this.onSecure();
  }

  /** What is wrong with the peer's chain, if anything. */
  verify() {
    const failure = native.verificationFailure(this.connection);
    return failure ? verificationError(failure) : null;
  }

  onSecure() {
    this.isSecure = this.#isJudged = true;
    this.#socket.emit('secure');
    const sessions = this.#sessions.splice(0);
    if (!this.isServer) for (const [session] of sessions) this.#socket.emit('session', session);
  }

  /**
   * @param {string} name
   * @param {Buffer} [bytes]
   * @param {Buffer} [id]
   */
  onNotice(name, bytes, id) {
    const socket = this.#socket;
    if (name === 'session' && !this.#isJudged) {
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
    // A session that cannot be used costs a full handshake, as one that has expired does.
    if (!native.offerSession(this.connection, bytes)) takeError();
  }
}

module.exports = { Handshake };
