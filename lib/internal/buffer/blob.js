'use strict';

const { isAnyArrayBuffer } = require('../../node/util/types.js');
const { codedError, invalidArgValue, invalidThis, missingArgs } = require('../errors.js');
const { kClone } = require('../web/clone-keys.js');
const { conversionError, exposeInterface, printAs, toSequence } = require('../web/interfaces.js');
const { utf8 } = require('./encodings.js');
const { MAX_LENGTH, bytesOf } = require('./memory.js');

/** @typedef {{type?: string, endings?: string, lastModified?: number} | null} BlobOptions */

/** @param {unknown} type */
function normalizeType(type) {
  const text = `${type}`;
  return /[^ -~]/.test(text) ? '' : text.toLowerCase();
}

/**
 * @param {number} index  counted from the end if negative
 * @param {number} size
 */
function clampIndex(index, size) {
  const number = +index || 0;
  // Web IDL rounds a half to the even side.
  const whole = Math.abs(number % 1) === 0.5 ? 2 * Math.round(number / 2) : Math.round(number);
  return whole < 0 ? Math.max(size + whole, 0) : Math.min(whole, size);
}

/** @type {(value: unknown) => value is Blob} */
let isBlob;

class Blob {
  /** @type {Uint8Array[]} Never changed, and so shared between Blobs. */
  #parts = [];
  #size = 0;
  #type;

  static {
    isBlob = (value) => typeof value === 'object' && value !== null && #parts in value;
  }

  /**
   * @param {Iterable<unknown>} [sources]
   * @param {BlobOptions} [options]
   */
  constructor(sources = [], options = null) {
    const items = toSequence(sources, 'Value');
    if (options !== null && Object(options) !== options) {
      throw conversionError('The "options" argument must be a dictionary.');
    }
    const { endings = 'transparent', type = '' } = options ?? {};
    const lineEndings = `${endings}`;
    if (lineEndings !== 'transparent' && lineEndings !== 'native') {
      throw invalidArgValue('options.endings', lineEndings);
    }
    for (const item of items) {
      if (isBlob(item)) {
        for (const part of item.#parts) this.#append(part);
      } else if (ArrayBuffer.isView(item) || isAnyArrayBuffer(item)) {
        this.#append(new Uint8Array(bytesOf(/** @type {ArrayBuffer} */ (item))));
      } else {
        const text = lineEndings === 'native' ? `${item}`.replaceAll('\r\n', '\n') : `${item}`;
        const bytes = new Uint8Array(utf8.byteLength(text));
        utf8.write(bytes, text, 0, bytes.length);
        this.#append(bytes);
      }
    }
    this.#type = normalizeType(type);
  }

  /** @param {Uint8Array} part */
  #append(part) {
    if (part.length > 0) this.#parts.push(part);
    this.#size += part.length;
    if (this.#size > MAX_LENGTH) {
      throw codedError(RangeError, 'ERR_BUFFER_TOO_LARGE',
        `Cannot create a Buffer larger than ${MAX_LENGTH} bytes`);
    }
  }

  #joined() {
    const bytes = new Uint8Array(this.#size);
    let filled = 0;
    for (const part of this.#parts) {
      bytes.set(part, filled);
      filled += part.length;
    }
    return bytes;
  }

  /** Takes a microtask for each part and one more, as reading does on Node. */
  async #read() {
    for (let i = 0; i <= this.#parts.length; i++) await undefined;
    return this.#joined().buffer;
  }

  get size() {
    return checked(this).#size;
  }

  get type() {
    return checked(this).#type;
  }

  slice(start = 0, end = Infinity, contentType = '') {
    const size = checked(this).#size;
    let first = clampIndex(start, size);
    let last = clampIndex(end, size);
    const blob = new Blob([], { type: contentType });
    for (const part of this.#parts) {
      blob.#append(part.subarray(Math.max(first, 0), Math.max(last, 0)));
      first -= part.length;
      last -= part.length;
    }
    return blob;
  }

  arrayBuffer() {
    return isBlob(this) ? this.#read() : Promise.reject(invalidThis('Blob'));
  }

  async text() {
    const { TextDecoder } = require('../text/codecs.js');
    return new TextDecoder().decode(await checked(this).#read());
  }

  async bytes() {
    return new Uint8Array(await checked(this).#read());
  }

  stream() {
    const parts = checked(this).#parts;
    const { ReadableStream } = require('../web/streams.js');
    let next = 0;
    return new ReadableStream({
      type: 'bytes',
      pull(/** @type {any} */ controller) {
        if (next < parts.length) controller.enqueue(parts[next++].slice());
        if (next < parts.length) return;
        controller.close();
        controller.byobRequest?.respond(0);
      },
    });
  }

  textStream() {
    const { TextDecoderStream } = require('../web/text-streams.js');
    return checked(this).stream().pipeThrough(new TextDecoderStream());
  }

  [kClone]() {
    return new Blob([this], { type: this.#type });
  }
}

/** @param {unknown} value */
function checked(value) {
  if (!isBlob(value)) throw invalidThis('Blob');
  return value;
}

class File extends Blob {
  #name;
  #lastModified;

  /**
   * @param {Iterable<unknown>} fileBits
   * @param {string} fileName
   * @param {BlobOptions} [options]
   */
  constructor(fileBits, fileName, options = null) {
    if (arguments.length < 2) throw missingArgs('fileBits', 'fileName');
    super(fileBits, options);
    const lastModified = options?.lastModified;
    this.#lastModified = lastModified === undefined ? Date.now() : +lastModified || 0;
    this.#name = `${fileName}`.toWellFormed();
  }

  /** @param {unknown} value */
  static #checked(value) {
    if (isBlob(value) && #name in value) return value;
    throw invalidThis('File');
  }

  get name() {
    return File.#checked(this).#name;
  }

  get lastModified() {
    return File.#checked(this).#lastModified;
  }

  [kClone]() {
    return new File([this], this.#name, { type: this.type, lastModified: this.#lastModified });
  }
}

exposeInterface(Blob);
exposeInterface(File);
printAs(Blob, ({ size, type }) => ({ size, type }));
printAs(File, ({ size, type, name, lastModified }) => ({ size, type, name, lastModified }));

module.exports = { Blob, File, isBlob };
