'use strict';

// OutgoingMessage: what requests and responses share as writable streams.

const { Buffer } = require('../../core/buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { codedError, invalidArgType, unknownEncoding } = require('../../base/errors.js');
const { inherit } = require('../../base/inherit.js');
const { Stream } = require('../../core/stream/classes.js');
const { streamError } = require('../../core/stream/errors.js');
const { streamPart } = require('../../core/stream/parts.js');
const { lengthMismatch } = require('./errors.js');
const { toFields } = require('./fields.js');
const { composeHead, kUniqueHeaders } = require('./head.js');
const { headerMembers, kFields } = require('./outgoing-headers.js');
const {
  Batch, asUtf8, kBatch, kCarrier, kHighWaterMark, kSocket, sendBatch, sendPiece, takeHead,
  transmit, transmitHeld, unsentSize,
} = require('./transmit.js');

const { getDefaultHighWaterMark } = streamPart('state');

const kCorks = Symbol('corks');
const kNeedDrain = Symbol('needDrain');
const kBodySize = Symbol('bodySize');
const kErrored = Symbol('errored');
const kRejectsBody = Symbol('rejectsBody');
const kFlushed = Symbol('flushed');

/**
 * @this {HttpOutgoing}
 * @param {{ highWaterMark?: number, rejectNonStandardBodyWrites?: boolean }} [options]
 */
function OutgoingMessage(options) {
  Stream.call(this);
  this.outputData = [];
  this.outputSize = 0;
  this.writable = true;
  this.destroyed = false;
  this.finished = false;
  this.chunkedEncoding = false;
  this.shouldKeepAlive = true;
  this.maxRequestsOnConnectionReached = false;
  this.useChunkedEncodingByDefault = true;
  this.sendDate = false;
  this.strictContentLength = false;
  this._last = false;
  this._removedConnection = false;
  this._removedContLen = false;
  this._removedTE = false;
  this._contentLength = null;
  this._hasBody = true;
  this._trailer = '';
  this._header = null;
  this._headerSent = false;
  this._closed = false;
  this._keepAliveTimeout = 0;
  this[kSocket] = null;
  this[kCarrier] = null;
  this[kFields] = null;
  this[kUniqueHeaders] = null;
  this[kBatch] = null;
  this[kFlushed] = false;
  this[kCorks] = 0;
  this[kNeedDrain] = false;
  this[kBodySize] = 0;
  this[kErrored] = null;
  this[kHighWaterMark] = options?.highWaterMark ?? getDefaultHighWaterMark();
  this[kRejectsBody] = options?.rejectNonStandardBodyWrites ?? false;
}

/**
 * @param {unknown} chunk
 * @param {string | undefined} encoding
 */
function validateChunk(chunk, encoding) {
  if (typeof chunk === 'string') {
    if (encoding && !Buffer.isEncoding(encoding)) throw unknownEncoding(encoding);
    return;
  }
  if (chunk instanceof Uint8Array) return;
  if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
  if (!require('../../base/types.js').isUint8Array(chunk)) {
    throw invalidArgType('chunk', ['string', 'Buffer', 'Uint8Array'], chunk);
  }
}

/**
 * Fails a write to a message that has ended or been destroyed.
 * @param {HttpOutgoing} message
 * @param {HttpWriteCallback} [callback]
 */
function refuseWrite(message, callback) {
  const error = message.finished ?
    streamError('ERR_STREAM_WRITE_AFTER_END') : streamError('ERR_STREAM_DESTROYED', 'write');
  const isNews = !message.destroyed;
  nextTick(() => {
    callback?.(error);
    if (isNews && !message._closed) message.emit('error', error);
  });
}

/**
 * Holds the body to the declared length, for programs that ask for that.
 * @param {HttpOutgoing} message
 * @param {number} size
 * @param {boolean} isLast
 */
function countBody(message, size, isLast) {
  const declared = message._header ? message._contentLength : message.getHeader('content-length');
  const total = message[kBodySize] + size;
  const applies = (declared ?? null) !== null && message._hasBody && !message.chunkedEncoding &&
    !message._removedContLen && !message.hasHeader('transfer-encoding');
  if (applies && (isLast ? total !== Number(declared) : total > Number(declared))) {
    throw lengthMismatch(total, Number(declared));
  }
  message[kBodySize] = total;
}

/** @param {HttpOutgoing} message */
function checkBodyMayBeDropped(message) {
  if (!message[kRejectsBody]) return;
  throw codedError(Error, 'ERR_HTTP_BODY_NOT_ALLOWED',
    'Adding content for this request method or response status is not allowed.');
}

/** @param {HttpOutgoing} message */
function uncork(message) {
  message.uncork();
}

/**
 * Tells a waiting writer that there is room again.
 * @param {HttpOutgoing | null | undefined} message
 */
function notifyDrained(message) {
  if (!message || message.finished || !message[kNeedDrain]) return;
  message[kNeedDrain] = false;
  message.emit('drain');
}

/**
 * Sends what was held, now that it is the message's turn on its socket.
 * @param {HttpOutgoing} message
 */
function flushHeld(message) {
  const socket = message[kSocket];
  if (!socket?.writable) return;
  if (message.outputData.length > 0) transmitHeld(message, socket);
  if (message.finished) message._finish();
  else if (!socket.writableNeedDrain) notifyDrained(message);
}

/**
 * @param {HttpOutgoing} message
 * @param {string} startLine
 * @param {import('./fields.js').Field[] | null} fields
 */
function fixHead(message, startLine, fields) {
  if (composeHead(message, startLine, fields)) transmit(message, takeHead(message), 'latin1');
}

/** @param {HttpOutgoing} message */
function emitClose(message) {
  if (message._closed) return;
  message.destroyed = true;
  message._closed = true;
  message.emit('close');
}

const OutgoingConstructor = inherit(OutgoingMessage, Stream, {
  ...headerMembers,

  get socket() { return this[kSocket]; },
  set socket(socket) {
    for (let i = 0; i < this[kCorks]; i++) {
      socket?.cork();
      this[kSocket]?.uncork();
    }
    this[kSocket] = socket;
  },

  get connection() { return this[kSocket]; },
  set connection(socket) { this.socket = socket; },

  get errored() { return this[kErrored]; },
  get closed() { return this._closed; },
  get headersSent() { return Boolean(this._header); },
  get writableEnded() { return this.finished; },
  get writableObjectMode() { return false; },
  get writableCorked() { return this[kCorks]; },
  get writableLength() { return unsentSize(this); },
  get writableFinished() { return this[kFlushed]; },
  get writableNeedDrain() { return !this.destroyed && !this.finished && this[kNeedDrain]; },
  get writableHighWaterMark() {
    return this[kSocket]?.writableHighWaterMark ?? this[kHighWaterMark];
  },

  cork() {
    this[kCorks]++;
    this[kSocket]?.cork();
  },

  uncork() {
    if (this[kCorks] === 0) return;
    const hadBatch = --this[kCorks] === 0 && this[kBatch] !== null;
    if (hadBatch) sendBatch(this, '');
    this[kSocket]?.uncork();
    // The socket tells of room only if it was itself full.
    if (hadBatch && this[kNeedDrain] && !this.destroyed && !this[kSocket]?.writableNeedDrain) {
      nextTick(notifyDrained, this);
    }
  },

  /**
   * @param {number} milliseconds
   * @param {() => void} [callback]
   */
  setTimeout(milliseconds, callback) {
    if (callback) this.on('timeout', callback);
    if (this[kSocket]) this[kSocket].setTimeout(milliseconds);
    else this.once('socket', (socket) => socket.setTimeout(milliseconds));
    return this;
  },

  /** @param {Error} [error] */
  destroy(error) {
    if (this.destroyed) return this;
    this.destroyed = true;
    this[kErrored] = error;
    if (this[kSocket]) this[kSocket].destroy(error);
    else if (this[kCarrier]) this.once('socket', (socket) => socket.destroy(error));
    else nextTick(emitClose, this);
    return this;
  },

  /**
   * @param {string | Uint8Array} chunk
   * @param {any} [encoding]
   * @param {HttpWriteCallback} [callback]
   * @returns {boolean}
   */
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') [encoding, callback] = [undefined, encoding];
    validateChunk(chunk, encoding);
    const done = typeof callback === 'function' ? callback : undefined;
    if (this.finished || this.destroyed) {
      refuseWrite(this, done);
      return false;
    }
    const size = Buffer.byteLength(chunk, encoding);
    if (this.strictContentLength) countBody(this, size, false);
    if (!this._header) this._implicitHeader();
    if (!this._hasBody) {
      checkBodyMayBeDropped(this);
      if (done) nextTick(done);
      return true;
    }
    // What is written within one callback leaves in one system call.
    if (this[kSocket] && this[kCorks] === 0) {
      this.cork();
      nextTick(uncork, this);
    }
    let hasRoom;
    if (this.chunkedEncoding && this[kCorks] > 0) {
      (this[kBatch] ??= new Batch()).add(chunk, encoding, size, done);
      hasRoom = unsentSize(this) < this.writableHighWaterMark;
    } else {
      hasRoom = sendPiece(this, chunk, encoding, size, '', done);
    }
    if (!hasRoom) this[kNeedDrain] = true;
    return hasRoom;
  },

  /**
   * @param {any} [chunk]
   * @param {any} [encoding]
   * @param {HttpWriteCallback} [callback]
   */
  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') endMessage(this, '', undefined, chunk);
    else if (typeof encoding === 'function') endMessage(this, chunk || '', undefined, encoding);
    else endMessage(this, chunk || '', encoding, typeof callback === 'function' ? callback : null);
    return this;
  },

  flushHeaders() {
    if (!this._header) this._implicitHeader();
    transmit(this, asUtf8(takeHead(this)), 'latin1');
  },

  pipe() {
    this.emit('error', streamError('ERR_STREAM_CANNOT_PIPE'));
  },

  /** @param {Error} error */
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },

  // Packages have long relied on the members below.

  /** One of the marks by which stream.finished() knows a message. */
  _defaultKeepAlive: true,

  _implicitHeader() {
    throw streamError('ERR_METHOD_NOT_IMPLEMENTED', '_implicitHeader()');
  },

  /**
   * @param {string} startLine
   * @param {HttpHeaderList} [headers]
   */
  _storeHeader(startLine, headers) {
    fixHead(this, startLine, headers ? toFields(headers, this._isLenientHeaderValidation()) : null);
  },

  /** @type {HttpRawWrite} */
  _send(data, encoding, callback) {
    if (this[kBatch]) sendBatch(this, '');
    const head = takeHead(this);
    if (head !== '') transmit(this, head, 'latin1');
    return this._writeRaw(data, encoding, callback);
  },

  /** @type {HttpRawWrite} */
  _writeRaw(data, encoding, callback) {
    return typeof encoding === 'function' ?
      transmit(this, data, undefined, encoding) : transmit(this, data, encoding, callback);
  },

  _flush() {
    flushHeld(this);
  },

  _finish() {
    this.emit('prefinish');
  },
});

