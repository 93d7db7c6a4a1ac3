'use strict';

// ClientRequest: from options to a head, and from an agent to a socket.

const { Buffer } = require('../../core/buffer/index.js');
const { channel } = require('../../core/diagnostics/index.js');
const net = require('../../io/net/index.js');
const { observer } = require('../../prelude/observer.js');
const { nextTick } = require('../../prelude/ticks.js');
const { codedError, invalidArgType } = require('../../base/errors.js');
const { isURL } = require('../../core/url/file-url.js');
const { inherit } = require('../../base/inherit.js');
const { connectionReset } = require('../../io/net/errors.js');
const { validateTimeout } = require('../../io/net/socket.js');
const { startTiming } = require('../../core/perf/observed.js');
const { finished } = require('../../core/stream/classes.js');
const { streamPart } = require('../../core/stream/parts.js');
const { validateBoolean } = require('../../base/validate.js');
const { awaitSocket, proxyOf } = require('./agent.js');
const { ClientExchange, captureContext, emitError, inContextOf, kFinishTiming } =
  require('./client-exchange.js');
const { headersSent, invalidToken } = require('./errors.js');
const { isToken, toPairs } = require('./fields.js');
const { kUniqueHeaders, toUniqueHeaders } = require('./head.js');
const { OutgoingMessage, emitClose, fixHead, flushHeld, kErrored } = require('./outgoing.js');
const { kFields } = require('./outgoing-headers.js');
const { Proxy, authority } = require('./proxy.js');
const { storeParserOptions } = require('./reader.js');

const requestsCreated = channel('http.client.request.created');
const requestsStarted = channel('http.client.request.start');

const kPath = Symbol('path');
const USUALLY_BODILESS = new Set(['GET', 'HEAD', 'DELETE', 'OPTIONS', 'TRACE', 'CONNECT']);

/**
 * Sorts out `(url[, options][, callback])` and `(options[, callback])`.
 * @param {any[]} args
 * @returns {[HttpOptions, HttpListener | undefined]}
 */
function requestArguments(args) {
  let fromUrl;
  if (typeof args[0] === 'string' || isURL(args[0])) {
    const { URL, urlToHttpOptions } = require('../../core/url/index.js');
    const url = args.shift();
    fromUrl = urlToHttpOptions(typeof url === 'string' ? new URL(url) : url);
  }
  const [options, callback] = typeof args[0] === 'function' ? [undefined, args[0]] : args;
  return [{ __proto__: null, ...fromUrl, ...options }, callback];
}

/**
 * @param {HttpOptions} options
 * @param {HttpAgent} usual
 * @returns {HttpAgent | undefined}
 */
function chooseAgent({ agent, createConnection }, usual) {
  if (agent === false) return Reflect.construct(usual.constructor, []);
  if (agent === null || agent === undefined) {
    return typeof createConnection === 'function' ? undefined : usual;
  }
  if (typeof agent.addRequest === 'function') return agent;
  throw invalidArgType('options.agent', ['Agent-like Object', 'undefined', 'false'], agent);
}

/**
 * @param {HttpOptions} options
 * @param {'host' | 'hostname'} name
 */
function hostOption(options, name) {
  const host = options[name];
  if (typeof (host ?? '') === 'string') return host;
  throw invalidArgType(`options.${name}`, ['string', 'undefined', 'null'], host);
}

/** @param {unknown} method */
function normalizeMethod(method) {
  if (typeof (method ?? '') !== 'string') throw invalidArgType('options.method', 'string', method);
  if (method && !isToken(method)) throw invalidToken('Method', method);
  return String(method || 'GET').toUpperCase();
}

/** @param {string} path */
function checkPath(path) {
  if (!/[^!-\xff]/.test(path)) return path;
  throw codedError(TypeError, 'ERR_UNESCAPED_CHARACTERS',
    'Request path contains unescaped characters');
}

/** @param {HttpOutgoing} request */
function requestLine({ method, path }) {
  // nock makes requests without the constructor, and so with no method.
  if (method !== undefined && !isToken(method)) throw invalidToken('Method', method);
  return `${method} ${path} HTTP/1.1\r\n`;
}

