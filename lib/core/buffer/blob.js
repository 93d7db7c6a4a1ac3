'use strict';

const { isAnyArrayBuffer } = require('../../base/types.js');
const { invalidArgValue, invalidState, invalidThis, missingArgs } = require('../../base/errors.js');
const { Recipe, kClone } = require('../web/clone-keys.js');
const { conversionError, exposeInterface, printAs, toSequence } = require('../web/interfaces.js');
const { utf8 } = require('./encodings.js');
const { bytesOf } = require('./memory.js');

/** @typedef {{type?: string, endings?: string, lastModified?: number} | null} BlobOptions */
/** @typedef {(start: number, end: number) => Promise<Uint8Array>} ReadRange */

const LAZY_CHUNK_SIZE = 64 * 1024;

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

/** Bytes that are fetched only when they are read. */
class LazyPart {
  #read;
  #start;

  /**
   * @param {ReadRange} read
   * @param {number} start
   * @param {number} length
   */
  constructor(read, start, length) {
    this.#read = read;
    this.#start = start;
    this.length = length;
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  subarray(start, end) {
    const length = Math.max(Math.min(end, this.length) - start, 0);
    return new LazyPart(this.#read, this.#start + start, length);
  }

  load() {
    return this.#read(this.#start, this.#start + this.length);
  }
}

/** @type {(value: unknown) => value is Blob} */
let isBlob;
/** @type {(size: number, type: string, read: ReadRange) => Blob} */
let createLazyBlob;

class Blob {
  /** @type {(Uint8Array | LazyPart)[]} Never changed, and so shared between Blobs. */
  #parts = [];
  #size = 0;
  #type;

  static {
    isBlob = /** @returns {value is Blob} */ (value) =>
      typeof value === 'object' && value !== null && #parts in value;
    createLazyBlob = (size, type, read) => {
      const blob = new Blob([], { type });
      // Even an empty file may have changed by the time that it is read.
      blob.#parts.push(new LazyPart(read, 0, size));
      blob.#size = size;
      return blob;
    };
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

  /** @param {Uint8Array | LazyPart} part */
  #append(part) {
    if (part.length > 0) this.#parts.push(part);
    this.#size += part.length;
  }

  /** Takes a microtask for each part and one more, as reading does on Node. */
  async #read() {
    const bytes = new Uint8Array(this.#size);
    let filled = 0;
    for (const part of this.#parts) {
      bytes.set(await (part instanceof LazyPart ? part.load() : part), filled);
      filled += part.length;
    }
    return await bytes.buffer;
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
    const parts = [...checked(this).#parts];
    const { ReadableStream } = /** @type {any} */ (require('../web/streams.js'));
    let next = 0;
    return new ReadableStream({
      type: 'bytes',
      async pull(/** @type {any} */ controller) {
        const part = parts[next];
        if (part instanceof LazyPart) {
          parts[next] = part.subarray(LAZY_CHUNK_SIZE, Infinity);
          if (parts[next].length === 0) next++;
          const bytes = await part.subarray(0, LAZY_CHUNK_SIZE).load();
          if (bytes.length > 0) return controller.enqueue(new Uint8Array(bytes));
        } else if (part !== undefined) {
          next++;
          return controller.enqueue(part.slice());
        }
        controller.close();
        return controller.byobRequest?.respond(0);
      },
    });
  }

  textStream() {
    const { TextDecoderStream } = require('../web/text-streams.js');
    return checked(this).stream().pipeThrough(new TextDecoderStream());
  }

  [kClone]() {
    if (this.#parts.some((part) => part instanceof LazyPart)) {
      throw invalidState('File-backed Blobs are not cloneable', TypeError);
    }
    return new Recipe(module, reviveBlob, { parts: this.#parts.map(compact), type: this.#type });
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
    const { data } = super[kClone]();
    const details = { name: this.#name, lastModified: this.#lastModified };
    return new Recipe(module, reviveBlob, Object.assign(details, data));
  }
}

exposeInterface(Blob);
exposeInterface(File);
printAs(Blob, ({ size, type }) => ({ size, type }));
printAs(File, ({ size, type, name, lastModified }) => ({ size, type, name, lastModified }));

/** @param {any} part A slice would otherwise take all of its buffer along. */
function compact(part) {
  return part.length === part.buffer.byteLength ? part : new Uint8Array(part);
}

/** @param {{ parts: Uint8Array[], name?: string } & BlobOptions} data */
function reviveBlob({ parts, name, ...options }) {
  return name === undefined ? new Blob(parts, options) : new File(parts, name, options);
}

module.exports = { Blob, File, createLazyBlob, isBlob, reviveBlob };