/**
 * @param {HttpOutgoing} message
 * @param {string | Uint8Array} chunk
 * @param {string | undefined} encoding
 * @param {HttpWriteCallback | null} callback
 */
function endMessage(message, chunk, encoding, callback) {
  if (message.finished) {
    if (chunk !== '') refuseWrite(message, callback ?? undefined);
    else if (message[kFlushed]) callback?.(streamError('ERR_STREAM_ALREADY_FINISHED', 'end'));
    else if (callback) message.prependOnceListener('finish', () => callback(null));
    return;
  }
  validateChunk(chunk, encoding);
  let size = chunk === '' ? 0 : Buffer.byteLength(chunk, encoding);
  if (message.strictContentLength) countBody(message, size, true);
  if (!message._header) {
    message._contentLength = size;
    message._implicitHeader();
  }
  if (!message._hasBody && size > 0) {
    checkBodyMayBeDropped(message);
    size = 0;
  }
  const tail = message._hasBody && message.chunkedEncoding ? `0\r\n${message._trailer}\r\n` : '';
  const onSent = (/** @type {Error | null | undefined} */ error) => {
    message[kFlushed] = !error;
    callback?.(error ?? null);
    if (error || message[kSocket]?._hadError) return;
    message[kCarrier]?.onSent(message);
    message.emit('finish');
  };
  const socket = message[kSocket];
  if (message[kBatch] !== null) {
    message[kBatch].add(chunk, encoding, size);
    sendBatch(message, tail, onSent);
  } else if (size === 0 && tail === '' && message._headerSent && unsentSize(message) === 0) {
    nextTick(onSent);
  } else {
    sendPiece(message, chunk, encoding, size, tail, onSent);
  }
  message[kCorks] = 0;
  while (socket?.writableCorked > 0) socket.uncork();
  message.finished = true;
  if (message.outputData.length === 0 && socket?._httpMessage === message) message._finish();
}

module.exports = {
  OutgoingMessage: OutgoingConstructor, emitClose, fixHead, flushHeld, kErrored, notifyDrained,
};
