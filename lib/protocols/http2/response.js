'use strict';

// The writing side of a server's stream, in the likeness of http.ServerResponse.

const { nextTick } = require('../../prelude/ticks.js');
const { codedError } = require('../../base/errors.js');
const { Stream } = require('../../core/stream/classes.js');
const { validateFunction, validateInteger, validateObject } = require('../../base/validate.js');
const { toPairs } = require('../http/fields.js');
const { http2Error } = require('./errors.js');
const { requestOf, socketOf } = require('./request.js');
const { putField, toKey, warnOfStatusMessage } = require('./response-headers.js');

const kState = Symbol('state');
const kResponse = Symbol('response');

/** @param {NetStream} response */
function finish(response) {
  const state = response[kState];
  // The stream of a HEAD request can close before the program has ended its response.
  if (state.isClosed || (state.stream.headRequest && !state.isEnding)) return;
  state.isClosed = true;
  response.emit('finish');
  response.emit('close');
}

/** @type {Record<string, (this: NetStream) => void>} */
const STREAM_LISTENERS = {
  drain() {
    this[kResponse].emit('drain');
  },
  close() {
    finish(this[kResponse]);
  },
  wantTrailers() {
    this.sendTrailers(this[kResponse][kState].trailers ?? {});
  },
  timeout() {
    this[kResponse].emit('timeout');
  },
};

/**
 * @param {NetStream} response
 * @returns {Http2Headers}
 */
function unsentHeadersOf(response) {
  if (response.headersSent) throw http2Error('HEADERS_SENT');
  return response[kState].headers;
}

class Http2ServerResponse extends /** @type {new (options?: object) => NetStream} */ (Stream) {
  /**
   * @param {NetStream} stream
   * @param {object} [options]
   */
  constructor(stream, options) {
    super(options);
    /** @type {Record<string, any>} */
    this[kState] = {
      stream,
      headers: { __proto__: null },
      trailers: null,
      status: 200,
      sendsDate: true,
      isEnding: false,
      isClosed: false,
      isDestroyed: false,
    };
    stream[kResponse] = this;
    this.writable = true;
    this.req = requestOf(stream);
    for (const event in STREAM_LISTENERS) stream.on(event, STREAM_LISTENERS[event]);
  }

  /** Packages read this to learn whether the head has gone. */
  get _header() {
    return this.headersSent;
  }

  get writableEnded() {
    return this[kState].isEnding;
  }

  get finished() {
    return this[kState].isEnding;
  }

  get socket() {
    return this[kState].isClosed ? undefined : socketOf(this[kState].stream);
  }

  get connection() {
    return this.socket;
  }

  get stream() {
    return this[kState].stream;
  }

  get headersSent() {
    return this[kState].stream.headersSent;
  }

  get sendDate() {
    return this[kState].sendsDate;
  }

  set sendDate(value) {
    this[kState].sendsDate = Boolean(value);
  }

  get statusCode() {
    return this[kState].status;
  }

  set statusCode(given) {
    const status = given | 0;
    if (status >= 100 && status < 200) throw http2Error('INFO_STATUS_NOT_ALLOWED');
    if (status < 100 || status > 599) throw http2Error('STATUS_INVALID', status);
    this[kState].status = status;
  }

  get statusMessage() {
    warnOfStatusMessage();
    return '';
  }

