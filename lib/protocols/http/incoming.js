'use strict';

const { nextTick } = require('../../prelude/ticks.js');
const { inherit } = require('../../base/inherit.js');
const { Readable, finished } = require('../../core/stream/classes.js');

/** Where these are repeated, the first one counts. */
const SINGLE_VALUED = new Set([
  'age', 'authorization', 'content-length', 'content-type', 'etag', 'expires', 'from', 'host',
  'if-modified-since', 'if-unmodified-since', 'last-modified', 'location', 'max-forwards',
  'proxy-authorization', 'referer', 'retry-after', 'server', 'user-agent',
]);

/** The tables made from the raw lists so far, and the abort controller. */
const kDerived = Symbol('derived');
/** How many items of `rawHeaders` count. */
const kFieldLimit = Symbol('fieldLimit');
/** Set once the exchange is over: 'done' or 'aborted'. */
const kOutcome = Symbol('outcome');

/**
 * @this {HttpIncoming}
 * @param {HttpSocket} socket
 */
function IncomingMessage(socket) {
  Readable.call(this, socket ? { highWaterMark: socket.readableHighWaterMark } : undefined);
  // The connection pushes as data arrives, so there is no use in reading ahead.
  this._readableState.readingMore = true;
  this.socket = socket;
  this.httpVersionMajor = /** @type {any} */ (null);
  this.httpVersionMinor = /** @type {any} */ (null);
  this.httpVersion = null;
  this.complete = false;
  this.rawHeaders = [];
  this.rawTrailers = [];
  this.joinDuplicateHeaders = false;
  this.aborted = false;
  this.upgrade = null;
  this.url = '';
  this.method = null;
  this.statusCode = null;
  this.statusMessage = null;
  this.client = socket;
  this._consuming = false;
  this._dumped = false;
  this[kDerived] = null;
  this[kFieldLimit] = Infinity;
  this[kOutcome] = null;
}

/** @param {HttpIncoming} message */
function derivedOf(message) {
  return message[kDerived] ??= {
    headers: null, headersDistinct: null, trailers: null, trailersDistinct: null, controller: null,
  };
}

/**
 * @param {HttpIncoming} message
 * @param {string[]} fields
 * @param {boolean} distinct
 */
function tabulate(message, fields, distinct) {
  const table = distinct ? Object.create(null) : {};
  const count = Math.min(fields.length, message[kFieldLimit] ?? Infinity);
  for (let i = 0; i < count; i += 2) {
    if (distinct) (table[fields[i].toLowerCase()] ??= []).push(fields[i + 1]);
    else message._addHeaderLine(fields[i], fields[i + 1], table);
  }
  return table;
}

/** @param {HttpIncoming} message */
function resumeSocket({ socket }) {
  if (socket?.readable && !socket._paused && socket.readableFlowing !== true) socket.resume();
}

const IncomingConstructor = inherit(IncomingMessage, Readable, {
  get connection() { return this.socket; },
  set connection(socket) { this.socket = socket; },

  get headers() { return derivedOf(this).headers ??= tabulate(this, this.rawHeaders, false); },
  set headers(table) { derivedOf(this).headers = table; },

  get headersDistinct() {
    return derivedOf(this).headersDistinct ??= tabulate(this, this.rawHeaders, true);
  },
  set headersDistinct(table) { derivedOf(this).headersDistinct = table; },

  get trailers() { return derivedOf(this).trailers ??= tabulate(this, this.rawTrailers, false); },
  set trailers(table) { derivedOf(this).trailers = table; },

  get trailersDistinct() {
    return derivedOf(this).trailersDistinct ??= tabulate(this, this.rawTrailers, true);
  },
  set trailersDistinct(table) { derivedOf(this).trailersDistinct = table; },

  get signal() {
    const controller =
      derivedOf(this).controller ??= new (require('../../core/web/abort.js').AbortController)();
    if (this[kOutcome] === 'aborted') controller.abort();
    return controller.signal;
  },

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    this.socket.setTimeout(milliseconds);
    return this;
  },

  _read() {
    if (!this._consuming) this._readableState.readingMore = false;
    this._consuming = true;
    resumeSocket(this);
  },

  /**
   * @param {Error | null} error
   * @param {HttpWriteCallback} callback
   */
  _destroy(error, callback) {
    const { socket } = this;
    if (socket?.parser?.incoming === this) socket.parser.incoming = null;
    if (!this.readableEnded || !this.complete) {
      this.aborted = true;
      settle(this, 'aborted');
      this.emit('aborted');
    } else if (!error) {
      callback();
      return;
    }
    // The error would be fatal to programs that have never had to listen for one.
    const done = (/** @type {Error | null | undefined} */ cause) => {
      nextTick(() => callback(this.listenerCount('error') > 0 ? cause : null));
    };
    if (!this.aborted || !socket || socket.destroyed) {
      done(error);
      return;
    }
    socket.destroy(error);
    const stop = finished(socket, (/** @type {Error & { code?: string }} */ cause) => {
      stop();
      done(cause && cause.code !== 'ERR_STREAM_PREMATURE_CLOSE' ? cause : error);
    });
  },

  /**
   * @param {string} field
   * @param {string} value
   * @param {Record<string, any>} table
   */
  _addHeaderLine(field, value, table) {
    const name = field.toLowerCase();
    const earlier = table[name];
    if (name === 'set-cookie') (table[name] ??= []).push(value);
    else if (typeof earlier !== 'string') table[name] = value;
    else if (this.joinDuplicateHeaders || !SINGLE_VALUED.has(name)) {
      table[name] = `${earlier}${name === 'cookie' ? ';' : ','} ${value}`;
    }
  },

  /** Throws the body away. */
  _dump() {
    if (this._dumped) return;
    this._dumped = true;
    if (this.complete && this.readableLength === 0) {
      this.read(0);
      return;
    }
    this.removeAllListeners('data');
    this.resume();
  },
});

/**
 * @param {HttpIncoming} message
 * @param {'done' | 'aborted'} outcome
 */
function settle(message, outcome) {
  message[kOutcome] ??= outcome;
  if (message[kOutcome] === 'aborted') message[kDerived]?.controller?.abort();
}

/**
 * @param {HttpIncoming} message
 * @param {import('./reader.js').Head} head
 */
function applyHead(message, { version, fields }) {
  const minor = message.httpVersionMinor = version % 10;
  const major = message.httpVersionMajor = (version - minor) / 10;
  message.httpVersion = version === 11 ? '1.1' : `${major}.${minor}`;
  message.rawHeaders = fields;
}

/**
 * @param {HttpIncoming} message
 * @param {Buffer} data
 */
function pushBody(message, data) {
  if (!message._dumped && !message.push(data)) message.socket?.pause();
}

/**
 * @param {HttpIncoming} message
 * @param {string[] | null} trailers
 */
function complete(message, trailers) {
  message.complete = true;
  if (trailers !== null) {
    message.rawTrailers = trailers;
    if (message[kDerived]) message[kDerived].trailers = message[kDerived].trailersDistinct = null;
  }
  const state = message._readableState;
  // With nobody reading yet, there is nobody to tell: that saves most requests a tick.
  if (state.flowing === null && !state.reading && !state.decoder) state.ended = true;
  else message.push(null);
  resumeSocket(message);
}

module.exports = {
  IncomingMessage: IncomingConstructor, applyHead, complete, kFieldLimit, pushBody, settle,
};
