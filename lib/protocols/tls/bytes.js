'use strict';

const { Buffer } = require('../../core/buffer/index.js');

/**
 * What a program gave, with no copy of a view.
 * @param {string | ArrayBufferView} value
 * @returns {Buffer}
 */
function toBytes(value) {
  if (typeof value === 'string') return Buffer.from(value);
  return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
}

/**
 * What a binding gave.
 * @param {MaybeBytes} bytes
 * @returns {Buffer | undefined}
 */
const toBuffer = (bytes) => bytes && Buffer.from(bytes);

module.exports = { toBuffer, toBytes };
