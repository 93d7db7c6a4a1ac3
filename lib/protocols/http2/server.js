'use strict';

// Http2Server and Http2SecureServer. Each connection becomes a session, whose streams they emit.

const { clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { Server: NetServer } = require('../../io/net/server.js');
const { validateFunction } = require('../../base/validate.js');
const { STATUS_CODES } = require('../http/constants.js');
const { emitRequest } = require('./compatibility.js');
const { ServerHttp2Session } = require('./session.js');
const { readSessionOptions, toEntries } = require('./settings.js');

const kOptions = Symbol('options');
const kSessions = Symbol('sessions');
const kRejection = Symbol.for('nodejs.rejection');

const UNKNOWN_PROTOCOL_TIMEOUT = 10_000;
const UNKNOWN_PROTOCOL_RESPONSE = 'HTTP/1.0 403 Forbidden\r\nContent-Type: text/plain\r\n\r\n' +
  'Missing ALPN Protocol, expected `h2` to be available.\n' +
  'This server takes HTTP/1 only if it has the `allowHTTP1` option.\n';

/** @type {() => Record<string, any>} */
const http1 = () => require('../http/server.js');

/**
 * @param {NetServer} server
 * @param {NetSocket} socket
 */
function onOtherProtocol(server, socket) {
  const { allowHTTP1, unknownProtocolTimeout = UNKNOWN_PROTOCOL_TIMEOUT } = server[kOptions];
  if (allowHTTP1 === true) return http1().connectionListener.call(server, socket);
  if (server.emit('unknownProtocol', socket)) return;
  const timer = setTimeout(() => socket.destroy(), unknownProtocolTimeout).unref();
  socket.on('error', () => {}).once('close', () => clearTimeout(timer));
  socket.end(UNKNOWN_PROTOCOL_RESPONSE);
}

/**
 * @this {NetServer}
 * @param {NetSocket} socket
 */
function onConnection(socket) {
  if (socket.alpnProtocol === false || socket.alpnProtocol === 'http/1.1') {
    return onOtherProtocol(this, socket);
  }
  const session = new ServerHttp2Session(this[kOptions], socket, this);
  const sessions = this[kSessions];
  sessions.add(session);
  socket.server ??= this;
  session
    .on('stream', (/** @type {unknown[]} */ ...args) => this.emit('stream', ...args))
    .on('error', (/** @type {Error} */ error) => this.emit('sessionError', error, session))
    .once('close', () => sessions.delete(session));
  if (this.timeout) {
    session.setTimeout(this.timeout).on('timeout', () => {
      if (!session.closed && !this.emit('timeout', session)) session.destroy();
    });
  }
  this.emit('session', session);
}

/**
 * @param {NetServer} server
 * @param {Http2Options} options
 * @param {unknown} onRequest
 */
function setUp(server, options, onRequest) {
  server[kOptions] = options;
  server[kSessions] = new Set();
  server.timeout = 0;
  // Requests and responses are made only for a server that listens for them.
  server.on('newListener', function watch(/** @type {string} */ event) {
    if (event !== 'request') return;
    server.off('newListener', watch);
    server.on('stream', (/** @type {any[]} */ ...[stream, headers, , rawHeaders]) =>
      emitRequest(server, options, stream, headers, rawHeaders));
  });
  if (typeof onRequest === 'function') server.on('request', onRequest);
}

/**
 * @param {Error} error
 * @param {NetStream} stream
 * @returns {void}
 */
function failStream(error, stream) {
  if (stream.sentHeaders || stream.closed) return void stream.destroy(error);
  stream.respond({ ':status': 500 });
  stream.end();
}

/**
 * @param {NetStream} response
 * @returns {void}
 */
function failResponse(response) {
  if (response.headersSent || response.finished) return void response.destroy();
  for (const name of response.getHeaderNames()) response.removeHeader(name);
  response.statusCode = 500;
  response.end(STATUS_CODES[500]);
}

/** @param {new (...args: any[]) => NetServer} Base */
const withSessions = (Base) => class Http2Server extends Base {
  /**
   * @param {number} milliseconds
   * @param {Function} [callback]
   */
  setTimeout(milliseconds, callback) {
    this.timeout = milliseconds;
    if (callback === undefined) return this;
    validateFunction(callback, 'callback');
    return this.on('timeout', callback);
  }

  /** @param {import('./settings.js').Settings} [settings] */
  updateSettings(settings) {
    toEntries(settings);
    this[kOptions].settings = { ...this[kOptions].settings, ...settings };
  }

  /** @param {ErrorCallback} [callback] */
  close(callback) {
    Base.prototype.close.call(this, callback);
    for (const session of this[kSessions]) session.close();
    return this;
  }

  /**
   * @param {Error} error
   * @param {string} event
   * @param {...any} args
   */
  [kRejection](error, event, ...args) {
    if (event === 'stream') failStream(error, args[0]);
    else if (event === 'request') failResponse(args[1]);
    else Base.prototype[kRejection].call(this, error, event, ...args);
  }
};

const Http2Server = withSessions(NetServer);

/** @type {(new (...args: any[]) => NetServer) | undefined} */
let SecureServer;

function defineSecureServer() {
  const { Server: TlsServer } = require('../tls/server.js');
  return class Http2SecureServer extends withSessions(TlsServer) {
    /** @param {ErrorCallback} [callback] */
    close(callback) {
      if (this[kOptions].allowHTTP1 === true) http1().stopServing(this);
      return super.close(callback);
    }

    closeIdleConnections() {
      if (this[kOptions].allowHTTP1 !== true) return;
      http1().serverMembers(TlsServer).closeIdleConnections.call(this);
    }
  };
}

/**
 * @param {any} [given]
 * @param {unknown} [onRequest]
 * @returns {NetServer}
 */
function createServer(given, onRequest) {
  if (typeof given === 'function') return createServer(undefined, given);
  const options = readSessionOptions(given);
  const server = new Http2Server({ allowHalfOpen: false, ...options }, onConnection);
  setUp(server, options, onRequest);
  return server;
}

/**
 * @param {any} [given]
 * @param {unknown} [onRequest]
 * @returns {NetServer}
 */
function createSecureServer(given, onRequest) {
  if (typeof given === 'function') return createSecureServer(undefined, given);
  const options = readSessionOptions(given);
  const usual = options.allowHTTP1 === true ? ['h2', 'http/1.1'] : ['h2'];
  const ALPNProtocols = options.ALPNCallback ? options.ALPNProtocols : usual;
  SecureServer ??= defineSecureServer();
  const server = new SecureServer({ ...options, ALPNProtocols }, onConnection);
  if (options.allowHTTP1 === true) {
    const { Http1IncomingMessage: IncomingMessage, Http1ServerResponse: ServerResponse } = options;
    http1().setUpServer(
      server, { ...options, IncomingMessage, ServerResponse, ...options.http1Options });
  }
  setUp(server, options, onRequest);
  server.on('tlsClientError', (/** @type {Error} */ error, /** @type {NetSocket} */ socket) => {
    if (!server.emit('clientError', error, socket)) socket.destroy();
  });
  return server;
}

/**
 * @param {NetSocket} socket
 * @param {Http2Options} [options]
 */
function performServerHandshake(socket, options) {
  return new ServerHttp2Session(readSessionOptions(options), socket);
}

module.exports = { createSecureServer, createServer, performServerHandshake };
