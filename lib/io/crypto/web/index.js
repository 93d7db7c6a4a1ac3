'use strict';

// The interfaces of the Web Crypto API. Much code wants only random values, so SubtleCrypto's
// operations load when one is called.

const {
  codedError,
  illegalConstructor,
  invalidThis,
  missingArgs,
} = require('../../../base/errors.js');
const { warnExperimental } = require('../../../base/warn-once.js');
const { exposeInterface, printAs } = require('../../../core/web/interfaces.js');
const random = require('../random.js');

/** The types of each method's arguments, by their converters' names. `?` marks one as optional. */
const SIGNATURES = {
  encrypt: 'identifier cryptoKey bufferSource',
  decrypt: 'identifier cryptoKey bufferSource',
  sign: 'identifier cryptoKey bufferSource',
  verify: 'identifier cryptoKey bufferSource bufferSource',
  digest: 'identifier bufferSource',
  generateKey: 'identifier boolean keyUsages',
  deriveKey: 'identifier cryptoKey identifier boolean keyUsages',
  deriveBits: 'identifier cryptoKey length?',
  importKey: 'keyFormat keyData identifier boolean keyUsages',
  exportKey: 'keyFormat cryptoKey',
  wrapKey: 'keyFormat cryptoKey cryptoKey identifier',
  unwrapKey: 'keyFormat bufferSource cryptoKey identifier identifier boolean keyUsages',
  getPublicKey: 'cryptoKey keyUsages',
  encapsulateBits: 'identifier cryptoKey',
  encapsulateKey: 'identifier cryptoKey identifier boolean keyUsages',
  decapsulateBits: 'identifier cryptoKey bufferSource',
  decapsulateKey: 'identifier cryptoKey bufferSource identifier boolean keyUsages',
};
const ORDINALS = ['1st', '2nd', '3rd', '4th', '5th', '6th', '7th'];

/**
 * @param {string} name
 * @param {string} signature
 */
function argumentReader(name, signature) {
  const prefix = `Failed to execute '${name}' on 'SubtleCrypto'`;
  const types = signature.replace('?', '').split(' ');
  const required = types.length - (signature.endsWith('?') ? 1 : 0);
  const places = types.map((_, index) => ({ prefix, subject: `${ORDINALS[index]} argument` }));
  /** @param {unknown[]} args */
  const read = (args) => {
    if (args.length < required) {
      throw codedError(TypeError, 'ERR_MISSING_ARGS',
        `${prefix}: ${required} arguments required, but only ${args.length} present.`);
    }
    const idl = /** @type {Record<string, any>} */ (require('./idl.js'));
    /** @type {unknown[]} */
    const values = [];
    for (const [index, type] of types.entries()) {
      const keyDataType = values[0] === 'jwk' ? 'jsonWebKey' : 'bufferSource';
      values[index] = idl[type === 'keyData' ? keyDataType : type](args[index], places[index]);
    }
    return values;
  };
  return { read, required };
}

class SubtleCrypto {
  constructor() {
    throw illegalConstructor();
  }

  /** @type {(operation: string, algorithm: unknown, ...rest: unknown[]) => boolean} */
  static supports(operation, algorithm, ...rest) {
    if (this !== SubtleCrypto) throw invalidThis('SubtleCrypto constructor');
    warnExperimental('The supports Web Crypto API method');
    const { read } = argumentReader('supports', 'string identifier lengthOrIdentifier?');
    const [name, identifier, extra] = read(
      [operation, algorithm, ...rest].slice(0, arguments.length),
    );
    return require('./operations.js').supports(`${name}`, identifier, extra);
  }
}

for (const [name, signature] of Object.entries(SIGNATURES)) {
  const { read, required } = argumentReader(name, signature);
  const isExperimental = /capsulate|getPublicKey/.test(name);
  const { [name]: method } = {
    /** @param {unknown[]} args */
    [name](...args) {
      try {
        if (this !== /** @type {unknown} */ (subtle)) throw invalidThis('SubtleCrypto');
        if (isExperimental) warnExperimental(`The ${name} Web Crypto API method`);
        return Promise.resolve(require('./operations.js').operations[name](...read(args)));
      } catch (error) {
        return Promise.reject(error);
      }
    },
  };
  Reflect.set(
    SubtleCrypto.prototype,
    name,
    Object.defineProperty(method, 'length', { value: required }),
  );
}

/** @param {unknown} receiver */
function checkReceiver(receiver) {
  if (receiver !== webcrypto) throw invalidThis('Crypto');
}

class Crypto {
  constructor() {
    throw illegalConstructor();
  }

  get subtle() {
    checkReceiver(this);
    return subtle;
  }

  /** @param {unknown} array */
  getRandomValues(array) {
    checkReceiver(this);
    if (arguments.length === 0) throw missingArgs('array');
    return random.getRandomValues(array);
  }

  randomUUID() {
    checkReceiver(this);
    return random.randomUUID();
  }
}

for (const Class of [Crypto, SubtleCrypto]) {
  exposeInterface(Class);
  printAs(Class, () => ({}));
}

/** @type {SubtleCrypto} */
const subtle = Object.create(SubtleCrypto.prototype);
/** @type {Crypto} */
const webcrypto = Object.create(Crypto.prototype);

module.exports = { Crypto, SubtleCrypto, subtle, webcrypto };
