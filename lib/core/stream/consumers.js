'use strict';

// Each of these reads a stream or an async iterable to its end, and gives all of it as one value.

const { Buffer } = require('../buffer/index.js');
const { isAnyArrayBuffer } = require('../../base/types.js');

/** @typedef {AsyncIterable<any>} Source */

/**
 * A chunk is taken as a Blob would take it, so that an object counts as its text.
 * @param {any} chunk
 * @returns {Uint8Array | Promise<Uint8Array>}
 */
function bytesOf(chunk) {
  if (chunk instanceof Uint8Array) return chunk;
  if (typeof chunk === 'string' || isAnyArrayBuffer(chunk)) return Buffer.from(chunk);
  return new (require('../buffer/blob.js').Blob)([chunk]).bytes();
}

/**
 * @param {Source} source
 * @returns {Promise<Uint8Array<ArrayBuffer>>} It fills its ArrayBuffer.
 */
async function bytes(source) {
  const pieces = await Array.fromAsync(source, bytesOf);
  const whole = new Uint8Array(pieces.reduce((size, { length }) => size + length, 0));
  let filled = 0;
  for (const piece of pieces) {
    whole.set(piece, filled);
    filled += piece.length;
  }
  return whole;
}

/** @param {Source} source */
async function text(source) {
  const decoder = new (require('../text/codecs.js').TextDecoder)();
  const pieces = await Array.fromAsync(source, (chunk) =>
    (typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true })));
  return pieces.join('') + decoder.decode();
}

module.exports = {
  /** @param {Source} source */
  arrayBuffer: (source) => bytes(source).then(({ buffer }) => buffer),
  /** @param {Source} source */
  blob: (source) => bytes(source).then((whole) => new (require('../buffer/blob.js').Blob)([whole])),
  /** @param {Source} source */
  buffer: (source) => bytes(source).then(({ buffer }) => Buffer.from(buffer)),
  bytes,
  text,
  /** @param {Source} source */
  json: (source) => text(source).then(JSON.parse),
};
