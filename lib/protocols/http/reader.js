'use strict';

// Turns the bytes of one connection into heads, pieces of body and ends of messages.

const { Buffer } = require('../../core/buffer/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgValue } = require('../../base/errors.js');
const { option } = require('../../base/options.js');
const { validateBoolean, validateInteger, validateOneOf } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');
const { METHODS } = require('./constants.js');
const dialect = require('./dialect.js');

const native = binding('httpParser');

/**
 * @typedef {import('./dialect.js').Fault} Fault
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

// These follow src/modules/http_parser.cc.
const Flag = Object.freeze({
  HEAD: 1, END: 2, KEEP_ALIVE: 4, UPGRADE: 8, UNTIL_EOF: 16, HAS_HOST: 32, HAS_EXPECT: 64,
  HAS_LENGTH: 128, HAS_CODING: 256, CHUNKED: 512, IN_TRAILERS: 1024,
});
const [CONSUMED, FLAGS, PROBLEM, VERSION, STATUS, BODY_SIZE] = [0, 1, 2, 3, 4, 5];
const [SYNTAX, HEAD_TOO_LARGE] = [1, 2];

/** Shared by all readers, so it must be read before any consumer is called. */
const step = new Int32Array(new ArrayBuffer(24));

const [CR, LF] = [13, 10];
const NO_BYTES = Buffer.alloc(0);
const KNOWN_METHODS = new Map(METHODS.map((method) => [method, method]));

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
    validateOneOf(httpValidation, 'options.httpValidation', ['strict', 'relaxed', 'insecure']);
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
  /** Whether responses come without a body, whatever their headers say. */
  bodiless = false;
  /** A server's latest request, until it closes. Packages look for it at `socket.parser`. */
  incoming = /** @type {HttpIncoming | null} */ (null);

  #parser = native.create();
  /** @type {Consumer | null} */
  #consumer = null;
  #isRequest = false;
  #limit = 0;
  /** @type {HttpValidation} */
  #validation = 'strict';
  /** @type {'head' | 'body' | 'ending' | 'closed' | 'failed'} */
  #state = 'head';
  /** The flags of the latest head. */
  #flags = 0;
  #trailers = '';
  /** What has failed the connection. @type {Fault | null} */
  #fault = null;
  #afterData = false;
  /** Under the insecure rules: the bytes that the chunk has yet to bring, or -1 in trailers. */
  #chunkLeft = 0;
  #busy = false;
  /** The bytes not yet parsed start at `#offset` in `#input`; `#packet` is what came last. */
  #input = NO_BYTES;
  #offset = 0;
  #packet = NO_BYTES;

  /**
   * @param {Consumer} consumer
   * @param {boolean} isRequest
   * @param {ParserOptions | HttpEmitter} settings Such as a server or a request.
   */
  static acquire(consumer, isRequest, settings) {
    // It may have been set directly. A value that the parser refused would be retried for ever.
    const limit = settings.maxHeaderSize || defaultMaxHeaderSize();
    validateInteger(limit, 'maxHeaderSize', 0);
    const reader = spares.pop() ?? new Reader();
    reader.#consumer = consumer;
    reader.#isRequest = isRequest;
    reader.#limit = Math.min(limit, 2 ** 31);
    reader.#validation = validationOf(settings);
    reader.#state = 'head';
    reader.#fault = null;
    reader.bodiless = false;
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
    return this.#state === 'head' && this.#offset < this.#input.length;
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
    if (this.#state === 'body' && this.#flags & Flag.UNTIL_EOF) this.#end();
    if (!this.inHead && !this.inBody) return undefined;
    const error = new Error('Parse Error');
    return Object.assign(error,
      { bytesParsed: 0, code: 'HPE_INVALID_EOF_STATE', reason: 'Invalid EOF state' });
  }

  /** @returns {boolean} Whether to go on. */
  #advance() {
    if (this.#state === 'ending') return this.#end();
    if (this.#offset >= this.#input.length) return false;
    if (this.#state === 'body') return this.#readBody();
    const byte = this.#input[this.#offset];
    if (this.#fault !== null) return this.fail({ ...this.#fault, at: 0 });
    if (byte === CR || byte === LF) {
      this.#offset++;
      return true;
    }
    if (this.#state === 'head') return this.#readHead();
    return this.fail(dialect.fault('CLOSED_CONNECTION', 'Data after `Connection: close`', 1));
  }

  #readHead() {
    const text = native.readHead(this.#parser, this.#input, this.#offset, step, this.#isRequest,
      this.#limit, this.bodiless);
    if (step[FLAGS] & Flag.HEAD) return this.#deliverHead(text, step[CONSUMED], step[VERSION]);
    if (step[PROBLEM] === SYNTAX) return this.#readOddHead();
    if (step[PROBLEM] !== 0) return this.#overflow();
    const start = this.#text(this.#limit);
    if (dialect.BARE_LF.test(start)) return this.#readOddHead();
    const early = dialect.explainUnfinishedHead(start, this.#isRequest);
    return early ? this.fail(early) : false;
  }

  /** Gives a head that Beast has refused a second chance. */
  #readOddHead() {
    const text = this.#text(this.#limit * 2);
    const fault = dialect.explainHead(text, step[CONSUMED], this.#isRequest);
    const beyondRepair = this.#isRequest ? /METHOD|H2/ : /CONSTANT/;
    if (beyondRepair.test(fault.code)) return this.fail(fault);
    const repaired = dialect.repair(text, this.#validation);
    // Whether the rest is acceptable shows only once it has come.
    const source = repaired ?? dialect.repair(`${text.trimEnd()}\r\n\r\n`, this.#validation);
    if (!source) return this.fail(fault);
    const head = repaired ? source.head : source.head.slice(0, -4);
    const items = native.readHead(this.#parser, Buffer.from(head, 'latin1'), 0, step,
      this.#isRequest, this.#limit, this.bodiless);
    if (step[PROBLEM] === SYNTAX) {
      return this.fail(dialect.explainHead(head, step[CONSUMED], this.#isRequest));
    }
    if (step[PROBLEM] !== 0 || (!repaired && text.length >= this.#limit)) return this.#overflow();
    if (repaired) return this.#deliverHead(dialect.reveal(items), source.size, source.version);
    const mayMend = this.#validation === 'insecure' || !dialect.BARE_LF.test(text);
    return mayMend ? false : this.fail(fault);
  }

  /**
   * @param {string} items
   * @param {number} size
   * @param {number} version
   */
  #deliverHead(items, size, version) {
    const flags = this.#flags = step[FLAGS];
    let start = 0;
    let method = '';
    if (this.#isRequest) {
      start = items.indexOf('\n') + 1;
      method = KNOWN_METHODS.get(items.slice(0, start - 1)) ?? '';
    }
    const end = items.indexOf('\n', start);
    const text = items.slice(start, end);
    if (this.#isRequest && !(method && dialect.isValidTarget(method, text))) {
      return this.fail(dialect.explainHead(this.#text(size), 0, true));
    }
    this.#offset += size;
    this.#state = flags & Flag.END ? 'ending' : 'body';
    this.#trailers = '';
    this.#afterData = false;
    this.#chunkLeft = 0;
    const fields = splitItems(items, end + 1);
    this.#consumer?.onHead({ flags, version, method, text, status: step[STATUS], fields });
    if (this.#consumer === null || this.#fault !== null) return false;
    if (this.#isRequest && (flags & (Flag.HAS_CODING | Flag.CHUNKED)) === Flag.HAS_CODING) {
      return this.fail(
        dialect.fault('INVALID_TRANSFER_ENCODING', 'Request has invalid `Transfer-Encoding`'));
    }
    return true;
  }

  /** Beast has no looser rules for chunks, such as for the padded sizes that old servers send. */
  #readLooseChunks() {
    const input = this.#input;
    const start = this.#offset;
    if (this.#chunkLeft > 0) {
      const data = input.subarray(start, start + this.#chunkLeft);
      this.#offset += data.length;
      this.#chunkLeft -= data.length;
      this.#consumer?.onBody(data);
      return true;
    }
    const end = input.indexOf(LF, start);
    if ((end === -1 ? input.length : end) - start + this.#trailers.length > this.#limit) {
      return this.fail(dialect.fault('HEADER_OVERFLOW', 'Header overflow'));
    }
    if (end === -1) return false;
    const line = input.toString('latin1', start, end).trimEnd();
    if (this.#chunkLeft === -1 && line === '') {
      this.#state = 'ending';
    } else if (this.#chunkLeft === -1) {
      const field = /^([^:\s]+):[ \t]*(.*)$/s.exec(line);
      if (!field) return this.fail(dialect.fault('INVALID_HEADER_TOKEN', 'Invalid header token'));
      this.#trailers += `${field[1]}\n${field[2]}\n`;
    } else if (line !== '') {
      if (!/^0*[\da-f]{1,13} *(;|$)/i.test(line)) {
        return this.fail(dialect.fault('INVALID_CHUNK_SIZE', 'Invalid character in chunk size'));
      }
      this.#chunkLeft = parseInt(line, 16) || -1;
    }
    this.#offset = end + 1;
    return true;
  }

  #readBody() {
    if (this.#flags & Flag.CHUNKED && this.#validation === 'insecure') {
      return this.#readLooseChunks();
    }
    const trailers = native.readBody(this.#parser, this.#input, this.#offset, step);
    const { [CONSUMED]: consumed, [FLAGS]: flags, [PROBLEM]: problem, [BODY_SIZE]: size } = step;
    const end = this.#offset += consumed;
    if (consumed > 0) this.#afterData = size > 0;
    if (problem > SYNTAX) return this.#overflow();
    if (problem === SYNTAX || (size === 0 && !(flags & Flag.END))) {
      const fault = dialect.explainChunk(this.#text(this.#limit), this.#afterData,
        (flags & Flag.IN_TRAILERS) !== 0, problem === SYNTAX);
      return fault ? this.fail(fault) : false;
    }
    if (flags & Flag.END) this.#state = 'ending';
    this.#trailers = trailers;
    if (size > 0) this.#consumer?.onBody(this.#input.subarray(end - size, end));
    return true;
  }

  #end() {
    const trailers = this.#trailers;
    const reusable = this.#flags & Flag.KEEP_ALIVE || this.#validation === 'insecure';
    this.#state = reusable ? 'head' : 'closed';
    this.#consumer?.onEnd(trailers === '' ? null : splitItems(trailers, 0));
    return true;
  }

  /** Ends the message at its head, from within `onHead`. */
  skipBody() {
    this.#state = 'ending';
  }

  /** Expects another message although the last one did not promise it. */
  expectMore() {
    this.#state = 'head';
  }

  #overflow() {
    const at = this.#input.length - this.#offset;
    return this.fail(step[PROBLEM] === HEAD_TOO_LARGE || this.#state === 'head' ?
      dialect.fault('HEADER_OVERFLOW', 'Header overflow', at) :
      dialect.fault('CHUNK_EXTENSIONS_OVERFLOW', 'Chunk extensions overflow', at));
  }

  /** @param {number} size */
  #text(size) {
    return this.#input.toString('latin1', this.#offset, this.#offset + size);
  }

  /**
   * Reports a fault, now and for all input from here on.
   * @param {Fault} fault
   * @returns {false}
   */
  fail(fault) {
    const { code, reason, at } = this.#fault = fault;
    const rawPacket = this.#packet;
    const bytesParsed = Math.max(0, this.#offset + at - (this.#input.length - rawPacket.length));
    this.#state = 'failed';
    this.#offset = this.#input.length;
    const error = new Error(`Parse Error: ${reason}`);
    this.#consumer?.onParseError(Object.assign(error, { bytesParsed, code, reason, rawPacket }));
    return false;
  }
}

module.exports = { Flag, Reader, defaultMaxHeaderSize, storeParserOptions, validationOf };
