'use strict';

// ALPN's list of protocols: each name after one byte that gives its length.

const { Buffer } = require('../../core/buffer/index.js');
const { outOfRange } = require('../../base/errors.js');
const { toBytes } = require('./bytes.js');

const LONGEST_NAME = 255;

/**
 * @param {unknown} protocols Names, or a list that is already encoded.
 * @returns {Buffer | undefined}
 */
function encodeProtocols(protocols) {
  if (ArrayBuffer.isView(protocols)) return Buffer.from(toBytes(protocols));
  if (!Array.isArray(protocols)) return undefined;
  return Buffer.concat(protocols.map(toBytes).flatMap((name, index) => {
    if (name.length > 0 && name.length <= LONGEST_NAME) return [Buffer.of(name.length), name];
    throw outOfRange(`ALPNProtocols[${index}]`, `1 to ${LONGEST_NAME} bytes long`, name.length);
  }));
}

/**
 * @param {Buffer} list
 * @returns {string[]}
 */
function decodeProtocols(list) {
  const names = [];
  for (let start = 0; start < list.length; start += 1 + list[start]) {
    names.push(list.toString('utf8', start + 1, start + 1 + list[start]));
  }
  return names;
}

module.exports = { decodeProtocols, encodeProtocols };
