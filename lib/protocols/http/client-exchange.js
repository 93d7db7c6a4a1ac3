'use strict';

// One request's turn on a socket: reads the response, then frees or closes the socket.

const { Buffer } = require('../../core/buffer/index.js');
const { channel } = require('../../core/diagnostics/index.js');
const { getContext, setContext } = require('../../prelude/context.js');
const { nextTick } = require('../../prelude/ticks.js');
const { connectionReset } = require('../../io/net/errors.js');
const {
  announce, destroy, enter, hooks, identify, leave,
} = require('../../core/async/execution.js');
const { kServerIdleLimit } = require('./agent.js');
const { IncomingMessage, applyHead, complete, kFieldLimit, pushBody, settle } =
  require('./incoming.js');
const { emitClose, notifyDrained } = require('./outgoing.js');
const { Flag, Reader } = require('./reader.js');
const { describeExchange } = require('./timing.js');
const { kCarrier } = require('./transmit.js');

/** On a request: the async context in which it was made. */
const kContext = Symbol('context');
/** On a request: what async hooks know it as, if any were enabled. */
const kExecution = Symbol('execution');
const kFinishTiming = Symbol('finishTiming');

const EVENTS = ['error', 'data', 'end', 'close', 'drain'];

const requestErrors = channel('http.client.request.error');
const responsesReceived = channel('http.client.response.finish');

/**
 * @param {HttpOutgoing} request
 * @param {Error} error
 */
function emitError(request, error) {
  if (requestErrors.hasSubscribers) requestErrors.publish({ request, error });
  request.emit('error', error);
}

/**
 * A socket outlives its requests, and must not lend one's async context to the next.
 * @param {HttpOutgoing} request
 * @param {HttpListener} listener
 * @returns {HttpListener}
 */
function inContextOf(request, listener) {
  return (argument) => {
    const outer = getContext();
    const execution = request[kExecution];
    setContext(request[kContext]);
    if (execution) enter(execution);
    try {
      listener(argument);
    } finally {
      if (execution) leave(execution);
    }
    setContext(outer);
  };
}

/** @param {HttpOutgoing} request */
function captureContext(request) {
  request[kContext] = getContext();
  const execution = request[kExecution] = hooks.notify && identify({ req: request });
  if (!execution) return;
  announce(execution, 'HTTPCLIENTREQUEST');
  request.once('close', () => destroy(execution.id));
}

class ClientExchange {
  #request;
  #socket;
  /** @type {Reader | null} */
  #reader;
  /** The message being read, which may be an interim one. @type {HttpIncoming | null} */
  #message = null;
  #sent = false;
  #received = false;
  #freed = false;
  /** @type {Record<string, HttpListener>} */
  #listeners;
  #onResponseTimeout = () => this.#request.res?.emit('timeout');

