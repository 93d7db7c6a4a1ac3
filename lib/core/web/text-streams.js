'use strict';

const { TextDecoder, TextEncoder } = require('../text/codecs.js');
const { exposeInterface, printAs } = require('./interfaces.js');
const { TransformStream } = require('./streams.js');

/** @typedef {{ enqueue(chunk: unknown): void }} Controller */

const TRAILING_LEAD_SURROGATE = /[\ud800-\udbff]$/;

/**
 * A transform that passes on what is not empty.
 * @param {(chunk: any) => { length: number }} convert
 * @param {() => { length: number }} finish
 */
function converting(convert, finish) {
  /**
   * @param {{ length: number }} output
   * @param {Controller} controller
   */
  function pass(output, controller) {
    if (output.length > 0) controller.enqueue(output);
  }
  return new TransformStream({
    transform: (/** @type {unknown} */ chunk, /** @type {Controller} */ controller) =>
      pass(convert(chunk), controller),
    flush: (/** @type {Controller} */ controller) => pass(finish(), controller),
  });
}

class TextEncoderStream {
  #encoder = new TextEncoder();
  /** The first half of a character whose second may start the next chunk. */
  #held = '';
  #transform = converting((chunk) => {
    const text = `${this.#held}${chunk}`;
    this.#held = TRAILING_LEAD_SURROGATE.exec(text.slice(-1))?.[0] ?? '';
    return this.#encoder.encode(text.slice(0, text.length - this.#held.length));
  }, () => this.#encoder.encode(this.#held));

  get encoding() { return this.#encoder.encoding; }
  get readable() { return this.#transform.readable; }
  get writable() { return this.#transform.writable; }
}

class TextDecoderStream {
  #decoder;
  #transform;

  /**
   * @param {string} [encoding]
   * @param {{ fatal?: boolean, ignoreBOM?: boolean }} [options]
   */
  constructor(encoding = 'utf-8', options = {}) {
    const decoder = this.#decoder = new TextDecoder(encoding, options);
    this.#transform = converting(
      (chunk) => decoder.decode(chunk ?? null, { stream: true }), () => decoder.decode());
  }

  get encoding() { return this.#decoder.encoding; }
  get fatal() { return this.#decoder.fatal; }
  get ignoreBOM() { return this.#decoder.ignoreBOM; }
  get readable() { return this.#transform.readable; }
  get writable() { return this.#transform.writable; }
}

exposeInterface(TextEncoderStream);
exposeInterface(TextDecoderStream);
printAs(TextEncoderStream, ({ encoding, readable, writable }) => (
  { encoding, readable, writable }));
printAs(TextDecoderStream, ({ encoding, fatal, ignoreBOM, readable, writable }) => (
  { encoding, fatal, ignoreBOM, readable, writable }));

module.exports = { TextEncoderStream, TextDecoderStream };
