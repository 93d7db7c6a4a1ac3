'use strict';

// One use of a symmetric cipher: the order of its steps, and the rules of the modes that
// authenticate.

const { codedError, invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { validateInt32, validateObject, validateUint32 } = require('../../base/validate.js');
const { listNames } = require('./inputs.js');
const { checked } = require('./jobs.js');

const native = binding('ciphers');

/**
 * @typedef {object} Cipher
 * @property {object} algorithm
 * @property {string} name
 * @property {number} nid 0 if it has none.
 * @property {string} mode
 * @property {number} keyLength
 * @property {number} ivLength
 * @property {number} blockSize
 * @property {boolean} authenticates
 */

const FULL_TAG = 16;
const GCM_TAG_LENGTHS = [4, 8, 12, 13, 14, 15, 16];
/** CCM's nonce and its count of the message's bytes share this many bytes. */
const CCM_BLOCK_ROOM = 15;
/** They take the whole message at once, and know at once whether it is genuine. */
const ONE_PIECE_MODES = ['ccm', 'siv', 'gcm-siv'];
const NOTHING = new Uint8Array(0);

/** @type {Map<string, Cipher>} */
const ciphers = new Map();

/** @param {string} wanted */
function findCipher(wanted) {
  const key = wanted.toLowerCase();
  const found = ciphers.has(key) ? undefined : native.findCipher(key);
  if (found) {
    const [algorithm, name, nid, mode, keyLength, ivLength, blockSize, authenticates] = found;
    ciphers.set(key, {
      algorithm, name: name.toLowerCase(), nid, mode, keyLength, ivLength, blockSize, authenticates,
    });
  }
  const cipher = ciphers.get(key);
  return cipher && isUsable(cipher.name) ? cipher : undefined;
}

/**
 * The ciphers that also compute a MAC work only inside TLS, and the null cipher hides nothing.
 * @param {string} name
 */
function isUsable(name) {
  return name !== 'null' && !name.includes('-hmac-');
}

/** @param {string} name */
function getCipher(name) {
  const cipher = findCipher(name);
  if (cipher !== undefined) return cipher;
  throw binding('digests').whyUnavailable(name, true) ??
    codedError(Error, 'ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
}

/** @param {string} message */
const invalidTag = (message) => codedError(TypeError, 'ERR_CRYPTO_INVALID_AUTH_TAG', message);
/** @param {number} length */
const invalidTagLength = (length) => invalidTag(`Invalid authentication tag length: ${length}`);

/** @param {string} [operation] */
function invalidState(operation) {
  return codedError(Error, 'ERR_CRYPTO_INVALID_STATE',
    `Invalid state${operation ? ` for operation ${operation}` : ''}`);
}

/**
 * @param {Cipher} cipher
 * @param {number | undefined} wanted
 * @returns {number} 0 for a cipher with no tag.
 */
function tagLengthOf({ authenticates, mode, name }, wanted) {
  if (!authenticates) return 0;
  if (wanted === undefined) {
    if (mode !== 'ccm' && mode !== 'ocb') return FULL_TAG;
    throw invalidTag(`authTagLength required for ${name.replace(/^id-aes/, 'aes-')}`);
  }
  const isAllowed = mode === 'gcm'
    ? GCM_TAG_LENGTHS.includes(wanted)
    : wanted > 0 && (mode.endsWith('siv') ? wanted === FULL_TAG : wanted <= FULL_TAG);
  if (!isAllowed) throw invalidTagLength(wanted);
  return wanted;
}

class CipherEngine {
  #handle;
  #cipher;
  #encrypts;
  #tagLength;
  #longestMessage = Infinity;
  #isOpen = true;
  #hasData = false;
  #isForged = false;
  /** @type {Uint8Array | undefined} The one made, or the one expected. */
  #tag;

  /**
   * @param {Cipher} cipher
   * @param {boolean} encrypts
   * @param {Uint8Array} key
   * @param {Uint8Array} iv
   * @param {number} [tagLength]
   * @param {CryptoParams} [params]
   */
  constructor(cipher, encrypts, key, iv, tagLength = undefined, params = []) {
    this.#cipher = cipher;
    this.#encrypts = encrypts;
    this.#tagLength = tagLengthOf(cipher, tagLength);
    const needsTagFirst = cipher.mode === 'ccm' || cipher.mode === 'ocb';
    const canResizeIv = needsTagFirst || cipher.mode === 'gcm';
    const started = iv.length === cipher.ivLength || canResizeIv
      ? checked(native.start(cipher.algorithm, encrypts, key, iv,
        needsTagFirst ? this.#tagLength : 0, params))
      : 'iv';
    if (started === 'iv') {
      throw codedError(TypeError, 'ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector');
    }
    if (started === 'key') {
      throw codedError(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
    }
    if (started === 'tag') throw invalidTagLength(this.#tagLength);
    this.#handle = started;
    if (cipher.mode === 'ccm') this.#longestMessage = 2 ** (8 * (CCM_BLOCK_ROOM - iv.length)) - 1;
  }

  /** @param {number} length */
  #checkLength(length) {
    if (length > this.#longestMessage) {
      throw codedError(RangeError, 'ERR_CRYPTO_INVALID_MESSAGELEN', 'Invalid message length');
    }
  }

  /** @param {boolean} pads */
  setPadding(pads) {
    if (!native.configure(this.#handle, ['padding', pads ? 1 : 0])) {
      throw invalidState('setAutoPadding');
    }
  }

  /**
   * @param {Uint8Array} data
   * @param {number} [messageLength]
   */
  authenticate(data, messageLength = undefined) {
    if (!this.#isOpen || !this.#cipher.authenticates) throw invalidState('setAAD');
    if (this.#cipher.mode === 'ccm') {
      if (messageLength === undefined) {
        throw codedError(TypeError, 'ERR_MISSING_ARGS',
          'options.plaintextLength required for CCM mode with AAD');
      }
      this.#checkLength(messageLength);
      if (!native.declareLength(this.#handle, messageLength)) throw invalidState('setAAD');
    }
    if (!native.authenticate(this.#handle, data)) throw invalidState('setAAD');
  }

  /** @param {Uint8Array} tag */
  expectTag(tag) {
    if (!this.#isOpen || !this.#cipher.authenticates || this.#tag) throw invalidState('setAuthTag');
    if (tag.length !== this.#tagLength) throw invalidTagLength(tag.length);
    if (!native.configure(this.#handle, ['tag', tag])) throw invalidState('setAuthTag');
    this.#tag = tag;
  }

  get tag() {
    if (this.#tag === undefined) throw invalidState('getAuthTag');
    return this.#tag;
  }

  /**
   * @param {ArrayBufferView} data
   * @returns {ArrayBuffer}
   */
  update(data) {
    const unsupported = 'Trying to add data in unsupported state';
    const isOnePiece = ONE_PIECE_MODES.includes(this.#cipher.mode);
    if (isOnePiece && this.#hasData) throw new Error(unsupported);
    this.#checkLength(data.byteLength);
    this.#hasData = true;
    const output = native.update(this.#handle, data);
    if (!(output instanceof Error)) return output;
    if (!this.#isOpen || !isOnePiece || this.#encrypts) {
      throw Object.assign(new Error(unsupported), output.message !== '' && { cause: output });
    }
    // As in the other modes, it is final() that says so.
    this.#isForged = true;
    return new ArrayBuffer(0);
  }

  /** @returns {ArrayBuffer} */
  finish() {
    if (!this.#isOpen) throw invalidState();
    const { authenticates, mode } = this.#cipher;
    if (ONE_PIECE_MODES.includes(mode) && !this.#hasData) this.update(NOTHING);
    this.#isOpen = false;
    const tagLength = this.#encrypts ? this.#tagLength : 0;
    const output = native.finish(this.#handle, tagLength);
    if (!authenticates) return checked(output, 'Unsupported state');
    if (output instanceof Error || this.#isForged || !(this.#encrypts || this.#tag)) {
      throw new Error('Unsupported state or unable to authenticate data');
    }
    if (tagLength === 0) return output;
    this.#tag = new Uint8Array(output, output.byteLength - tagLength);
    return output.slice(0, -tagLength);
  }

  /**
   * Does all the rest on the pool. A tag that is made follows the ciphertext.
   * @param {Uint8Array} data
   * @returns {import('./jobs.js').Job<ArrayBuffer>}
   */
  finishJob(data) {
    const tagLength = this.#encrypts ? this.#tagLength : 0;
    return {
      start: (done) =>
        native.finishLater(this.#handle, data, tagLength, /** @type {CryptoDone} */ (done)),
      finish: (outcome) => checked(outcome, 'Cipher job failed'),
    };
  }
}

function getCiphers() {
  return listNames(native.cipherNames()).filter(isUsable);
}

/**
 * @param {unknown} nameOrNid
 * @param {{keyLength?: number, ivLength?: number}} [options] Lengths to try.
 */
function getCipherInfo(nameOrNid, options = {}) {
  if (typeof nameOrNid === 'number') {
    validateInt32(nameOrNid, 'nameOrNid');
  } else if (typeof nameOrNid !== 'string') {
    throw invalidArgType('nameOrNid', ['string', 'number'], nameOrNid);
  }
  validateObject(options, 'options');
  const { keyLength: triedKey, ivLength: triedIv } = options;
  if (triedKey !== undefined) validateUint32(triedKey, 'options.keyLength');
  if (triedIv !== undefined) validateUint32(triedIv, 'options.ivLength');
  const cipher = findCipher(
    typeof nameOrNid === 'string' ? nameOrNid : (native.nameOfNid(nameOrNid) ?? ''),
  );
  if (cipher === undefined) return undefined;
  const { mode, name, nid, blockSize } = cipher;
  const keyLength = triedKey ?? cipher.keyLength;
  const ivLength = triedIv ?? cipher.ivLength;
  if (!takesLengths(cipher, keyLength, ivLength)) return undefined;
  return Object.assign(Object.create(null), {
    mode, name, nid: nid || undefined, keyLength,
    blockSize: mode === 'stream' ? undefined : blockSize, ivLength: ivLength || undefined,
  });
}

/** @type {(cipher: Cipher, keyLength: number, ivLength: number) => boolean} */
function takesLengths(cipher, keyLength, ivLength) {
  const LONGEST = 1024;
  if (keyLength === cipher.keyLength && ivLength === cipher.ivLength) return true;
  if (keyLength > LONGEST || ivLength > LONGEST) return false;
  // XTS refuses a key whose halves are equal.
  const key = new Uint8Array(keyLength).fill(1, keyLength >> 1);
  try {
    return Boolean(new CipherEngine(cipher, true, key, new Uint8Array(ivLength), FULL_TAG));
  } catch {
    return false;
  }
}

/**
 * @param {any} options
 * @param {string} name
 * @returns {number | undefined}
 */
function lengthOption(options, name) {
  const length = options?.[name] ?? undefined;
  if (length === undefined || length === length >>> 0) return length;
  throw invalidArgValue(`options.${name}`, length);
}

module.exports = { CipherEngine, getCipher, getCipherInfo, getCiphers, lengthOption };
