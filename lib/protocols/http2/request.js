'use strict';

// The reading side of a server's stream, in the likeness of http.IncomingMessage.

const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgValue } = require('../../base/errors.js');
const { Readable } = require('../../core/stream/classes.js');
const { validateString } = require('../../base/validate.js');
const { requestSocket } = require('./socket-view.js');
const { exchangeOf } = require('./stream.js');

const kState = Symbol('state');
const kRequest = Symbol('request');
const kSocketView = Symbol('socketView');

/**
 * The one view that a request and its response share.
 * @param {NetStream} stream
 */
const socketOf = (stream) =>
  (stream[kSocketView] ??= requestSocket(stream, exchangeOf(stream).connection));

/**
 * @param {NetStream} stream
 * @returns {NetStream | undefined}
 */
const requestOf = (stream) => stream[kRequest];

/**
 * Shared by all streams, so that a request makes no closures.
 * @type {Record<string, (this: NetStream, ...args: any[]) => void>}
 */
const STREAM_LISTENERS = {
  trailers(trailers, _flags, rawTrailers) {
    const state = this[kRequest][kState];
    Object.assign(state.trailers, trailers);
    state.rawTrailers.push(...rawTrailers);
  },
  end() {
    if (!this[kRequest][kState].isClosed) this[kRequest].push(null);
  },
  // The stream's failures show as 'aborted' and 'close', as those of a socket do in node:http.
  error() {},
  aborted() {
    const request = this[kRequest];
    if (request[kState].isClosed) return;
    request[kState].isAborted = true;
    request.emit('aborted');
  },
  close() {
    const request = this[kRequest];
    const state = request[kState];
    state.isClosed = true;
    request.push(null);
    if (!state.hasRead && !request._readableState.resumeScheduled) request.resume();
    request.emit('close');
  },
  timeout() {
    this[kRequest].emit('timeout');
  },
};

/**
 * @this {NetStream}
 * @param {Buffer} chunk
 */
function onData(chunk) {
  const request = this[kRequest];
  if (!request[kState].isClosed && !request.push(chunk)) this.pause();
}

/** @param {NetStream} stream */
const resume = (stream) => stream.resume();

class Http2ServerRequest extends /** @type {new (options: object) => NetStream} */ (Readable) {
  /**
   * @param {NetStream} stream
   * @param {Http2Headers} headers
   * @param {object} [options]
   * @param {string[]} [rawHeaders]
   */
  constructor(stream, headers, options, rawHeaders) {
    super({ autoDestroy: false, ...options });
    this[kState] = {
      stream, headers, rawHeaders, trailers: {}, rawTrailers: [], isAborted: false, isClosed: false,
      hasRead: false,
    };
    stream[kRequest] = this;
    for (const event in STREAM_LISTENERS) stream.on(event, STREAM_LISTENERS[event]);
  }

  get aborted() {
    return this[kState].isAborted;
  }

  get complete() {
    const { isAborted, isClosed, stream } = this[kState];
    return isAborted || isClosed || this.readableEnded || stream.destroyed;
  }

  get stream() {
    return this[kState].stream;
  }

  get headers() {
    return this[kState].headers;
  }

  get rawHeaders() {
    return this[kState].rawHeaders;
  }

  get trailers() {
    return this[kState].trailers;
  }

  get rawTrailers() {
    return this[kState].rawTrailers;
  }

  get httpVersionMajor() {
    return 2;
  }

  get httpVersionMinor() {
    return 0;
  }

  get httpVersion() {
    return '2.0';
  }

  get socket() {
    return socketOf(this[kState].stream);
  }

  get connection() {
    return this.socket;
  }

  _read() {
    const state = this[kState];
    if (state.hasRead) nextTick(resume, state.stream);
    else state.stream.on('data', onData);
    state.hasRead = true;
  }

  get method() {
    return this[kState].headers[':method'];
  }

  set method(method) {
    validateString(method, 'method');
    if (method.trim() === '') throw invalidArgValue('method', method);
    this[kState].headers[':method'] = method;
  }

  get authority() {
    const { headers } = this[kState];
    return headers[':authority'] ?? headers.host;
  }

  get scheme() {
    return this[kState].headers[':scheme'];
  }

  get url() {
    return this[kState].headers[':path'];
  }

  set url(url) {
    this[kState].headers[':path'] = url;
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    if (!this[kState].isClosed) this[kState].stream.setTimeout(milliseconds, callback);
    return this;
  }
}

module.exports = { Http2ServerRequest, requestOf, socketOf };
