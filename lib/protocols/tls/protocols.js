'use strict';

// ALPN's list of protocols: each name after one byte that gives its length.

const { Buffer } = require('../../core/buffer/index.js');
const { codedError, invalidArgValue } = require('../../base/errors.js');
const { toBytes } = require('./bytes.js');

const LONGEST_NAME = 255;

/**
 * @param {unknown} protocols Names, or a list that is already encoded.
 * @returns {Buffer | undefined}
 */
function encodeProtocols(protocols) {
  if (ArrayBuffer.isView(protocols)) return checkEncoded(Buffer.from(toBytes(protocols)));
  if (!Array.isArray(protocols)) return undefined;
  return Buffer.concat(protocols.flatMap((name, index) => {
    const size = Buffer.byteLength(name);
    if (size === 0) {
      throw invalidArgValue(`protocols[${index}]`, name, 'must be a non-empty string');
    }
    if (size <= LONGEST_NAME) return [Buffer.of(size), toBytes(name)];
    throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `The byte length of the protocol at index ${
      index} exceeds the maximum length. It must be <= ${LONGEST_NAME}. Received ${size}`);
  }));
}

/** @param {Buffer} list */
function checkEncoded(list) {
  for (let start = 0; start < list.length; start += 1 + list[start]) {
    if (list[start] > 0 && start + list[start] < list.length) continue;
    const flaw = list[start] === 0 ? 'zero-length' : 'truncated';
    throw invalidArgValue('ALPNProtocols', list, `contains ${flaw} protocol`);
  }
  return list;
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
