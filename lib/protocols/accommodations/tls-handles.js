'use strict';

// What packages expect of a TLS socket's `_handle`. gyre itself calls none of these members.

const { TcpHandle } = require('../../io/net/handles.js');
const { Socket } = require('../../io/net/socket.js');
const { StreamTransport } = require('../tls/stream-transport.js');

/** @mswjs/interceptors finds this by its description, and connects again with what it holds. */
const kConnectOptions = Symbol('connect-options');

/** A socket over any Duplex. http2-wrapper, and so got, gets it from a handle as it loads. */
class StreamSocket extends Socket {
  /** @param {NetStream} stream */
  constructor(stream) {
    super({ handle: new StreamTransport(stream, (error) => this.destroy(error)) });
  }
}

/**
 * @mswjs/interceptors (msw, nock 15) fakes a handshake with these, or reads the outcome of a real
 * one from another socket's handle, which it has put in the place of this one.
 * @type {Record<string, unknown> & ThisType<NetHandle>}
 */
const MEMBERS = {
  _parentWrap: { constructor: StreamSocket },

  getALPNNegotiatedProtocol() {
    return this.owner.alpnProtocol ?? false;
  },

  onhandshakedone() {
    const { owner: socket } = this;
    for (const name of ['getCipher', 'getEphemeralKeyInfo', 'getSession']) {
      if (this[name]) socket[name] = this[name];
    }
    socket.alpnProtocol = this.getALPNNegotiatedProtocol();
    socket.authorized = true;
    socket.emit('secure');
  },

  /** @type {(id: unknown, session: Buffer) => void} */
  onnewsession(_id, session) {
    this.owner.emit('session', session);
  },
};

/**
 * @template {NetHandle | null} T
 * @param {T} handle
 * @returns {T}
 */
const dress = (handle) => handle && Object.assign(handle, MEMBERS);

/** For a socket that an interceptor keeps off its stream. It carries nothing. */
const idleHandle = () => Object.assign(new TcpHandle(), { readStart: () => 0, readStop: () => 0 });

/**
 * Whether an interceptor has taken the connection, which it does by disabling `start`.
 * @param {NetHandle} handle
 */
const isIntercepted = (handle) => Object.hasOwn(handle, 'start');

/**
 * Completes a client's state on 'secure', which an interceptor may have emitted.
 * @param {NetSocket} socket
 */
function adoptOutcome(socket) {
  const { authorized, authorizationError } = socket._handle?.owner ?? socket;
  Object.assign(socket,
    { authorized, authorizationError, secureConnecting: false, _secureEstablished: true });
}

module.exports = { adoptOutcome, dress, idleHandle, isIntercepted, kConnectOptions };