/**
 * @param {HttpOutgoing} request
 * @param {HttpOptions} options
 * @param {number | undefined} defaultPort
 */
function setInitialHeaders(request, options, defaultPort) {
  const { headers, host, port, auth, setDefaultHeaders = true } = options;
  const { setHost = setDefaultHeaders } = options;
  if (!setDefaultHeaders) {
    request._removedConnection = request._removedContLen = request._removedTE = true;
  }
  const destination = authority(host, Number(port) === defaultPort ? undefined : port);
  // A secure request goes through a tunnel, and is the same as without a proxy.
  const proxy = request.protocol === 'http:' ? proxyOf(request.agent, options) : null;
  const pairs = headers ? toPairs(headers) : [];
  if (proxy) {
    const hostFields = pairs.filter(([name]) => /^host$/i.test(name)).map(([, value]) => value);
    request.path = Proxy.targetOf(request, destination, hostFields);
  }
  const forProxy = proxy ? Object.entries(proxy.headers) : [];
  if (Array.isArray(headers)) {
    request._storeHeader(requestLine(request), [...pairs, ...forProxy]);
    return;
  }
  for (const [name, value] of pairs) request.setHeader(name, value);
  if (setHost && !request.getHeader('host')) {
    request.setHeader('Host', request.method === 'CONNECT' && options.path || destination);
  }
  if (auth && !request.getHeader('authorization')) {
    request.setHeader('Authorization', `Basic ${Buffer.from(auth).toString('base64')}`);
  }
  for (const [name, value] of forProxy) request.setHeader(name, value);
  if (proxy) {
    request.setHeader('proxy-connection', request.shouldKeepAlive ? 'keep-alive' : 'close');
  }
  if (request.getHeader('expect')) request._implicitHeader();
}

/**
 * @param {HttpOutgoing} request
 * @param {HttpOptions} options
 */
function connectWithoutAgent(request, options) {
  const target = { ...options, path: options.socketPath };
  const create = options.createConnection ?? net.createConnection;
  /** @type {(error: Error | null, socket?: HttpSocket) => void} */
  const done = (error, socket) => request.onSocket(socket, error);
  try {
    awaitSocket((callback) => create(target, callback), done);
  } catch (error) {
    done(/** @type {Error} */ (error));
  }
}

/**
 * @this {HttpOutgoing}
 * @param {any[]} args
 */
function ClientRequest(...args) {
  const [options, callback] = requestArguments(args);
  OutgoingMessage.call(this, options);
  const usualAgent = options._defaultAgent || require('./index.js').globalAgent;
  const agent = this.agent = chooseAgent(options, usualAgent);
  const expected = agent?.protocol || usualAgent.protocol;
  this.path = options.path || '/';
  this.protocol = options.protocol || usualAgent.protocol;
  if (this.protocol !== expected) {
    throw codedError(TypeError, 'ERR_INVALID_PROTOCOL',
      `Protocol "${this.protocol}" not supported. Expected "${expected}"`);
  }
  const defaultPort = options.defaultPort || agent?.defaultPort;
  options.port ||= defaultPort || 80;
  this.host = options.host =
    hostOption(options, 'hostname') || hostOption(options, 'host') || 'localhost';
  this.socketPath = options.socketPath;
  this.timeout =
    options.timeout === undefined ? undefined : validateTimeout(options.timeout, 'timeout');
  this.method = normalizeMethod(options.method);
  if (observer.on) observer.asking(this.method, this.path);
  storeParserOptions(options, this);
  if (options.joinDuplicateHeaders !== undefined) {
    validateBoolean(options.joinDuplicateHeaders, 'options.joinDuplicateHeaders');
  }
  this.joinDuplicateHeaders = options.joinDuplicateHeaders;
  this.useChunkedEncodingByDefault = !USUALLY_BODILESS.has(this.method);
  this.res = null;
  this.aborted = false;
  this.timeoutCb = null;
  this.upgradeOrConnect = false;
  this.parser = null;
  this.maxHeadersCount = null;
  this.reusedSocket = false;
  // An agent that limits its sockets passes them from one request to the next, so it keeps them.
  this.shouldKeepAlive = Boolean(agent && (agent.keepAlive || Number.isFinite(agent.maxSockets)));
  this._last = !this.shouldKeepAlive;
  this[kUniqueHeaders] = toUniqueHeaders(options.uniqueHeaders);
  captureContext(this);
  this[kFinishTiming] = null;
  if (callback) this.once('response', callback);
  setInitialHeaders(this, options, defaultPort);

  const { signal, ...connection } = options;
  if (signal) streamPart('add-abort-signal').addAbortSignal(signal, this);
  if (agent) agent.addRequest(this, connection);
  else connectWithoutAgent(this, connection);
  if (requestsCreated.hasSubscribers) requestsCreated.publish({ request: this });
}