  /**
   * @param {HttpOutgoing} request
   * @param {HttpSocket} socket
   */
  constructor(request, socket) {
    this.#request = request;
    this.#socket = socket;
    const isBodiless = request.method === 'HEAD' || request.method === 'CONNECT';
    const reader = this.#reader = Reader.acquire(this, false, request, isBodiless);
    request[kCarrier] = this;
    request.socket = socket;
    request.parser = socket.parser = reader;
    socket._httpMessage = request;
    this.#listeners = {
      error: inContextOf(request, (error) => this.#onError(error)),
      data: inContextOf(request, (chunk) => this.#onData(chunk)),
      end: inContextOf(request, () => this.#onInputEnd()),
      close: inContextOf(request, () => this.#onClose()),
      drain: () => notifyDrained(request),
    };
    for (const event of EVENTS) socket.on(event, this.#listeners[event]);
  }

  /** @param {Buffer | string} chunk */
  #onData(chunk) {
    this.#reader?.feed(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
    if (this.#request.res?.complete) this.#stopReading();
  }

  /** @returns {Buffer | undefined} What has been read and not parsed. */
  #stopReading() {
    const reader = this.#reader;
    if (reader === null) return undefined;
    this.#reader = this.#request.parser = this.#socket.parser = null;
    this.#socket.removeListener('data', this.#listeners.data)
      .removeListener('end', this.#listeners.end);
    return reader.release();
  }

  #leave() {
    const socket = this.#socket;
    for (const event of EVENTS) socket.removeListener(event, this.#listeners[event]);
    socket.removeListener('timeout', this.#onResponseTimeout);
    const { timeoutCb } = this.#request;
    if (timeoutCb) socket.removeListener('timeout', timeoutCb);
    this.#request.timeoutCb = null;
  }

  /** @param {import('./reader.js').Head} head */
  onHead(head) {
    const request = this.#request;
    const socket = this.#socket;
    if (request.res) {
      // A second response to one request: nothing more from this peer can be trusted.
      this.#stopReading();
      socket.destroy();
      return;
    }
    const { status, flags } = head;
    /** @type {HttpIncoming} */
    const response = this.#message = new IncomingMessage(socket);
    applyHead(response, head);
    response.statusCode = status;
    response.statusMessage = head.text;
    response.joinDuplicateHeaders = request.joinDuplicateHeaders;
    response[kFieldLimit] = 2 * (request.maxHeadersCount ?? 1000) || Infinity;
    response.upgrade =
      request.method === 'CONNECT' || (status === 101 && (flags & Flag.UPGRADE) > 0);
    if (response.upgrade) {
      this.#upgrade(response);
    } else if (status >= 100 && status < 200 && status !== 101) {
      if (status === 100) request.emit('continue');
      const { statusMessage, httpVersion, httpVersionMajor, httpVersionMinor } = response;
      request.emit('information', {
        statusCode: status, statusMessage, httpVersion, httpVersionMajor, httpVersionMinor,
        headers: response.headers, rawHeaders: response.rawHeaders,
      });
    } else {
      if (!(flags & Flag.KEEP_ALIVE)) request.shouldKeepAlive = false;
      this.#deliver(response);
    }
  }

  /** @param {HttpIncoming} response */
  #deliver(response) {
    const request = this.#request;
    request.res = response;
    response.req = request;
    if (request[kFinishTiming]) {
      const headers = request.getHeaders();
      const url = `${request.protocol}//${headers.host ?? request.host}${request.path}`;
      request[kFinishTiming](describeExchange({ method: request.method, url }, headers, response));
    }
    if (responsesReceived.hasSubscribers) responsesReceived.publish({ request, response });
    response.on('end', () => this.#onResponseEnd(response));
    this.#socket.on('timeout', this.#onResponseTimeout);
    if (request.aborted || !request.emit('response', response)) response._dump();
  }

  /** @param {HttpIncoming} response */
  #upgrade(response) {
    const request = this.#request;
    const socket = this.#socket;
    const event = request.method === 'CONNECT' ? 'connect' : 'upgrade';
    request.res = response;
    complete(response, null);
    const rest = this.#stopReading();
    if (request.listenerCount(event) === 0) {
      socket.destroy();
      return;
    }
    request.upgradeOrConnect = true;
    this.#leave();
    socket.emit('agentRemove');
    socket._httpMessage = null;
    socket.readableFlowing = null;
    request.emit(event, response, socket, rest);
    emitClose(request);
  }

  /** @param {Buffer} data */
  onBody(data) {
    if (this.#message) pushBody(this.#message, data);
  }

  /** @param {string[] | null} trailers */
  onEnd(trailers) {
    if (this.#message) complete(this.#message, trailers);
    // What follows is another protocol, even if the server has not said which.
    if (this.#message?.statusCode === 101) this.#stopReading();
  }

  /** @param {Error} error */
  onParseError(error) {
    this.#stopReading();
    this.#socket.destroy();
    this.#fail(error);
  }

  onHeld() {}

  onSent() {
    this.#sent = true;
    if (this.#received && !this.#request.destroyed) this.#free();
  }

  /** @param {HttpIncoming} response */
  #onResponseEnd(response) {
    const request = this.#request;
    const socket = this.#socket;
    settle(response, 'done');
    if (!request.shouldKeepAlive) {
      if (!socket.writable) return;
      if (socket.destroySoon) socket.destroySoon();
      else socket.end();
      return;
    }
    const hint = /^timeout=(\d+)/.exec(response.headers['keep-alive']);
    socket[kServerIdleLimit] = hint ? Number(hint[1]) * 1000 : undefined;
    this.#received = true;
    const isAllOut = this.#sent || (request.finished && request.writableLength === 0);
    if (isAllOut && !response.aborted) this.#free();
  }

  #free() {
    const request = this.#request;
    const socket = this.#socket;
    if (this.#freed) return;
    this.#freed = true;
    this.#stopReading();
    if (request.timeoutCb) socket.setTimeout?.(0);
    this.#leave();
    request.destroyed = true;
    // The socket is no longer the response's to destroy.
    request.res.socket = null;
    nextTick(() => {
      emitClose(request);
      socket.emit('free');
    });
  }

  /** @param {Error} error */
  #fail(error) {
    this.#socket._hadError = true;
    emitError(this.#request, error);
  }

  /** @param {Error} error */
  #onError(error) {
    this.#fail(error);
    this.#reader?.finish();
    this.#stopReading();
    // A mock socket emits its error and then destroys itself with it, which must find it destroyed.
    this.#socket.destroy();
  }

  #reportHangUp() {
    if (this.#request.res || this.#socket._hadError) return;
    this.#fail(connectionReset('socket hang up'));
  }

  #onInputEnd() {
    this.#reportHangUp();
    this.#reader?.finish();
    this.#stopReading();
    this.#socket.destroy();
  }

  #onClose() {
    const request = this.#request;
    const { res: response } = request;
    request.destroyed = true;
    if (response && !response.complete) response.destroy(connectionReset('aborted'));
    this.#stopReading();
    this.#reportHangUp();
    emitClose(request);
  }
}

module.exports = { ClientExchange, captureContext, emitError, inContextOf, kFinishTiming };