  set statusMessage(_message) {
    warnOfStatusMessage();
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  setTrailer(name, value) {
    putField((this[kState].trailers ??= { __proto__: null }), name, value);
  }

  /** @param {Http2Headers} headers */
  addTrailers(headers) {
    for (const name of Object.keys(headers)) this.setTrailer(name, headers[name]);
  }

  /** @param {string} name */
  getHeader(name) {
    return this[kState].headers[toKey(name)];
  }

  getHeaderNames() {
    return Object.keys(this[kState].headers);
  }

  /** @returns {Http2Headers} */
  getHeaders() {
    return { __proto__: null, ...this[kState].headers };
  }

  /** @param {string} name */
  hasHeader(name) {
    return toKey(name) in this[kState].headers;
  }

  /** @param {string} name */
  removeHeader(name) {
    const key = toKey(name);
    delete unsentHeadersOf(this)[key];
    if (key === 'date') this[kState].sendsDate = false;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  setHeader(name, value) {
    putField(unsentHeadersOf(this), name, value);
    return this;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  appendHeader(name, value) {
    putField(unsentHeadersOf(this), name, value, true);
    return this;
  }

  flushHeaders() {
    if (!this[kState].isClosed && !this.headersSent) this.writeHead(this[kState].status);
  }

  /**
   * @param {number} status
   * @param {any} [reason] Or the headers.
   * @param {any} [fields]
   */
  writeHead(status, reason, fields) {
    const state = this[kState];
    const { stream } = state;
    if (state.isClosed || stream.destroyed || stream.closed) return this;
    const headers = unsentHeadersOf(this);
    if (typeof reason === 'string') warnOfStatusMessage();
    const given = fields ?? (typeof reason === 'object' ? reason : null);
    if (Array.isArray(given)) {
      const pairs = toPairs(given);
      for (const [name] of pairs) delete headers[toKey(name)];
      for (const [name, value] of pairs) putField(headers, name, value, true);
    } else if (given !== null) {
      for (const name of Object.keys(given)) putField(headers, name, given[name]);
    }
    this.statusCode = status;
    headers[':status'] = state.status;
    // A response that ends with its head can have no trailers, unless some have been set.
    const endStream = state.isEnding && state.trailers === null;
    stream.respond(headers, { endStream, waitForTrailers: true, sendDate: state.sendsDate });
    return this;
  }

  cork() {
    this[kState].stream.cork();
  }

  uncork() {
    this[kState].stream.uncork();
  }

  /**
   * @param {string | Uint8Array} chunk
   * @param {any} [encoding] Or the callback.
   * @param {ErrorCallback} [given]
   */
  write(chunk, encoding, given) {
    const state = this[kState];
    const callback = typeof encoding === 'function' ? encoding : given;
    if (state.isEnding || state.isClosed) {
      const error = state.isEnding
        ? codedError(Error, 'ERR_STREAM_WRITE_AFTER_END', 'write after end')
        : http2Error('INVALID_STREAM');
      if (typeof callback === 'function') nextTick(callback, error);
      this.destroy(error);
      return false;
    }
    if (state.isDestroyed) return false;
    if (!this.headersSent) this.writeHead(state.status);
    if (!state.stream.headRequest) return state.stream.write(chunk, encoding, given);
    if (typeof callback === 'function') nextTick(callback);
    return true;
  }

  /** @param {...any} args A chunk, an encoding and a callback, each if any. */
  end(...args) {
    const state = this[kState];
    const { stream } = state;
    const callback = args.find((each) => typeof each === 'function');
    const [chunk, encoding] = args.map((each) => (each === callback ? undefined : each));
    if (state.isClosed || state.isEnding) {
      if (callback) nextTick(callback);
      return this;
    }
    if (chunk != null) this.write(chunk, encoding);
    state.isEnding = true;
    if (callback) (stream.writableEnded ? this : stream).once('finish', callback);
    if (!this.headersSent) this.writeHead(state.status);
    if (stream.destroyed) finish(this);
    else stream.end();
    return this;
  }

  /** @param {Error} [error] */
  destroy(error) {
    if (this[kState].isDestroyed) return;
    this[kState].isDestroyed = true;
    this[kState].stream.destroy(error);
  }

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    if (!this[kState].isClosed) this[kState].stream.setTimeout(milliseconds, callback);
    return this;
  }

  /**
   * @param {Http2Headers} headers
   * @param {(error: Error | null, response?: object) => void} callback
   */
  createPushResponse(headers, callback) {
    validateFunction(callback, 'callback');
    if (this[kState].isClosed) return nextTick(callback, http2Error('INVALID_STREAM'));
    this[kState].stream.pushStream(headers, {}, (/** @type {any[]} */ ...[error, stream]) => {
      if (error) callback(error);
      else callback(null, new Http2ServerResponse(stream));
    });
  }

  /**
   * @param {number} status
   * @param {Http2Headers | null} [headers]
   */
  writeInformation(status, headers) {
    validateInteger(status, 'statusCode');
    if (status < 100 || status > 199 || status === 101) throw http2Error('STATUS_INVALID', status);
    const { isClosed, stream } = this[kState];
    if (isClosed || stream.closed || stream.headersSent) return false;
    stream.additionalHeaders({ ...headers, ':status': status });
    return true;
  }

  writeContinue() {
    return this.writeInformation(100);
  }

  /** @param {Http2Headers} hints */
  writeEarlyHints(hints) {
    validateObject(hints, 'hints');
    const { link, ...others } = hints;
    const links = [link].flat().map(require('../http/response.js').checkLink);
    return links.length > 0 && this.writeInformation(103, { ...others, link: links.join(', ') });
  }
}

for (const name of ['Corked', 'HighWaterMark', 'ObjectMode', 'Finished', 'Length', 'NeedDrain']) {
  Object.defineProperty(Http2ServerResponse.prototype, `writable${name}`, {
    get() {
      return this[kState].stream[`writable${name}`];
    },
    configurable: true,
  });
}

module.exports = { Http2ServerResponse };
