'use strict';

// How an outgoing message's bytes are framed and reach its socket, or wait until it has one.

const { Buffer } = require('../../core/buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { streamError } = require('../../core/stream/errors.js');

const kSocket = Symbol('socket');
const kHighWaterMark = Symbol('highWaterMark');
/** The connection that the message belongs to; its `onSent(message)` comes before 'finish'. */
const kCarrier = Symbol('carrier');
/** A Batch, or null. */
const kBatch = Symbol('batch');

/** Up to this size, copying a body behind its head costs less than a second buffer to write. */
const MAX_JOINED = 16 * 1024;
const BEYOND_ASCII = /[\x80-\xff]/;

/** @typedef {{ data: string | Uint8Array, encoding: string | undefined }} Part */

/**
 * Heads are Latin-1, so text can join one only if it has one byte to the character.
 * @param {string | Uint8Array} data
 * @param {number} size
 * @returns {data is string}
 */
const isJoinable = (data, size) =>
  typeof data === 'string' && size === data.length && size <= MAX_JOINED;

/** What a corked message has been given, which will leave as one chunk. */
class Batch {
  /** @type {Part[]} */
  parts = [];
  /** @type {HttpWriteCallback[]} */
  callbacks = [];
  size = 0;

  /**
   * @param {string | Uint8Array} data
   * @param {string | undefined} encoding
   * @param {number} size
   * @param {HttpWriteCallback} [callback]
   */
  add(data, encoding, size, callback) {
    const last = this.parts.at(-1);
    if (!isJoinable(data, size)) this.parts.push({ data, encoding });
    else if (last?.encoding === 'latin1' && typeof last.data === 'string') last.data += data;
    else this.parts.push({ data, encoding: 'latin1' });
    this.size += size;
    if (callback) this.callbacks.push(callback);
  }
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
 * Node writes a head as UTF-8 when it leaves alone or joined to UTF-8 text. Content-Disposition
 * keeps its bytes, since programs put encoded file names there.
 * @param {string} head
 * @returns {string} A character for each byte.
 */
function asUtf8(head) {
  if (!BEYOND_ASCII.test(head)) return head;
  return head.replace(/^(?!content-disposition:).+/gim, (line) => Buffer.from(line).latin1Slice());
}

/**
 * Sends a piece of the body, with the head before it and the framing around it.
 * @param {HttpOutgoing} message
 * @param {string | Uint8Array | Part[]} data
 * @param {string | undefined} encoding
 * @param {number} size
 * @param {string} tail What follows the piece and its framing.
 * @param {HttpWriteCallback} [callback]
 */
function sendPiece(message, data, encoding, size, tail, callback) {
  let head = takeHead(message);
  if (size === 0) return transmit(message, head + tail, 'latin1', callback);
  const isUtf8 = typeof data === 'string' && (!encoding || encoding === 'utf8');
  if (isUtf8 && !message.chunkedEncoding) head = asUtf8(head);
  const before = message.chunkedEncoding ? `${head}${size.toString(16)}\r\n` : head;
  const after = message.chunkedEncoding ? `\r\n${tail}` : tail;
  if (!Array.isArray(data) && isJoinable(data, size)) {
    return transmit(message, before + data + after, 'latin1', callback);
  }
  const parts = Array.isArray(data) ? data : [{ data, encoding }];
  if (after !== '') parts.push({ data: after, encoding: 'latin1' });
  const socket = writableSocket(message);
  socket?.cork();
  let hasRoom = before === '' || transmit(message, before, 'latin1');
  for (let i = 0; i < parts.length; i++) {
    const done = i === parts.length - 1 ? callback : undefined;
    hasRoom = transmit(message, parts[i].data, parts[i].encoding, done);
  }
  socket?.uncork();
  return hasRoom;
}

/**
 * @param {HttpOutgoing} message One that has a batch.
 * @param {string} tail
 * @param {HttpWriteCallback} [callback]
 */
function sendBatch(message, tail, callback) {
  /** @type {Batch} */
  const { parts, size, callbacks } = message[kBatch];
  message[kBatch] = null;
  if (message[kSocket]?.destroyed) {
    for (const each of callbacks) nextTick(each, streamError('ERR_STREAM_DESTROYED', 'write'));
    return;
  }
  if (callback) callbacks.push(callback);
  /** @type {HttpWriteCallback | undefined} */
  const done = callbacks.length > 1 ? (error) => callbacks.forEach((each) => each(error)) :
    callbacks[0];
  sendPiece(message, parts.length > 1 ? parts : parts[0].data, parts[0].encoding, size, tail, done);
}

/**
 * How many bytes the message has taken and the system has not.
 * @param {HttpOutgoing} message
 */
function unsentSize(message) {
  const passedOn = message.outputSize + (message[kSocket]?.writableLength ?? 0);
  const batch = message[kBatch];
  if (!batch) return passedOn;
  const head = message._headerSent ? '' : message._header;
  const framing = batch.size === 0 ? '' : `${batch.size.toString(16)}\r\n\r\n`;
  return passedOn + batch.size + `${head}${framing}`.length;
}

module.exports = {
  Batch, asUtf8, kBatch, kCarrier, kHighWaterMark, kSocket, sendBatch, sendPiece, takeHead,
  transmit, transmitHeld, unsentSize,
};
