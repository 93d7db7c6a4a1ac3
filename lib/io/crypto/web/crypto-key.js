'use strict';

const { illegalConstructor, invalidThis } = require('../../../base/errors.js');
const { Recipe, kClone } = require('../../../core/web/clone-keys.js');
const { exposeInterface, printAs } = require('../../../core/web/interfaces.js');
const { cryptoKeys, unpackMaterial } = require('../material.js');

/**
 * @typedef {object} Slots
 * @property {any} material
 * @property {Record<string, any>} algorithm
 * @property {boolean} extractable
 * @property {string[]} usages
 * @property {object} [shownAlgorithm] Scripts get copies, so that changing them does nothing.
 * @property {string[]} [shownUsages]
 */

/** @param {object} key */
function slotsOf(key) {
  const slots = cryptoKeys.get(key);
  if (slots === undefined) throw invalidThis('CryptoKey');
  return slots;
}

/** @param {Record<string, any>} algorithm */
function copyAlgorithm(algorithm) {
  const copy = { ...algorithm };
  if (Object.hasOwn(copy, 'hash')) copy.hash = { ...copy.hash };
  if (Object.hasOwn(copy, 'publicExponent'))
    copy.publicExponent = new Uint8Array(copy.publicExponent);
  return copy;
}

class CryptoKey {
  constructor() {
    throw illegalConstructor();
  }

  get type() {
    return slotsOf(this).material.type;
  }

  get extractable() {
    return slotsOf(this).extractable;
  }

  get algorithm() {
    const slots = slotsOf(this);
    slots.shownAlgorithm ??= copyAlgorithm(slots.algorithm);
    return slots.shownAlgorithm;
  }

  get usages() {
    const slots = slotsOf(this);
    slots.shownUsages ??= [...slots.usages];
    return slots.shownUsages;
  }

  [kClone]() {
    const { material, algorithm, extractable, usages } = slotsOf(this);
    return new Recipe(module, reviveCryptoKey, [material.pack(), algorithm, extractable, usages]);
  }
}
exposeInterface(CryptoKey);
printAs(CryptoKey, (key) => {
  const { material, algorithm, extractable, usages } = slotsOf(key);
  return { type: material.type, extractable, algorithm, usages };
});

/**
 * @param {import('../material.js').Material} material
 * @param {Record<string, any>} algorithm
 * @param {boolean} extractable
 * @param {string[]} usages
 * @returns {CryptoKey}
 */
function createKey(material, algorithm, extractable, usages) {
  const key = Object.create(CryptoKey.prototype);
  cryptoKeys.set(key, {
    material, algorithm, extractable, usages, shownAlgorithm: undefined, shownUsages: undefined,
  });
  return key;
}

/** @param {[import('../material.js').PackedMaterial, object, boolean, string[]]} data */
function reviveCryptoKey([packed, algorithm, extractable, usages]) {
  return createKey(unpackMaterial(packed), algorithm, extractable, usages);
}

module.exports = { CryptoKey, createKey, reviveCryptoKey };
