'use strict';

// createMac: any of OpenSSL's message authentication codes.

const { codedError, invalidArgValue } = require('../../base/errors.js');
const { validateObject, validateString, validateUint32 } = require('../../base/validate.js');
const { newBuffer } = require('../../core/buffer/memory.js');
const { binaryBytes, dataBytes, encoded, getDigest, listNames } = require('./inputs.js');
const { checked, operationFailed } = require('./jobs.js');
const { inheritStreamLazily } = require('./lazy-stream.js');
const { secretBytes } = require('./material.js');

const native = binding('digests');

/** @typedef {any} Stream  readable-stream has no types */

const kHasher = Symbol('hasher');

/** @type {[names: RegExp, required: string[], optional: string[]][]} */
const OPTIONS_BY_MAC = [
  [/^hmac$/, ['digest'], []],
  [/^cmac$/, ['cipher'], []],
  [/^gmac$/, ['cipher', 'iv'], []],
  [/^kmac/, [], ['customization', 'outputLength']],
  [/^blake2/, [], ['customization', 'salt', 'outputLength']],
  [/^siphash$/, [], ['outputLength']],
];

/** @type {[option: string, param: string, read: (value: any, name: string) => any][]} */
const OPTIONS = [
  ['digest', 'digest', (value, name) => validateString(value, name) ?? getDigest(value).name],
  ['cipher', 'cipher', (value, name) =>
    validateString(value, name) ?? require('./cipher-engine.js').getCipher(value).name],
  ['iv', 'iv', binaryBytes],
  ['customization', 'custom', binaryBytes],
  ['salt', 'salt', binaryBytes],
  ['outputLength', 'size', (value, name) => validateUint32(value, name) ?? value],
];

function getMacs() {
  return listNames(native.macNames());
}

/**
 * @param {string} mac
 * @param {Record<string, unknown>} options
 */
function macParams(mac, options) {
  const [, required = [], optional = []] = OPTIONS_BY_MAC.find(([names]) => names.test(mac)) ?? [];
  return OPTIONS.flatMap(([option, param, read]) => {
    const name = `options.${option}`;
    const value = options[option];
    if (value === undefined) {
      if (!required.includes(option)) return [];
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE',
        `The property '${name}' is required for ${mac.toUpperCase()}`);
    }
    if (required.includes(option) || optional.includes(option)) return [param, read(value, name)];
    throw invalidArgValue(name, value, `is not supported by MAC ${mac}`);
  });
}

/** @param {Stream} mac */
function hasherOf(mac) {
  if (mac[kHasher]) return mac[kHasher];
  throw codedError(Error, 'ERR_CRYPTO_MAC_FINALIZED', 'MAC already finalized');
}

function Mac() {}

Object.assign(Mac.prototype, /** @type {ThisType<Stream>} */ ({
  /** @type {(chunk: unknown, encoding: string, done: () => void) => void} */
  _transform(chunk, encoding, done) {
    this.update(chunk, encoding);
    done();
  },

  /** @param {() => void} done */
  _flush(done) {
    this.push(this.final());
    done();
  },

  /** @type {(data: unknown, encoding?: string) => Stream} */
  update(data, encoding) {
    if (native.update(hasherOf(this), dataBytes(data, 'data', encoding))) return this;
    throw operationFailed('MAC update failed');
  },

  /** @param {string} [encoding] */
  final(encoding) {
    const hasher = hasherOf(this);
    const output = newBuffer(native.macSize(hasher));
    this[kHasher] = undefined;
    if (!native.finish(hasher, output)) throw operationFailed('MAC finalization failed');
    return encoded(output, encoding);
  },
}));
inheritStreamLazily('Transform', [Mac], ['_options', kHasher]);

/** @type {Set<string> | undefined} */
let known;

/**
 * @param {string} algorithm
 * @param {unknown} key
 * @param {Record<string, any>} [options]
 */
function createMac(algorithm, key, options) {
  validateString(algorithm, 'algorithm');
  if (options !== undefined) validateObject(options, 'options');
  const name = algorithm.toLowerCase();
  if (!(known ??= new Set(getMacs())).has(name)) {
    throw codedError(TypeError, 'ERR_CRYPTO_INVALID_MAC', `Invalid MAC: ${algorithm}`);
  }
  const hasher = checked(
    native.startMac(name, secretBytes(key, 'key'), macParams(name, options ?? {})),
  );
  return Object.assign(Object.create(Mac.prototype), { _options: options, [kHasher]: hasher });
}

module.exports = { createMac, getMacs };
