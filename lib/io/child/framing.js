'use strict';

// How messages are laid out on a channel. Both layouts are Node's, so either end may be Node.

const { Buffer } = require('../../core/buffer/index.js');

const NEWLINE = 0x0a;
const HEADER_SIZE = 4;
const VIEW_TAG = 0;

/** One JSON text to a line. */
class JsonFraming {
  /** The start of a line. @type {Buffer[]} */
  #partial = [];

  /** @param {unknown} message */
  encode(message) {
    return `${JSON.stringify(message)}\n`;
  }

  /** @param {Buffer} frame */
  decode(frame) {
    return JSON.parse(frame.toString());
  }

  /**
   * @param {Buffer} chunk
   * @returns {Buffer[]} The frames that it completes.
   */
  split(chunk) {
    const frames = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start)) >= 0; start = end + 1) {
      const tail = chunk.subarray(start, end);
      frames.push(this.#partial.length > 0 ? Buffer.concat([...this.#partial, tail]) : tail);
      this.#partial = [];
    }
    if (start < chunk.length) this.#partial.push(chunk.subarray(start));
    return frames;
  }
}

/** A big-endian length, then V8's serialization, with a tag before each typed array. */
class AdvancedFraming {
  #v8 = require('../v8/index.js');

  /** @type {Buffer[]} */
  #chunks = [];
  #size = 0;

  /** How many bytes it takes to get any further. */
  #needed = HEADER_SIZE;

  /** @param {unknown} message */
  encode(message) {
    const serializer = new this.#v8.DefaultSerializer();
    const writeView = serializer._writeHostObject.bind(serializer);
    serializer._writeHostObject = (/** @type {object} */ object) => {
      const isView = ArrayBuffer.isView(object);
      serializer.writeUint32(isView ? VIEW_TAG : VIEW_TAG + 1);
      if (isView) writeView(object);
      else serializer.writeValue({ ...object });
    };
    serializer.writeRawBytes(Buffer.alloc(HEADER_SIZE));
    serializer.writeHeader();
    serializer.writeValue(message);
    const frame = serializer.releaseBuffer();
    frame.writeUInt32BE(frame.length - HEADER_SIZE);
    return frame;
  }

  /** @param {Buffer} frame */
  decode(frame) {
    const deserializer = new this.#v8.DefaultDeserializer(frame);
    const readView = deserializer._readHostObject.bind(deserializer);
    deserializer._readHostObject = () =>
      deserializer.readUint32() === VIEW_TAG ? readView() : deserializer.readValue();
    deserializer.readHeader();
    return deserializer.readValue();
  }

  /**
   * @param {Buffer} chunk
   * @returns {Buffer[]} The frames that it completes.
   */
  split(chunk) {
    this.#chunks.push(chunk);
    this.#size += chunk.length;
    if (this.#size < this.#needed) return [];
    const frames = [];
    let rest = this.#chunks.length === 1 ? chunk : Buffer.concat(this.#chunks);
    for (;;) {
      this.#needed = HEADER_SIZE + (rest.length < HEADER_SIZE ? 0 : rest.readUInt32BE(0));
      if (rest.length < this.#needed) break;
      frames.push(rest.subarray(HEADER_SIZE, this.#needed));
      rest = rest.subarray(this.#needed);
    }
    this.#chunks = rest.length > 0 ? [rest] : [];
    this.#size = rest.length;
    return frames;
  }
}

/** @param {string | undefined} serialization */
function createFraming(serialization) {
  return serialization === 'advanced' ? new AdvancedFraming() : new JsonFraming();
}

module.exports = { createFraming };
