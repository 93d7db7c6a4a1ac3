'use strict';

// The HTTPParser of `_http_common`. gyre's own connections do not use it, but nock 14 and
// msw 2 read the messages that they intercept with it.

const { Buffer } = require('../../core/buffer/index.js');
const { validateBuffer } = require('../../base/validate.js');
const { METHODS } = require('../http/constants.js');
const { Flag, Reader } = require('../http/reader.js');

/** Callbacks are stored on a parser at these indexes. */
const SLOTS = {
  kOnMessageBegin: 0, kOnHeaders: 1, kOnHeadersComplete: 2, kOnBody: 3, kOnMessageComplete: 4,
  kOnExecute: 5, kOnTimeout: 6,
};
/** What the callback for a head may answer. */
const [SKIP_BODY, UPGRADE] = [1, 2];

class HTTPParser {
  static REQUEST = 1;
  static RESPONSE = 2;

  /** @type {Reader | null} */
  #reader = null;
  #isRequest = false;
  #upgrading = false;
  /** How many bytes of the latest input belong to the protocol that follows an upgrade. */
  #unparsed = 0;
  /** @type {Error | undefined} */
  #error;

  /**
   * @param {number} type
   * @param {object} [_resource]
   * @param {number} [maxHeaderSize]
   * @param {number} [leniency]
   */
  initialize(type, _resource, maxHeaderSize, leniency) {
    this.close();
    this.#isRequest = type === HTTPParser.REQUEST;
    this.#error = undefined;
    this.#reader = Reader.acquire({
      onHead: (head) => this.#onHead(head),
      onBody: (data) => this.#call(SLOTS.kOnBody, data),
      onEnd: (trailers) => this.#onEnd(trailers),
      onParseError: (error) => { this.#error = error; },
    }, this.#isRequest, { maxHeaderSize, insecureHTTPParser: Boolean(leniency) });
  }

  /**
   * @param {ArrayBufferView} input
   * @returns {number | Error} How many bytes were parsed.
   */
  execute(input) {
    validateBuffer(input);
    this.#unparsed = 0;
    this.#reader?.feed(Buffer.from(input.buffer, input.byteOffset, input.byteLength));
    return this.#error ?? input.byteLength - this.#unparsed;
  }

  finish() {
    return this.#reader?.finish();
  }

  close() {
    this.#unparsed = this.#reader?.release().length ?? 0;
    this.#reader = null;
  }

  free() {
    this.close();
  }

  /** Takes a parser off its server's list. These are never on one, but packages call it. */
  remove() {}

  /**
   * @param {number} slot
   * @param {unknown[]} args
   */
  #call(slot, ...args) {
    return /** @type {any} */ (this)[slot]?.(...args);
  }

  /** @param {import('../http/reader.js').Head} head */
  #onHead({ flags, version, method, text, status, fields }) {
    const wantsUpgrade = (flags & Flag.UPGRADE) !== 0 && (this.#isRequest || status === 101);
    const upgrade = wantsUpgrade || method === 'CONNECT';
    const startLine = this.#isRequest ?
      [METHODS.indexOf(method), text, undefined, undefined] : [undefined, undefined, status, text];
    this.#call(SLOTS.kOnMessageBegin);
    const answer = this.#call(SLOTS.kOnHeadersComplete, Math.floor(version / 10), version % 10,
      fields, ...startLine, upgrade, (flags & Flag.KEEP_ALIVE) !== 0);
    this.#upgrading = upgrade || answer === UPGRADE;
    if (answer === SKIP_BODY || answer === UPGRADE) this.#reader?.skipBody();
  }

  /** @param {string[] | null} trailers */
  #onEnd(trailers) {
    if (trailers) this.#call(SLOTS.kOnHeaders, trailers, '');
    if (this.#upgrading) this.close();
    this.#call(SLOTS.kOnMessageComplete);
  }
}

module.exports = { HTTPParser: Object.assign(HTTPParser, SLOTS) };
