'use strict';

// One connection of a server: reads requests, and gives their responses the socket in turn.

const { Buffer } = require('../../core/buffer/index.js');
const { channel } = require('../../core/diagnostics/index.js');
const { checkpoint } = require('../../prelude/checkpoint.js');
const { now } = require('../../prelude/clock.js');
const { getContext, setContext } = require('../../prelude/context.js');
const { observer } = require('../../prelude/observer.js');
const { nextTick } = require('../../prelude/ticks.js');
const { MAX_DELAY, clearTimeout, setTimeout } = require('../../prelude/timers.js');
const { codedError } = require('../../base/errors.js');
const { connectionReset } = require('../../io/net/errors.js');
const { kTakeInput } = require('../../io/net/transport.js');
const { startTiming } = require('../../core/perf/observed.js');
const { STATUS_CODES } = require('./constants.js');
const { kUniqueHeaders } = require('./head.js');
const { applyHead, complete, pushBody, settle } = require('./incoming.js');
const { emitClose, notifyDrained } = require('./outgoing.js');
const { Flag, Reader } = require('./reader.js');
const { giveSocket } = require('./response.js');
const { describeExchange } = require('./timing.js');
const { kCarrier } = require('./transmit.js');

/** On a server: what its connections need beyond its public properties. */
const kSettings = Symbol('settings');
const kFinishTiming = Symbol('finishTiming');

const requestsStarted = channel('http.server.request.start');
const responsesFinished = channel('http.server.response.finish');

const DEFAULT_MAX_FIELDS = 1000;
const EVENTS = ['data', 'end', 'drain', 'timeout', 'error', 'close'];

/** @type {Record<string, number>} */
const STATUS_FOR_ERROR = {
  ERR_HTTP_REQUEST_TIMEOUT: 408,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  HPE_HEADER_OVERFLOW: 431,
};

function ignore() {}

function refuseEncoding() {
  throw codedError(Error, 'ERR_HTTP_SOCKET_ENCODING',
    'Changing the socket encoding is not allowed per RFC7230 Section 3.');
}

/**
 * TLS may also run over a stream of the program's own, whose input comes from anywhere.
 * @param {HttpSocket} socket
 * @returns {boolean}
 */
function isFedByLoop({ encrypted, _parent: below }) {
  return !encrypted || (Boolean(below) && isFedByLoop(below));
}

