'use strict';

// Finds the algorithm that a script names, and reads the parameters of one operation.

const { warnExperimental } = require('../../../base/warn-once.js');
const { notSupported } = require('./errors.js');
const { dictionary, identifier, string } = require('./idl.js');

/** @typedef {import('./crypto-key.js').Slots} Slots */
/** @typedef {import('../material.js').Material} Material */
/** @typedef {Record<string, any> & {name: string, definition: Definition}} Params */
/** @typedef {import('./idl.js').Converter} Converter */

/**
 * An algorithm has the functions of its operations. Those that use a key get it checked already.
 * @typedef {object} Definition
 * @property {string} name
 * @property {boolean} [isExperimental]
 * @property {Record<string, Converter | null>} operations How each reads its parameters, if any.
 * @property {Record<string, string[]>} [usages] For each type of key.
 * @property {string[]} [formats] Of its keys. In older algorithms, 'raw' stands for the first.
 * @property {(params: Params) => Promise<Material>} [generate]
 * @property {(material: any, params: Params) => [Material, object]} [adopt] Throws if the material
 *   does not suit. Gives it as it is to be kept, and what `key.algorithm` has besides the name.
 * @property {(algorithm: any) => Record<string, string | undefined>} [jwk] The members it expects.
 * @property {(params: Params) => number | null} [keyLength]
 * @property {(params: Params, data: Uint8Array) => Promise<ArrayBuffer>} [digest]
 * @property {(params: Params, key: Slots, data: Uint8Array, encrypts: boolean) => any} [cipher]
 * @property {(params: Params, key: Slots, data: Uint8Array) => Promise<ArrayBuffer>} [sign]
 * @property {(params: Params, key: Slots, data: Uint8Array, signature: Uint8Array) => any} [verify]
 * @property {(params: Params, length: number | null, algorithm?: any) => void} [checkLength]
 * @property {(params: Params, key: Slots, length: any) => Promise<ArrayBuffer>} [derive]
 */

const PLACE = { prefix: 'Failed to normalize algorithm', subject: 'passed algorithm' };
const readName = dictionary('Algorithm', [['name', string, true]]);

/** @type {[names: RegExp, load: () => Definition[]][]} A program seldom needs them all. */
const GROUPS = [
  [/^(?:SHA|CSHAKE)/, () => require('./digests.js').definitions],
  [/^(?:AES|CHACHA)/, () => require('./ciphers.js')],
  [/^(?:HMAC|KMAC)/, () => require('./macs.js')],
  [/^(?:HKDF|PBKDF2|ARGON)/, () => require('./derivations.js')],
  [/^(?:RSA|EC|ED|X|ML)/, () => require('./key-pairs.js')],
];

/** @type {Map<string, Definition>} By their names in upper case. */
const definitions = new Map();

/** @param {string} name */
function findDefinition(name) {
  const upper = name.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
  if (!definitions.has(upper)) {
    for (const definition of GROUPS.find(([names]) => names.test(upper))?.[1]() ?? []) {
      definitions.set(definition.name.toUpperCase(), definition);
    }
  }
  return definitions.get(upper);
}

/**
 * @param {unknown} algorithm A name, or an object with one.
 * @param {string} operation
 * @returns {Params}
 */
function normalize(algorithm, operation) {
  const given = typeof algorithm === 'string' ? { name: algorithm } : algorithm;
  const definition = findDefinition(readName(given, PLACE).name);
  if (definition === undefined || !Object.hasOwn(definition.operations, operation)) {
    throw notSupported('Unrecognized algorithm name');
  }
  if (definition.isExperimental)
    warnExperimental(`The ${definition.name} Web Crypto API algorithm`);
  const params = definition.operations[operation]?.(given, PLACE) ?? Object.create(null);
  return Object.assign(params, { name: definition.name, definition });
}

/** @type {import('./idl.js').Member} */
const HASH = ['hash', (value, where) => {
  const { name } = normalize(identifier(value, where), 'digest');
  if (name.startsWith('SHA')) return { name };
  throw notSupported(`Only SHA hashes are supported in ${where.subject}`);
}, true];

/**
 * A dictionary with rules of its own.
 * @param {string} name
 * @param {import('./idl.js').Member[]} members
 * @param {(params: Record<string, any>) => void} check
 * @returns {Converter}
 */
function checkedDictionary(name, members, check) {
  const convert = dictionary(name, members);
  return (value, where) => {
    const params = convert(value, where);
    check(params);
    return params;
  };
}

/**
 * The leading bits of some bytes, with the rest of the last byte cleared.
 * @param {Uint8Array} bytes
 * @param {number} length
 */
function leadingBits(bytes, length) {
  const kept = new Uint8Array(bytes.subarray(0, Math.ceil(length / 8)));
  if (length % 8 !== 0) kept[kept.length - 1] &= 0xff00 >> (length % 8);
  return kept;
}

module.exports = { HASH, checkedDictionary, findDefinition, leadingBits, normalize };
