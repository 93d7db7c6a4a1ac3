'use strict';

const { isAnyArrayBuffer } = require('../../base/types.js');
const { utf8 } = require('../buffer/encodings.js');
const { allocate, bytesOf, isBytes } = require('../buffer/memory.js');
const { codedError, invalidArgType, invalidThis } = require('../../base/errors.js');
const { validateString } = require('../../base/validate.js');
const { exposeInterface, printAs } = require('../web/interfaces.js');

const native = binding('buffer');

/** @typedef {(bytes: Uint8Array, last: boolean) => string | undefined} Decode */

const NO_BYTES = new Uint8Array(0);
const BYTE_ORDER_MARK = 0xfeff;
/** V8 keeps this many bytes in its heap, and moves them out at a cost when C++ looks at them. */
const INLINE_SIZE = 64;
const unitsRead = new Uint32Array(1);
const scratch = new Uint8Array(3 * INLINE_SIZE);

/**
 * @param {Uint8Array} bytes
 * @param {number} end
 */
function readUtf8(bytes, end) {
  if (end > INLINE_SIZE) return utf8.read(bytes, 0, end);
  for (let i = 0; i < end; i++) scratch[i] = bytes[i];
  return utf8.read(scratch, 0, end);
}

/** @param {string} text */
function encodeShort(text) {
  const bytes = new Uint8Array(utf8.write(scratch, text, 0, scratch.length));
  for (let i = 0; i < bytes.length; i++) bytes[i] = scratch[i];
  return bytes;
}

/**
 * How many bytes at the end are a well-formed start of a character, and no more than a start.
 * @param {Uint8Array} bytes
 */
function unfinishedUtf8Length(bytes) {
  let count = 1;
  while (count < 3 && (bytes[bytes.length - count] & 0xc0) === 0x80) count++;
  const lead = bytes[bytes.length - count];
  if (!(lead >= 0xc2 && lead <= 0xf4) || count >= Math.clz32(~(lead << 24))) return 0;
  // Such a start, cut short, reads as one replacement character; malformed bytes as several.
  return utf8.read(bytes, bytes.length - count, bytes.length).length === 1 ? count : 0;
}

/**
 * @param {boolean} fatal
 * @returns {Decode}
 */
function openUtf8(fatal) {
  let held = NO_BYTES;
  return (chunk, last) => {
    let bytes = chunk;
    if (held.length > 0) {
      bytes = allocate(held.length + chunk.length);
      bytes.set(held);
      bytes.set(chunk, held.length);
    }
    const end = last ? bytes.length : bytes.length - unfinishedUtf8Length(bytes);
    const text = readUtf8(bytes, end);
    // Malformed bytes always leave a replacement character, which is quicker to look for.
    const failed = fatal && text.includes('\ufffd') && !native.isUtf8(bytes.subarray(0, end));
    held = failed || end === bytes.length ? NO_BYTES : Uint8Array.from(bytes.subarray(end));
    return failed ? undefined : text;
  };
}

/** @param {unknown} options */
function checkOptions(options) {
  if (options !== null && Object(options) !== options) {
    throw invalidArgType('options', 'Object', options);
  }
}

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  #decode;
  #atStart = true;

  /**
   * @param {string} [label]
   * @param {{fatal?: boolean, ignoreBOM?: boolean} | null} [options]
   */
  constructor(label = 'utf-8', options = null) {
    const text = `${label}`;
    checkOptions(options);
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
    const name = text === 'utf-8' ? text : require('./labels.js').encodingName(text);
    if (!name) {
      throw codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED',
        `The "${text}" encoding is not supported`);
    }
    this.#encoding = name;
    this.#decode = name === 'utf-8'
      ? openUtf8(this.#fatal)
      : require('./charsets.js').openCharset(name, this.#fatal);
  }

  /** @param {unknown} value */
  static #checked(value) {
    if (typeof value === 'object' && value !== null && #decode in value) return value;
    throw invalidThis('TextDecoder');
  }

  /**
   * @param {ArrayBufferView | ArrayBufferLike} [input]
   * @param {{stream?: boolean} | null} [options]
   */
  decode(input = NO_BYTES, options = null) {
    TextDecoder.#checked(this);
    checkOptions(options);
    if (!ArrayBuffer.isView(input) && !isAnyArrayBuffer(input)) {
      throw invalidArgType('input', ['SharedArrayBuffer', 'ArrayBuffer', 'ArrayBufferView'], input);
    }
    const last = !options?.stream;
    const text = this.#decode(bytesOf(input), last);
    const atStart = this.#atStart;
    this.#atStart = last || (atStart && !text);
    if (text === undefined) {
      throw codedError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA',
        `The encoded data was not valid for encoding ${this.#encoding}`);
    }
    const marked = atStart && text.charCodeAt(0) === BYTE_ORDER_MARK;
    return marked && !this.#ignoreBOM && this.#encoding.startsWith('utf') ? text.slice(1) : text;
  }

  get encoding() {
    return TextDecoder.#checked(this).#encoding;
  }

  get fatal() {
    return TextDecoder.#checked(this).#fatal;
  }

  get ignoreBOM() {
    return TextDecoder.#checked(this).#ignoreBOM;
  }
}

class TextEncoder {
  #encoding = 'utf-8';

  get encoding() {
    return this.#encoding;
  }

  encode(input = '') {
    if (!(#encoding in this)) throw invalidThis('TextEncoder');
    const text = `${input}`;
    if (text.length <= INLINE_SIZE) return encodeShort(text);
    const bytes = new Uint8Array(utf8.byteLength(text));
    utf8.write(bytes, text, 0, bytes.length);
    return bytes;
  }

  /**
   * @param {string} src
   * @param {Uint8Array} dest
   */
  encodeInto(src, dest) {
    if (!(#encoding in this)) throw invalidThis('TextEncoder');
    validateString(src, 'src');
    if (!isBytes(dest)) throw invalidArgType('dest', 'Uint8Array', dest);
    const written = native.encodeInto(src, dest, unitsRead);
    return { read: unitsRead[0], written };
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return { encoding: this.encoding };
  }
}

exposeInterface(TextDecoder);
exposeInterface(TextEncoder);
printAs(TextDecoder, ({ encoding, fatal, ignoreBOM }) => ({ encoding, fatal, ignoreBOM }));

module.exports = { TextDecoder, TextEncoder };
