'use strict';

// Shields the library from a program that patches JavaScript's built-ins: a spy on a method, or a
// property on Object.prototype. builtins.js loads this before any other script.

const { create, defineProperties, defineProperty, getOwnPropertyDescriptors, setPrototypeOf } =
  Object;
const {
  defineProperty: tryToDefine, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys,
} = Reflect;
const root = Object.prototype;

/** Whether a plain object, used as a property descriptor, would inherit a field. */
function descriptorsAreSpoilt() {
  return 'get' in root || 'set' in root || 'value' in root || 'writable' in root ||
    'enumerable' in root || 'configurable' in root;
}

/** @param {any} descriptor */
function ownFields(descriptor) {
  return descriptorsAreSpoilt() ? { __proto__: null, ...descriptor } : descriptor;
}

/** @param {any} descriptors */
function ownFieldsOfEach(descriptors) {
  if (descriptors === undefined || !descriptorsAreSpoilt()) return descriptors;
  const copies = { __proto__: null, ...descriptors };
  const keys = ownKeys(copies);
  for (let i = 0; i < keys.length; i++) copies[keys[i]] = ownFields(copies[keys[i]]);
  return copies;
}

/**
 * @param {object} target
 * @param {object} original
 * @param {Record<string, (...args: any[]) => unknown>} changes
 */
function copyOf(target, original, changes) {
  return Object.assign(defineProperties(target, getOwnPropertyDescriptors(original)), changes);
}

/**
 * What the library's scripts, and the bundled packages, see in place of these globals.
 * @type {Record<string, object | null>}
 */
const standIns = {
  __proto__: null,
  Object: copyOf(function(/** @type {unknown} */ value) { return Object(value); }, Object, {
    create: (prototype, all) => create(prototype, ownFieldsOfEach(all)),
    defineProperties: (target, all) => defineProperties(target, ownFieldsOfEach(all)),
    defineProperty: (target, key, one) => defineProperty(target, key, ownFields(one)),
  }),
  Reflect: copyOf({}, Reflect, {
    defineProperty: (target, key, one) => tryToDefine(target, key, ownFields(one)),
  }),
};

/** @type {{ owner: any, key: PropertyKey, method: Function }[]} */
const methods = [
  Array, Array.prototype, Function.prototype, JSON, Map.prototype, Number, Number.prototype, root,
  RegExp.prototype, Set.prototype, String.prototype, getPrototypeOf([].values()),
].flatMap((owner) => ownKeys(/** @type {object} */ (owner))
  .map((key) => ({ owner, key, method: getOwnPropertyDescriptor(Object(owner), key)?.value }))
  .filter(({ key, method }) => key !== 'constructor' && typeof method === 'function'));

/**
 * Spelled out, so that V8 sees each owner and key as a constant. A loop is far slower.
 * @type {() => boolean}
 */
const allAreOriginal = Function('methods', `
  const [${methods.map((_, i) => `{ owner: o${i}, key: k${i}, method: m${i} }`)}] = methods;
  return () => ${methods.map((_, i) => `o${i}[k${i}] === m${i}`).join(' && ')};`)(methods);

/** @typedef {{ owner: object, key: PropertyKey, descriptor: any, next?: Patch }} Patch */

/** @type {Patch | undefined} */
let patches;
let lifted = false;

/** @type {(owner: object, key: PropertyKey, change: PropertyDescriptor) => void} */
function lift(owner, key, change) {
  const descriptor = getOwnPropertyDescriptor(owner, key);
  patches =
    { owner, key, descriptor: descriptor && setPrototypeOf(descriptor, null), next: patches };
  tryToDefine(owner, key, setPrototypeOf(change, null));
}

/**
 * Runs code with the original methods in place, and with nothing for `for...in` to find on
 * Object.prototype.
 * @template T
 * @param {() => T} code
 * @returns {T}
 */
function withoutPatches(code) {
  if (lifted) return code();
  lifted = true;
  try {
    for (let i = allAreOriginal() ? methods.length : 0; i < methods.length; i++) {
      const { owner, key, method } = methods[i];
      if (owner[key] !== method) lift(owner, key, { value: method, configurable: true });
    }
    for (const key in root) lift(root, key, { enumerable: false });
    return code();
  } finally {
    restorePatches();
  }
}

function restorePatches() {
  lifted = false;
  for (; patches !== undefined; patches = patches.next) {
    if (patches.descriptor === undefined) deleteProperty(patches.owner, patches.key);
    else tryToDefine(patches.owner, patches.key, patches.descriptor);
  }
}

module.exports = { restorePatches, standIns, withoutPatches };
