'use strict';

// Cipheriv and Decipheriv.

const { invalidArgValue, unknownEncoding } = require('../../base/errors.js');
const { validateOneOf, validateString } = require('../../base/validate.js');
const { findEncoding } = require('../../core/buffer/encodings.js');
const { newBuffer } = require('../../core/buffer/memory.js');
const { CipherEngine, getCipher, lengthOption } = require('./cipher-engine.js');
const { dataBytes, encoded, textOrBytes } = require('./inputs.js');
const { inheritStreamLazily } = require('./lazy-stream.js');
const { secretBytes } = require('./material.js');

/** @typedef {any} Stream  readable-stream has no types */
/** @typedef {Record<string, any> | undefined} Options  and a stream's own */

const kEngine = Symbol('engine');
const NO_IV = new Uint8Array(0);
/** Options that only some ciphers take: the choices, the ciphers, and OpenSSL's name for it. */
const VARIANTS = /** @type {const} */ ([
  ['ctsMode', ['CS1', 'CS2', 'CS3'], '-cts', 'cts_mode'],
  ['xtsStandard', ['GB', 'IEEE'], 'sm4-xts', 'xts_standard'],
]);

/**
 * @param {string} cipherName
 * @param {Options} options
 */
function variantParams(cipherName, options) {
  return VARIANTS.flatMap(([option, choices, suffix, param]) => {
    const choice = options?.[option];
    if (choice === undefined) return [];
    validateOneOf(choice, `options.${option}`, choices);
    if (cipherName.endsWith(suffix)) return [param, choice];
    throw invalidArgValue(`options.${option}`, choice, `is not supported by cipher ${cipherName}`);
  });
}

/**
 * @param {Stream} stream
 * @param {boolean} encrypts
 * @param {[cipher: string, key: unknown, iv: unknown, options: Options]} args
 */
function setUp(stream, encrypts, [name, key, iv, options]) {
  validateString(name, 'cipher');
  const encoding = options?.encoding ?? undefined;
  if (encoding !== undefined) validateString(encoding, 'options.encoding');
  const secret = secretBytes(key, 'key', encoding);
  const nonce = iv === null ? NO_IV : textOrBytes(iv, 'iv');
  const tagLength = lengthOption(options, 'authTagLength');
  const cipher = getCipher(name);
  const params = options ? variantParams(cipher.name, options) : [];
  stream._options = options;
  stream._decoder = null;
  stream[kEngine] = new CipherEngine(cipher, encrypts, secret, nonce, tagLength, params);
  return stream;
}

/**
 * @this {Stream}
 * @type {(cipher: string, key: unknown, iv: unknown, options?: Options) => Stream}
 */
function Cipheriv(cipher, key, iv, options) {
  const stream = this instanceof Cipheriv ? this : Object.create(Cipheriv.prototype);
  return setUp(stream, true, [cipher, key, iv, options]);
}

/**
 * @this {Stream}
 * @type {(cipher: string, key: unknown, iv: unknown, options?: Options) => Stream}
 */
function Decipheriv(cipher, key, iv, options) {
  const stream = this instanceof Decipheriv ? this : Object.create(Decipheriv.prototype);
  return setUp(stream, false, [cipher, key, iv, options]);
}

/**
 * Output that is text goes through one decoder, as a character may span two blocks.
 * @param {Stream} stream
 * @param {string | undefined} name
 */
function decoderFor(stream, name) {
  if (!name || name === 'buffer') return undefined;
  const encoding = findEncoding(name);
  if (encoding === undefined) throw unknownEncoding(name);
  stream._decoder ??= new (require('../../core/text/string-decoder.js').StringDecoder)(name);
  if (stream._decoder.encoding === encoding.name) return stream._decoder;
  throw invalidArgValue('outputEncoding', name,
    `cannot be changed from '${stream._decoder.encoding}'`);
}

const shared = /** @type {ThisType<Stream>} */ ({
  /** @type {(chunk: unknown, encoding: string, done: (error?: unknown) => void) => void} */
  _transform(chunk, encoding, done) {
    this.push(newBuffer(this[kEngine].update(dataBytes(chunk, 'data', encoding))));
    done();
  },

  /** @param {(error?: unknown) => void} done */
  _flush(done) {
    let last;
    try {
      last = this[kEngine].finish();
    } catch (error) {
      done(error);
      return;
    }
    this.push(newBuffer(last));
    done();
  },

  /** @type {(data: unknown, inputEncoding?: string, outputEncoding?: string) => unknown} */
  update(data, inputEncoding, outputEncoding) {
    const bytes = dataBytes(data, 'data', inputEncoding);
    const decoder = decoderFor(this, outputEncoding);
    const output = newBuffer(this[kEngine].update(bytes));
    return decoder ? decoder.write(output) : output;
  },

  /** @param {string} [outputEncoding] */
  final(outputEncoding) {
    const decoder = decoderFor(this, outputEncoding);
    const output = newBuffer(this[kEngine].finish());
    return decoder ? decoder.end(output) : output;
  },

  /** @param {unknown} autoPadding */
  setAutoPadding(autoPadding) {
    this[kEngine].setPadding(autoPadding === undefined || Boolean(autoPadding));
    return this;
  },

  /** @type {(buffer: unknown, options?: Options) => Stream} */
  setAAD(buffer, options) {
    const length = lengthOption(options, 'plaintextLength');
    this[kEngine].authenticate(textOrBytes(buffer, 'aadbuf', options?.encoding), length);
    return this;
  },
});

Object.assign(Cipheriv.prototype, shared, /** @type {ThisType<Stream>} */ ({
  getAuthTag() {
    return encoded(this[kEngine].tag);
  },
}));

Object.assign(Decipheriv.prototype, shared, /** @type {ThisType<Stream>} */ ({
  /** @type {(buffer: unknown, encoding?: string) => Stream} */
  setAuthTag(buffer, encoding) {
    this[kEngine].expectTag(textOrBytes(buffer, 'buffer', encoding));
    return this;
  },
}));

inheritStreamLazily('Transform', [Cipheriv, Decipheriv], ['_options', '_decoder', kEngine]);

module.exports = {
  Cipheriv,
  Decipheriv,
  /** @type {typeof Cipheriv} */
  createCipheriv: (cipher, key, iv, options) => Cipheriv(cipher, key, iv, options),
  /** @type {typeof Decipheriv} */
  createDecipheriv: (cipher, key, iv, options) => Decipheriv(cipher, key, iv, options),
};