class ServerConnection {
  #server;
  #socket;
  #reader;
  /** Its requests see the server's async context, which its socket's events do not. */
  #context = getContext();
  /** The request being read. @type {HttpIncoming | null} */
  #request = null;
  /** Unfinished responses. The first has the socket. @type {HttpOutgoing[]} */
  #responses = [];
  /** How many bytes they hold while they wait. */
  #held = 0;
  #served = 0;
  /** When the unfinished request began, or 0. */
  #startedAt = 0;
  /** When the connection was made, until its first request begins. It owes one from the start. */
  #silentSince = now() || Number.MIN_VALUE;
  /** Whether it is waiting for another request, on the keep-alive timer. */
  #resting = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #restTimer;
  #restDelay = 0;
  /** Whether the socket has passed to an 'upgrade' listener. */
  #upgraded = false;
  #isFedByLoop;
  /** Whether the input being parsed is a callback of the loop, with no other code beneath it. */
  #isOutermost = false;
  /** @type {Record<string, HttpListener>} */
  #listeners = {
    data: (chunk) => this.#onData(chunk),
    end: () => this.#onInputEnd(),
    drain: () => this.#onDrain(),
    timeout: () => this.#onTimeout(),
    error: (error) => this.#onError(error),
    close: () => this.#onClose(),
  };

  /**
   * @param {HttpServer} server
   * @param {HttpSocket} socket
   */
  constructor(server, socket) {
    this.#server = server;
    this.#socket = socket;
    this.#isFedByLoop = isFedByLoop(socket);
    this.#reader = Reader.acquire(this, true, server);
    server[kSettings].connections.add(this);
    socket.server = server;
    socket.parser = this.#reader;
    socket._httpMessage = null;
    socket._paused = false;
    socket.setEncoding = refuseEncoding;
    if (server.timeout) socket.setTimeout?.(server.timeout);
    for (const event of EVENTS) socket.on(event, this.#listeners[event]);
    if (socket.readableLength === 0) {
      socket[kTakeInput]?.((/** @type {Buffer} */ chunk) => this.#onRead(chunk));
    }
  }

  /** Chunks skip the socket's buffering, yet still reach whoever else listens for them. */
  #onRead(/** @type {Buffer} */ chunk) {
    const socket = this.#socket;
    if (socket._events.readable !== undefined) {
      socket[kTakeInput](null);
      socket.push(chunk);
      return;
    }
    if (socket._events.data !== this.#listeners.data) {
      socket.emit('data', chunk);
      return;
    }
    this.#isOutermost = this.#isFedByLoop;
    try {
      this.#onData(chunk);
    } finally {
      this.#isOutermost = false;
    }
  }

  /** Each piece of a request's body is a callback of its own (test/js/http/order.test.js). */
  #runQueues() {
    if (!this.#isOutermost) return;
    const context = getContext();
    checkpoint();
    setContext(context);
  }

  get isIdle() {
    return !this.#reader.inHead && !this.#reader.inBody &&
      this.#responses.every((response) => response.finished && response.writableLength === 0);
  }

  destroy() {
    this.#socket.destroy();
  }

  /** Fails a request that has taken too long to arrive. @param {number} time */
  checkDeadlines(time) {
    const since = this.#startedAt || this.#silentSince;
    if (since === 0) return;
    const { headersTimeout, requestTimeout } = this.#server;
    const elapsed = time - since;
    if ((requestTimeout > 0 && elapsed > requestTimeout) ||
        (headersTimeout > 0 && elapsed > headersTimeout && !this.#reader.inBody)) {
      this.#startedAt = this.#silentSince = 0;
      this.#onError(codedError(Error, 'ERR_HTTP_REQUEST_TIMEOUT', 'Request timeout'));
    }
  }

  /** @param {Buffer | string} chunk */
  #onData(chunk) {
    const reader = this.#reader;
    const outer = getContext();
    setContext(this.#context);
    reader.feed(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
    setContext(outer);
    // Most requests arrive whole, and cost no look at the clock.
    if (!reader.inHead && !reader.inBody) return;
    this.#startedAt ||= now() || Number.MIN_VALUE;
    if (this.#resting) this.#restTimer?.refresh();
    const request = this.#request;
    if (request?.upgrade && !this.#upgraded) this.#upgradeEarly(request);
  }

  /** @param {import('./reader.js').Head} head */
  onHead(head) {
    const server = this.#server;
    const socket = this.#socket;
    const { flags, method } = head;
    if (head.fields.length > 2 * (server.maxHeadersCount ?? DEFAULT_MAX_FIELDS) &&
        server.maxHeadersCount !== 0) {
      this.#reader.fail('HEADER_OVERFLOW', 'Header overflow');
      return;
    }
    if (this.#resting) {
      this.#resting = false;
      if (server.timeout || socket.timeout !== this.#restDelay) socket.setTimeout(server.timeout);
      socket.timeout = server.timeout;
    }
    const settings = server[kSettings];
    /** @type {HttpIncoming} */
    const request = this.#request = this.#reader.incoming = new settings.IncomingMessage(socket);
    applyHead(request, head);
    request.method = method;
    request.url = head.text;
    if (observer.on) observer.serving(method, request.url);
    request.joinDuplicateHeaders = server.joinDuplicateHeaders;
    request.upgrade = method === 'CONNECT' ||
      ((flags & Flag.UPGRADE) !== 0 && Boolean(server.shouldUpgradeCallback(request)));
    if (method === 'CONNECT') this.onEnd(null);
    if (request.upgrade) return;

    /** @type {HttpOutgoing} */
    const response = new settings.ServerResponse(request, settings.responseOptions);
    response._keepAliveTimeout = server.keepAliveTimeout;
    response._maxRequestsPerSocket = server.maxRequestsPerSocket;
    response.shouldKeepAlive = (flags & Flag.KEEP_ALIVE) !== 0;
    response[kUniqueHeaders] = settings.uniqueHeaders;
    response[kCarrier] = this;
    response[kFinishTiming] = startTiming('http', 'HttpRequest');
    if (requestsStarted.hasSubscribers) {
      requestsStarted.publish({ request, response, socket, server });
    }
    if (settings.optimizeEmptyRequests && !(flags & Flag.HAS_BODY_FIELDS)) {
      request._dumped = true;
      Object.assign(request._readableState,
        { ended: true, endEmitted: true, destroyed: true, closed: true, closeEmitted: true });
    }
    if (this.#responses.push(response) === 1) giveSocket(response, socket);
    else this.#regulate();
    // A listener may enter an async context, which must not pass to the next request.
    const context = getContext();
    if (head.version !== 11 || !this.#intercept(request, response, flags)) {
      server.emit('request', request, response);
    }
    setContext(context);
  }

  /**
   * Applies the rules that only HTTP/1.1 has.
   * @param {HttpIncoming} request
   * @param {HttpOutgoing} response
   * @param {number} flags
   * @returns {boolean} Whether the request has been dealt with.
   */
  #intercept(request, response, flags) {
    const server = this.#server;
    if (server.requireHostHeader && !(flags & Flag.HAS_HOST)) {
      response.writeHead(400, ['Connection', 'close']).end();
      return true;
    }
    const allowed = server.maxRequestsPerSocket;
    if (allowed > 0) {
      response.maxRequestsOnConnectionReached = ++this.#served >= allowed;
      if (this.#served > allowed) {
        server.emit('dropRequest', request, this.#socket);
        response.writeHead(503).end();
        return true;
      }
    }
    if (!(flags & Flag.HAS_EXPECT)) return false;
    response._expect_continue = /\b100-continue\b/i.test(request.headers.expect);
    if (!response._expect_continue) {
      if (!server.emit('checkExpectation', request, response)) response.writeHead(417).end();
      return true;
    }
    if (server.emit('checkContinue', request, response)) return true;
    response.writeContinue();
    return false;
  }

  /** @param {Buffer} data */
  onBody(data) {
    if (this.#request) pushBody(this.#request, data);
    this.#runQueues();
  }

  /** @param {string[] | null} trailers */
  onEnd(trailers) {
    if (trailers !== null) this.#runQueues();
    const request = /** @type {HttpIncoming} */ (this.#request);
    this.#request = null;
    this.#startedAt = this.#silentSince = 0;
    complete(request, trailers);
    if (!request.upgrade) {
      // The response may have gone out before the request was all in.
      if (this.#resting) this.#restTimer?.refresh();
      return;
    }
    const rest = this.#leave();
    if (!this.#upgraded) this.#handOver(request, rest);
    else if (rest.length > 0) this.#socket.unshift(rest);
  }

  /** @param {Error} error */
  onParseError(error) {
    this.#onError(error);
  }

  /** Stops speaking HTTP on the socket. @returns {Buffer} What has been read beyond that. */
  #leave() {
    const socket = this.#socket;
    for (const event of EVENTS) socket.removeListener(event, this.#listeners[event]);
    clearTimeout(this.#restTimer);
    this.#server[kSettings].connections.delete(this);
    delete socket.setEncoding;
    socket.parser = null;
    if (!this.#upgraded) socket.readableFlowing = null;
    socket[kTakeInput]?.(null);
    return this.#reader.release();
  }

  /**
   * Hands the socket over while the request's body is still arriving, which stays with `request`.
   * @param {HttpIncoming} request
   */
  #upgradeEarly(request) {
    const socket = this.#socket;
    if (!socket[kTakeInput]) return;
    socket.removeListener('data', this.#listeners.data);
    socket.readableFlowing = null;
    socket[kTakeInput](this.#listeners.data);
    // A listener that wants only the new protocol never reads the body.
    nextTick(() => request.readableFlowing === null && request.resume());
    this.#handOver(request, Buffer.alloc(0));
  }

  /**
   * @param {HttpIncoming} request
   * @param {Buffer} rest
   */
  #handOver(request, rest) {
    this.#upgraded = true;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    if (!this.#server.emit(event, request, this.#socket, rest)) this.#socket.destroy();
  }

  /** A response has left whole. @param {HttpOutgoing} response */
  onSent(response) {
    const socket = this.#socket;
    const responses = this.#responses;
    const { req: request } = response;
    if (responsesFinished.hasSubscribers) {
      responsesFinished.publish({ request, response, socket, server: this.#server });
    }
    response[kFinishTiming]?.(describeExchange(request, request.headers, response));
    if (responses[0] !== response) return;
    // Emptying the list with shift() is slow, and it would have to grow again.
    if (responses.length === 1) responses.pop();
    else responses.shift();
    settle(request, 'done');
    if (!request._consuming) request._dump();
    socket._httpMessage = null;
    response.socket = null;
    nextTick(emitClose, response);
    if (response._last) {
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
    } else if (responses.length > 0) {
      giveSocket(responses[0], socket);
      this.#regulate();
    } else if (!this.#request?.upgrade && !this.#upgraded) {
      this.#rest();
    }
  }

  /** @param {number} size How much more a waiting response holds. */
  onHeld(size) {
    this.#held += size;
    // Only a further request stops the reading, as the first response may be waiting for it.
    if (size < 0) this.#regulate();
  }

  /** Stops reading requests while the client is not taking the answers. */
  #regulate() {
    const socket = this.#socket;
    const flooded = this.#responses.length > 1 &&
      (socket.writableNeedDrain || this.#held >= socket.writableHighWaterMark);
    if (flooded === socket._paused) return;
    socket._paused = flooded;
    if (flooded) socket.pause();
    else socket.resume();
  }

  /** Starts the keep-alive timer. One timer serves the whole connection, as that is cheaper. */
  #rest() {
    const socket = this.#socket;
    const { keepAliveTimeout, keepAliveTimeoutBuffer: margin } = this.#server;
    if (!(keepAliveTimeout > 0) || !socket.setTimeout || socket.destroyed) return;
    if (socket.timeout) socket.setTimeout(0);
    this.#resting = true;
    const delay = keepAliveTimeout + (margin >= 0 && margin < Infinity ? margin : 1000);
    socket.timeout = delay;
    if (delay === this.#restDelay) {
      this.#restTimer?.refresh();
      return;
    }
    clearTimeout(this.#restTimer);
    this.#restDelay = delay;
    // A timeout that the program sets meanwhile takes this one's place.
    const expire = () => this.#resting && socket.timeout === delay && socket.emit('timeout');
    this.#restTimer = setTimeout(expire, Math.min(delay, MAX_DELAY)).unref();
  }

  #onDrain() {
    this.#regulate();
    notifyDrained(this.#socket._httpMessage);
  }

  #onTimeout() {
    const socket = this.#socket;
    const heard = [this.#request, socket._httpMessage, this.#server]
      .map((emitter) => emitter?.emit('timeout', socket));
    if (!heard.includes(true)) socket.destroy();
  }

  #onInputEnd() {
    const error = this.#reader.finish();
    const last = this.#responses.at(-1);
    if (error) this.#onError(error);
    else if (last && this.#server.httpAllowHalfOpen) last._last = true;
    else this.#socket.end();
  }

  /** @param {Error & { code?: string }} error */
  #onError(error) {
    const socket = this.#socket;
    // The socket will repeat this error when it is destroyed with it.
    if (!socket.listeners('error').includes(ignore)) socket.on('error', ignore);
    socket.removeListener('error', this.#listeners.error);
    if (this.#server.emit('clientError', error, socket)) return;
    if (socket.writable && !socket._httpMessage?._headerSent) {
      const status = STATUS_FOR_ERROR[error.code ?? ''] ?? 400;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    socket.destroy(error);
  }

  #onClose() {
    const socket = this.#socket;
    const responses = this.#responses.splice(0);
    const requests = responses.map(({ req }) => req);
    if (this.#request?.upgrade) requests.push(this.#request);
    this.#request = null;
    socket.removeListener('data', this.#listeners.data).removeListener('end', this.#listeners.end);
    clearTimeout(this.#restTimer);
    this.#server[kSettings].connections.delete(this);
    this.#reader.release();
    socket.parser = null;
    for (const request of requests) request.destroy(connectionReset('aborted'));
    for (const response of responses) emitClose(response);
    for (const request of requests) settle(request, 'aborted');
  }
}

module.exports = { ServerConnection, kSettings };
