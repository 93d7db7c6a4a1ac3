'use strict';

// OutgoingMessage: frames a body and hands it to the socket, or holds it until there is one.

const { Buffer } = require('../../node/buffer.js');
const { Stream, getDefaultHighWaterMark } = require('../../node/stream.js');
const { nextTick } = require('../../prelude/ticks.js');
const { codedError, invalidArgType } = require('../errors.js');
const { inherit } = require('../net/members.js');
const { streamError } = require('../stream/errors.js');
const { lengthMismatch } = require('./errors.js');
const { toFields } = require('./fields.js');
const { composeHead, kUniqueHeaders } = require('./head.js');
const { headerMembers, kFields } = require('./outgoing-headers.js');

const kSocket = Symbol('socket');
const kCorks = Symbol('corks');
const kNeedDrain = Symbol('needDrain');
const kBodySize = Symbol('bodySize');
const kErrored = Symbol('errored');
const kHighWaterMark = Symbol('highWaterMark');
const kRejectsBody = Symbol('rejectsBody');
/** The connection that the message belongs to; its `onSent(message)` comes before 'finish'. */
const kCarrier = Symbol('carrier');

/** Up to this size, copying a body behind its head costs less than a second buffer to write. */
const MAX_JOINED = 16 * 1024;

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
  this[kCorks] = 0;
  this[kNeedDrain] = false;
  this[kBodySize] = 0;
  this[kErrored] = null;
  this[kHighWaterMark] = options?.highWaterMark ?? getDefaultHighWaterMark();
  this[kRejectsBody] = options?.rejectNonStandardBodyWrites ?? false;
}

/**
 * The socket, if it is this message's turn on it.
 * @param {HttpOutgoing} message
 * @returns {HttpSocket | null}
 */
function writableSocket(message) {
  const socket = message[kSocket];
  return socket && socket._httpMessage === message && socket.writable ? socket : null;
}

/**
 * Sends bytes as they are.
 * @param {HttpOutgoing} message
 * @param {string | Uint8Array} data
 * @param {string} [encoding]
 * @param {HttpWriteCallback} [callback]
 * @returns {boolean} Whether there is room for more.
 */
function transmit(message, data, encoding, callback) {
  if (message[kSocket]?.destroyed) return false;
  const socket = writableSocket(message);
  if (socket === null) {
    message.outputData.push({ data, encoding, callback });
    message.outputSize += data.length;
    message[kCarrier]?.onHeld(data.length);
    return message.outputSize < message[kHighWaterMark];
  }
  if (message.outputData.length > 0) transmitHeld(message, socket);
  return socket.write(data, encoding, callback);
}

/**
 * @param {HttpOutgoing} message
 * @param {HttpSocket} socket
 */
function transmitHeld(message, socket) {
  const { outputData, outputSize } = message;
  message.outputData = [];
  message.outputSize = 0;
  socket.cork();
  for (const { data, encoding, callback } of outputData) socket.write(data, encoding, callback);
  socket.uncork();
  message[kCarrier]?.onHeld(-outputSize);
}

/**
 * The head if it has yet to go out, which the caller then sees to.
 * @param {HttpOutgoing} message
 */
function takeHead(message) {
  if (message._headerSent || message._header === null) return '';
  message._headerSent = true;
  return message._header;
}

/**
 * Sends a piece of the body, with the head before it and the framing around it.
 * @param {HttpOutgoing} message
 * @param {string | Uint8Array} data
 * @param {string | undefined} encoding
 * @param {number} size
 * @param {string} tail What follows the piece and its framing.
 * @param {HttpWriteCallback} [callback]
 */
function sendPiece(message, data, encoding, size, tail, callback) {
  const head = takeHead(message);
  if (size === 0) return transmit(message, head + tail, 'latin1', callback);
  const before = message.chunkedEncoding ? `${head}${size.toString(16)}\r\n` : head;
  const after = message.chunkedEncoding ? `\r\n${tail}` : tail;
  // Heads are Latin-1, so text can join one only if it has one byte to the character.
  if (typeof data === 'string' && size === data.length && size <= MAX_JOINED) {
    return transmit(message, before + data + after, 'latin1', callback);
  }
  const socket = writableSocket(message);
  socket?.cork();
  if (before !== '') transmit(message, before, 'latin1');
  let hasRoom = transmit(message, data, encoding, after === '' ? callback : undefined);
  if (after !== '') hasRoom = transmit(message, after, 'latin1', callback);
  socket?.uncork();
  return hasRoom;
}

/** @param {unknown} chunk */
function validateChunk(chunk) {
  if (typeof chunk === 'string' || chunk instanceof Uint8Array) return;
  if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
  if (!require('../../node/util/types.js').isUint8Array(chunk)) {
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

/** @param {HttpSocket} socket */
function uncorkSocket(socket) {
  socket.uncork();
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
  get writableLength() { return this.outputSize + (this[kSocket]?.writableLength ?? 0); },
  get writableFinished() { return this.finished && this.writableLength === 0; },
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
    this[kCorks]--;
    this[kSocket]?.uncork();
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
    if (typeof encoding === 'function') return this.write(chunk, undefined, encoding);
    validateChunk(chunk);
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
    const socket = this[kSocket];
    if (socket && !socket.writableCorked) {
      socket.cork();
      nextTick(uncorkSocket, socket);
    }
    const hasRoom = sendPiece(this, chunk, encoding, size, '', done);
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
    transmit(this, takeHead(this), 'latin1');
  },

  pipe() {
    this.emit('error', streamError('ERR_STREAM_CANNOT_PIPE'));
  },

  /** @param {Error} error */
  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },

  // Packages have long relied on the members below.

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

  /** @type {(data: string | Uint8Array, encoding?: any, callback?: HttpWriteCallback) => boolean} */
  _send(data, encoding, callback) {
    const head = takeHead(this);
    if (head !== '') transmit(this, head, 'latin1');
    return this._writeRaw(data, encoding, callback);
  },

  /** @type {(data: string | Uint8Array, encoding?: any, callback?: HttpWriteCallback) => boolean} */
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
    else if (message.writableFinished) callback?.(streamError('ERR_STREAM_ALREADY_FINISHED', 'end'));
    else if (callback) message.once('finish', callback);
    return;
  }
  validateChunk(chunk);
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
    callback?.(error ?? undefined);
    if (message[kSocket]?._hadError) return;
    message[kCarrier]?.onSent(message);
    message.emit('finish');
  };
  const socket = message[kSocket];
  const isAllOut = message._headerSent && message.writableLength === 0;
  if (size === 0 && tail === '' && isAllOut) nextTick(onSent);
  else sendPiece(message, chunk, encoding, size, tail, onSent);
  message[kCorks] = 0;
  while (socket?.writableCorked > 0) socket.uncork();
  message.finished = true;
  if (message.outputData.length === 0 && socket?._httpMessage === message) message._finish();
}

module.exports = {
  OutgoingMessage: OutgoingConstructor, emitClose, fixHead, flushHeld, kCarrier, kErrored,
  notifyDrained,
};