/**
 * @param {HttpOutgoing} request
 * @param {(socket: HttpSocket) => void} action
 */
function withSocket(request, action) {
  if (request.socket) action(request.socket);
  else request.once('socket', action);
}

/** @param {HttpOutgoing} request */
function relayTimeout(request) {
  if (request.timeoutCb) return;
  const relay = request.timeoutCb = () => request.emit('timeout');
  withSocket(request, (socket) => socket.once('timeout', relay));
}

/**
 * Ends a request that failed or was destroyed before it could use its socket.
 * @param {HttpOutgoing} request
 * @param {HttpSocket | undefined} socket
 * @param {Error | null | undefined} error
 */
function abandon(request, socket, error) {
  const close = (/** @type {Error | null | undefined} */ cause) => {
    if (cause || !request.aborted) emitError(request, cause ?? connectionReset('socket hang up'));
    emitClose(request);
  };
  const cause = error ?? request[kErrored];
  if (socket && (error || !request.agent || socket.destroyed)) {
    socket.destroy(cause);
    finished(socket, () => close(cause ?? socket.errored));
    return;
  }
  socket?.emit('free');
  close(cause);
}

/**
 * @param {HttpOutgoing} request
 * @param {HttpSocket} socket
 * @param {Error | null} [error]
 */
function begin(request, socket, error) {
  if (error) request.destroyed = true;
  if (request.destroyed) {
    abandon(request, socket, error);
    return;
  }
  void new ClientExchange(request, socket);
  if (request.timeout !== undefined || request.agent?.options?.timeout) relayTimeout(request);
  request.emit('socket', socket);
  flushHeld(request);
}

const RequestConstructor = inherit(ClientRequest, OutgoingMessage, {
  get path() { return this[kPath]; },
  set path(value) { this[kPath] = checkPath(String(value)); },

  _implicitHeader() {
    if (this._header) throw headersSent('render');
    fixHead(this, requestLine(this), this[kFields]);
  },

  _finish() {
    this[kFinishTiming] = startTiming('http', 'HttpClient');
    OutgoingMessage.prototype._finish.call(this);
    if (requestsStarted.hasSubscribers) requestsStarted.publish({ request: this });
  },

  abort() {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  },

  /** @param {Error} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[kErrored] = error;
    this.res?._dump();
    this.socket?.destroy(error);
    return this;
  },

  /**
   * @param {HttpSocket} socket
   * @param {Error | null} [error]
   */
  onSocket(socket, error) {
    // A socket may fail before the tick on which the request takes it.
    let early = error;
    const hold = (/** @type {Error} */ cause) => { early ??= cause; };
    socket?.on('error', hold);
    nextTick(inContextOf(this, () => {
      socket?.removeListener('error', hold);
      begin(this, socket, early);
    }));
  },

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    if (this.res?.readableEnded) return this;
    const delay = validateTimeout(milliseconds);
    relayTimeout(this);
    if (callback) this.once('timeout', callback);
    withSocket(this, (socket) => {
      if (socket.connecting) socket.once('connect', () => socket.setTimeout(delay));
      else socket.setTimeout(delay);
    });
    return this;
  },

  /** @param {() => void} [callback] */
  clearTimeout(callback) {
    this.setTimeout(0, callback);
  },

  /** @param {boolean} [noDelay] */
  setNoDelay(noDelay) {
    withSocket(this, (socket) => socket.setNoDelay(noDelay));
  },

  /** @param {any[]} args */
  setSocketKeepAlive(...args) {
    withSocket(this, (socket) => socket.setKeepAlive(...args));
  },
});

module.exports = { ClientRequest: RequestConstructor, requestArguments };
