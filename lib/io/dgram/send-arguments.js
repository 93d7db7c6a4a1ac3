'use strict';

// socket.send(message[, offset, length][, port][, address][, callback]), taken apart.

const { Buffer } = require('../../core/buffer/index.js');
const { invalidArgType } = require('../../base/errors.js');
const { validateString } = require('../../base/validate.js');
const { validatePort } = require('../net/arguments.js');
const { alreadyConnected, outOfBounds } = require('./errors.js');

const MESSAGE_TYPES = ['Buffer', 'TypedArray', 'DataView', 'string'];

/**
 * @param {unknown} piece
 * @returns {Buffer | undefined}
 */
function toBytes(piece) {
  if (typeof piece === 'string') return Buffer.from(piece);
  if (!ArrayBuffer.isView(piece)) return undefined;
  return Buffer.from(piece.buffer, piece.byteOffset, piece.byteLength);
}

/**
 * @param {unknown} message
 * @param {any[] | null} range An offset and a length.
 * @returns {Buffer}
 */
function toMessage(message, range) {
  if (range === null && Array.isArray(message)) {
    const pieces = Array.from(message, toBytes);
    if (!pieces.includes(undefined)) return Buffer.concat(pieces);
    throw invalidArgType('buffer list arguments', MESSAGE_TYPES, message);
  }
  const bytes = toBytes(message);
  if (bytes === undefined) throw invalidArgType('buffer', MESSAGE_TYPES, message);
  if (range === null) return bytes;
  const [offset, length] = range.map((value) => value >>> 0);
  if (offset > bytes.length) throw outOfBounds('offset');
  if (offset + length > bytes.length) throw outOfBounds('length');
  return bytes.subarray(offset, offset + length);
}

/**
 * @param {any[]} args
 * @param {boolean} isConnected
 * @returns {{ message: Buffer, port: number, address?: string, callback?: Function }}
 */
function readSendArguments([given, ...rest], isConnected) {
  const end = rest.findIndex((each) => typeof each === 'function');
  const callback = rest[end];
  const values = end < 0 ? rest : rest.slice(0, end);
  const hasRange = isConnected ? typeof values[1] === 'number' : Boolean(values[2] || values[3]);
  const message = toMessage(given, hasRange ? values.splice(0, 2) : null);
  const [port, address] = values;
  if (isConnected) {
    if (address || (hasRange && port)) throw alreadyConnected();
    return { message, port: 0, callback };
  }
  const checkedPort = validatePort(port, 'Port', 1);
  if (address != null) validateString(address, 'address');
  return { message, port: checkedPort, address: address ?? undefined, callback };
}

module.exports = { readSendArguments };
