'use strict';

// Turns the bytes of one connection into heads, pieces of body and ends of messages.

const { Buffer } = require('../../core/buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgValue } = require('../../base/errors.js');
const { option } = require('../../base/options.js');
const { validateBoolean, validateInteger, validateOneOf } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');

const native = binding('httpParser');

/**
 * @typedef {{ maxHeaderSize?: number, insecureHTTPParser?: boolean,
 *   httpValidation?: HttpValidation }} ParserOptions
 * @typedef {object} Head
 * @property {number} flags
 * @property {number} version 11 for HTTP/1.1.
 * @property {string} method
 * @property {string} text The target of a request, or the reason of a response.
 * @property {number} status
 * @property {string[]} fields Names and values in turn.
 *
 * @typedef {object} Consumer
 * @property {(head: Head) => void} onHead
 * @property {(data: Buffer) => void} onBody
 * @property {(trailers: string[] | null) => void} onEnd
 * @property {(error: Error) => void} onParseError
 */

// These follow src/modules/http/parser.h.
const VALIDATIONS = ['strict', 'relaxed', 'insecure'];
const Flag = Object.freeze({
  HEAD: 1, END: 2, FAULT: 4, IN_HEAD: 8, KEEP_ALIVE: 16, UPGRADE: 32, UNTIL_EOF: 64, HAS_HOST: 128,
  HAS_EXPECT: 256, HAS_BODY_FIELDS: 512,
});
const [CONSUMED, FLAGS, VERSION, SUBJECT, BODY_SIZE] = [0, 1, 2, 3, 4];

/** Shared by all readers, so it must be read before any consumer is called. */
const step = new Int32Array(new ArrayBuffer(20));

const NO_BYTES = Buffer.alloc(0);
const METHODS = native.methods();

/** @type {Reader[]} */
const spares = [];
let maxSpares = 1000;

const defaultMaxHeaderSize = () => Number(option('--max-http-header-size') ?? 16 * 1024);

/**
 * Checks the options that concern parsing, and copies them to a server or a request.
 * @param {ParserOptions} options
 * @param {HttpEmitter} target
 */
function storeParserOptions({ maxHeaderSize, insecureHTTPParser, httpValidation }, target) {
  if (maxHeaderSize !== undefined) validateInteger(maxHeaderSize, 'maxHeaderSize', 0);
  if (insecureHTTPParser !== undefined) {
    validateBoolean(insecureHTTPParser, 'options.insecureHTTPParser');
  }
  if (httpValidation !== undefined) {
    validateOneOf(httpValidation, 'options.httpValidation', VALIDATIONS);
    if (insecureHTTPParser !== undefined) {
      throw invalidArgValue('options.httpValidation', httpValidation,
        'cannot be used together with options.insecureHTTPParser');
    }
  }
  target.maxHeaderSize = maxHeaderSize;
  target.insecureHTTPParser = insecureHTTPParser;
  target.httpValidation = httpValidation;
}

/**
 * @param {ParserOptions | HttpEmitter} options
 * @returns {HttpValidation}
 */
function validationOf({ httpValidation, insecureHTTPParser }) {
  if (httpValidation) return httpValidation;
  if (insecureHTTPParser !== undefined) return insecureHTTPParser ? 'insecure' : 'strict';
  if (!option('--insecure-http-parser')) return 'strict';
  warnOnce('Using insecure HTTP parsing');
  return 'insecure';
}

/**
 * @param {string} text Items that each end in a line feed.
 * @param {number} start
 */
function splitItems(text, start) {
  const items = [];
  for (let at = start; at < text.length;) {
    const end = text.indexOf('\n', at);
    items.push(text.slice(at, end));
    at = end + 1;
  }
  return items;
}

class Reader {
  /** A server's latest request, until it closes. Packages look for it at `socket.parser`. */
  incoming = /** @type {HttpIncoming | null} */ (null);

  #parser = native.create();
  /** @type {Consumer | null} */
  #consumer = null;
  #isRequest = false;
  /** @type {'idle' | 'head' | 'body' | 'ending' | 'failing' | 'failed'} */
  #state = 'idle';
  #endsAtEof = false;
  #trailers = '';
  /** What has failed the connection. @type {[code: string, reason: string] | null} */
  #fault = null;
  #busy = false;
  /** The bytes not yet parsed start at `#offset` in `#input`; `#packet` is what came last. */
  #input = NO_BYTES;
  #offset = 0;
  #packet = NO_BYTES;

  /**
   * @param {Consumer} consumer
   * @param {boolean} isRequest
   * @param {ParserOptions | HttpEmitter} settings Such as a server or a request.
   * @param {boolean} [isBodiless] Whether responses have no body, whatever their fields say.
   */
  static acquire(consumer, isRequest, settings, isBodiless = false) {
    // It may have been set directly. A value that the parser refused would be retried for ever.
    const limit = settings.maxHeaderSize || defaultMaxHeaderSize();
    validateInteger(limit, 'maxHeaderSize', 0);
    const reader = spares.pop() ?? new Reader();
    reader.#consumer = consumer;
    reader.#isRequest = isRequest;
    reader.#state = 'idle';
    reader.#fault = null;
    const validation = VALIDATIONS.indexOf(validationOf(settings));
    native.reset(reader.#parser, isRequest, Math.max(validation, 0), Math.min(limit, 2 ** 31),
      isBodiless);
    return reader;
  }

  /** @param {number} count */
  static keepSpares(count) {
    maxSpares = count;
  }

  /**
   * Stops for good, also from within a consumer's callback.
   * @returns {Buffer} The bytes that were not parsed.
   */
  release() {
    const rest = this.#offset < this.#input.length ? this.#input.subarray(this.#offset) : NO_BYTES;
    if (this.#consumer !== null && !this.#busy && spares.length < maxSpares) spares.push(this);
    this.#consumer = this.incoming = null;
    this.#input = this.#packet = NO_BYTES;
    this.#offset = 0;
    return rest;
  }

  get inHead() {
    return this.#state === 'head';
  }

  get inBody() {
    return this.#state === 'body' || this.#state === 'ending';
  }

  /** @param {Buffer} chunk */
  feed(chunk) {
    if (this.#consumer === null) return;
    const waiting = this.#offset < this.#input.length;
    this.#input = waiting ? Buffer.concat([this.#input.subarray(this.#offset), chunk]) : chunk;
    this.#offset = 0;
    this.#packet = chunk;
    // A consumer's callback may cause more input, which the loop below will then find.
    if (this.#busy) return;
    this.#busy = true;
    try {
      while (this.#advance());
    } catch (error) {
      // A listener has thrown. Should the program survive that, the rest is still owed to it.
      nextTick(() => this.feed(NO_BYTES));
      throw error;
    } finally {
      this.#busy = false;
      this.#packet = NO_BYTES;
      if (this.#offset >= this.#input.length) this.#input = NO_BYTES;
    }
  }

  /**
   * Takes the end of the input.
   * @returns {Error | undefined} An error if it came in the middle of a message.
   */
  finish() {
    if (this.#state === 'body' && this.#endsAtEof) this.#end();
    if (!this.inHead && !this.inBody) return undefined;
    const error = new Error('Parse Error');
    return Object.assign(error,
      { bytesParsed: 0, code: 'HPE_INVALID_EOF_STATE', reason: 'Invalid EOF state' });
  }

  /** @returns {boolean} Whether to go on. */
  #advance() {
    if (this.#consumer === null) return false;
    if (this.#state === 'ending') return this.#end();
    if (this.#state === 'failing') return this.fail(...native.fault(this.#parser));
    if (this.#offset >= this.#input.length) return false;
    if (this.#fault !== null) return this.fail(...this.#fault);
    const items = native.read(this.#parser, this.#input, this.#offset, step);
    const flags = step[FLAGS];
    const end = this.#offset += step[CONSUMED];
    // The state changes before a consumer is called, since that may throw.
    if (flags & Flag.FAULT) this.#state = 'failing';
    else if (flags & Flag.END) this.#state = 'ending';
    else if (flags & Flag.HEAD) this.#state = 'body';
    else if (flags & Flag.IN_HEAD) this.#state = 'head';
    if (flags & Flag.HEAD) {
      this.#deliverHead(items, flags);
      return true;
    }
    this.#trailers = items;
    const size = step[BODY_SIZE];
    if (size > 0) this.#consumer.onBody(this.#input.subarray(end - size, end));
    return true;
  }

  /**
   * @param {string} items
   * @param {number} flags
   */
  #deliverHead(items, flags) {
    const end = items.indexOf('\n');
    this.#trailers = '';
    this.#endsAtEof = (flags & Flag.UNTIL_EOF) !== 0;
    this.#consumer?.onHead({
      flags,
      version: step[VERSION],
      method: this.#isRequest ? METHODS[step[SUBJECT]] : '',
      text: items.slice(0, end),
      status: this.#isRequest ? 0 : step[SUBJECT],
      fields: splitItems(items, end + 1),
    });
  }

  #end() {
    const trailers = this.#trailers;
    this.#state = 'idle';
    this.#consumer?.onEnd(trailers === '' ? null : splitItems(trailers, 0));
    return true;
  }

  /** Ends the message at its head, from within `onHead`. */
  skipBody() {
    if (this.#state !== 'body') return;
    native.skipBody(this.#parser);
    this.#state = 'ending';
  }

  /**
   * Reports a fault, now and for all input from here on.
   * @param {string} code Without its `HPE_`.
   * @param {string} reason
   * @returns {false}
   */
  fail(code, reason) {
    const rawPacket = this.#packet;
    const bytesParsed = Math.max(0, this.#offset - (this.#input.length - rawPacket.length));
    this.#fault = [code, reason];
    this.#state = 'failed';
    this.#offset = this.#input.length;
    this.#consumer?.onParseError(Object.assign(new Error(`Parse Error: ${reason}`),
      { bytesParsed, code: `HPE_${code}`, reason, rawPacket }));
    return false;
  }
}

module.exports = { Flag, Reader, defaultMaxHeaderSize, storeParserOptions, validationOf };
