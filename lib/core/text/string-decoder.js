'use strict';

const { getEncoding, utf8 } = require('../buffer/encodings.js');
const { bytesOf } = require('../buffer/memory.js');
const { invalidThis } = require('../../base/errors.js');
const { ChunkDecoder } = require('./chunk-decoder.js');
const { validateBuffer } = require('../../base/validate.js');

require('../buffer/index.js');

const kDecoder = Symbol('decoder');

/** @param {any} receiver */
function decoderOf(receiver) {
  const decoder = receiver?.[kDecoder];
  if (decoder === undefined) throw invalidThis('StringDecoder');
  return /** @type {ChunkDecoder} */ (decoder);
}

/**
 * @constructor
 * @param {string | null} [encoding]
 */
function StringDecoder(encoding) {
  const codec = (encoding ?? '') === '' ? utf8 : getEncoding(encoding);
  this.encoding = codec.name;
  Reflect.set(this, kDecoder, new ChunkDecoder(codec));
}

/** @param {string | ArrayBufferView} buf */
StringDecoder.prototype.write = function write(buf) {
  if (typeof buf === 'string') return buf;
  validateBuffer(buf, 'buf');
  return decoderOf(this).write(bytesOf(buf));
};

/** @param {string | ArrayBufferView} [buf] */
StringDecoder.prototype.end = function end(buf) {
  return (buf === undefined ? '' : this.write(buf)) + decoderOf(this).end();
};

/**
 * Starts afresh at an offset. Undocumented, like the three properties below.
 * @param {Uint8Array} buf
 * @param {number} offset
 */
StringDecoder.prototype.text = function text(buf, offset) {
  decoderOf(this).end();
  return this.write(buf.subarray(offset));
};

for (const [name, read] of Object.entries(/** @type {Record<string, (d: ChunkDecoder) => any>} */ ({
  lastChar: (decoder) => decoder.held,
  lastNeed: (decoder) => decoder.wanted - decoder.heldCount,
  lastTotal: (decoder) => decoder.wanted,
}))) {
  Object.defineProperty(StringDecoder.prototype, name, {
    enumerable: true,
    configurable: true,
    get() {
      return read(decoderOf(this));
    },
  });
}

module.exports = { StringDecoder };
