'use strict';

const { base64, base64url, utf16le, utf8 } = require('../buffer/encodings.js');
const { allocate } = require('../buffer/memory.js');

const LONGEST_CHARACTER = 4;

/** @param {number} byte */
const isContinuation = (byte) => (byte & 0xc0) === 0x80;
/** @param {number} highByte  of a UTF-16 code unit */
const startsPair = (highByte) => (highByte & 0xfc) === 0xd8;

/** Decodes chunks of bytes, holding back a character that is split between two of them. */
class ChunkDecoder {
  #encoding;
  /** The start of a split character. */
  held = allocate(LONGEST_CHARACTER);
  heldCount = 0;
  /** How long that character will be, or 0. */
  wanted = 0;

  /** @param {import('../buffer/encodings.js').Encoding} encoding */
  constructor(encoding) {
    this.#encoding = encoding;
  }

  /** @param {Uint8Array} bytes */
  write(bytes) {
    let start = 0;
    let head = '';
    if (this.wanted > 0) {
      start = this.#continueHeld(bytes);
      if (this.heldCount < this.wanted && start === bytes.length) return '';
      head = this.end();
    }
    const end = bytes.length - this.#measureTail(bytes, start);
    for (let i = end; i < bytes.length; i++) this.held[this.heldCount++] = bytes[i];
    return start < end ? head + this.#encoding.read(bytes, start, end) : head;
  }

  /** Gives up on what is held, and returns the best reading of it. */
  end() {
    const count = this.heldCount;
    this.heldCount = this.wanted = 0;
    return count === 0 ? '' : this.#encoding.read(this.held, 0, count);
  }

  /**
   * Moves the rest of the held character out of a chunk, and returns how many bytes that took.
   * @param {Uint8Array} bytes
   */
  #continueHeld(bytes) {
    let taken = 0;
    while (this.heldCount < this.wanted && taken < bytes.length) {
      if (this.#encoding === utf8 && !isContinuation(bytes[taken])) break;
      this.held[this.heldCount++] = bytes[taken++];
      if (this.#encoding === utf16le && this.heldCount === 2 && startsPair(this.held[1])) {
        this.wanted = 4;
      }
    }
    return taken;
  }

  /**
   * Counts the bytes of an unfinished last character, and notes how many it should have.
   * @param {Uint8Array} bytes
   * @param {number} start
   */
  #measureTail(bytes, start) {
    const available = bytes.length - start;
    let count = 0;
    let wanted = 0;
    if (this.#encoding === utf8) {
      const reach = Math.min(available, LONGEST_CHARACTER - 1);
      while (count < reach && isContinuation(bytes[bytes.length - 1 - count])) count++;
      // A lead byte starts with as many one bits as its character has bytes.
      if (count < reach) wanted = Math.clz32(~(bytes[bytes.length - ++count] << 24));
    } else if (this.#encoding === utf16le) {
      if (available % 2 === 1) count = 1;
      else if (available > 0 && startsPair(bytes[bytes.length - 1])) count = 2;
      wanted = count * 2;
    } else if (this.#encoding === base64 || this.#encoding === base64url) {
      count = available % 3;
      wanted = 3;
    }
    if (count === 0 || count >= wanted || wanted > LONGEST_CHARACTER) return 0;
    this.wanted = wanted;
    return count;
  }
}

module.exports = { ChunkDecoder };
