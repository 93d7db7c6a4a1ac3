'use strict';

// A structured clone in two halves, between which a message may change threads. V8 serializes the
// data. Objects of gyre's own classes give recipes for themselves: see clone-keys.js.

const { loadScript } = require('../../base/builtins.js');
const { missingArgs } = require('../../base/errors.js');
const {
  Recipe, isMarkedAsUntransferable, kClone, kTransfer, kTransferObstacle,
} = require('./clone-keys.js');
const { conversionError, toSequence } = require('./interfaces.js');
const { NOT_PLAIN, clonePlain } = require('./plain-clone.js');

const { isDetachable, pack, unpack, unpackText } = binding('clone');
const { className, isArrayBuffer, isSharedArrayBuffer } = binding('values');
const { isArray } = Array;

/**
 * What the serialized bytes refer to by index: shared memory, a WebAssembly module, or a recipe.
 * @typedef {object | [script: string, reviver: string, data: any, parcel?: Parcel]} Part
 */
/**
 * A primitive stands for itself, unless isWireText(). `moved` has the index of each part that was
 * transferred.
 * @typedef {Primitive
 *   | [bytes: ArrayBuffer, buffers: ArrayBuffer[], parts: Part[], moved: number[]]} Packed
 */

/** @type {never[]} */
const NOTHING = [];

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  const { DOMException } = require('./dom-exception.js');
  throw new DOMException(message, 'DataCloneError');
}

/** @param {any[]} transferList */
function checkTransferList(transferList) {
  const seen = new Set();
  for (const item of transferList) {
    const isBuffer = isArrayBuffer(item);
    if (isMarkedAsUntransferable(item) || (isBuffer && !isDetachable(item))) {
      refuse('Cannot transfer object of unsupported type.');
    }
    if (!isBuffer && typeof item?.[kTransfer] !== 'function') {
      refuse('Found invalid value in transferList.');
    }
    const obstacle = item[kTransferObstacle]?.();
    if (obstacle !== undefined) refuse(obstacle);
    if (seen.has(item)) refuse(`Transfer list contains duplicate ${className(item)}`);
    seen.add(item);
  }
}

/**
 * @param {object} recipe
 * @returns {Part}
 */
function packRecipe(recipe) {
  if (!(recipe instanceof Recipe)) {
    const ticket = require('./shared-state.js').ticketFor(recipe);
    directCopies.add(recipe);
    return packRecipe(new Recipe(module, reviveDirectCopy, ticket));
  }
  const { script, reviver, data, transfer, parcel } = recipe;
  return [script, reviver, packValue(data, transfer), parcel];
}

/** Copies that a class made itself, in place of a recipe. They cannot change threads. */
const directCopies = new Set();

/** @param {string} ticket */
function reviveDirectCopy(ticket) {
  const copy = require('./shared-state.js').stateFor(ticket);
  directCopies.delete(copy);
  return copy ?? refuse('Cannot clone object of unsupported type.');
}

/** @param {object} variables */
function reviveEnvironment(variables) {
  return variables;
}

/**
 * @param {any} attachment
 * @returns {Part}
 */
function packAttachment(attachment) {
  const isWasmModule = attachment[Symbol.toStringTag] === 'WebAssembly.Module';
  if (isWasmModule || isSharedArrayBuffer(attachment)) return attachment;
  if (attachment === process.env) {
    return packRecipe(new Recipe(module, reviveEnvironment, { ...attachment }));
  }
  if (typeof attachment[kClone] === 'function') return packRecipe(attachment[kClone]());
  return refuse(attachment[kClone] === undefined && kTransfer in attachment
    ? 'Object that needs transfer was found in message but not listed in transferList'
    : 'Cannot clone object of unsupported type.');
}

/**
 * Whether it starts as V8's serialized bytes do. A program's text that does is serialized too.
 * @param {unknown} value
 */
function isWireText(value) {
  return typeof value === 'string' && value !== '' && value[0] === '\xff';
}

/**
 * @param {unknown} value
 * @returns {value is Primitive}
 */
function travelsAsItIs(value) {
  if (typeof value === 'string') return !isWireText(value);
  return Object(value) !== value && typeof value !== 'symbol' && typeof value !== 'bigint';
}

/**
 * Nothing is detached unless all of `value` can be cloned.
 * @param {unknown} value
 * @param {any[]} [transferList]
 * @returns {Packed}
 */
function packValue(value, transferList = NOTHING) {
  if (transferList.length === 0) {
    if (travelsAsItIs(value)) return value;
    const wire = pack(value, undefined, kClone, kTransfer, refuse);
    if (typeof wire === 'string') return wire;
    const { 0: bytes, 1: attachments } = wire;
    const parts = attachments.length === 0 ? NOTHING : attachments.map(packAttachment);
    return [bytes, NOTHING, parts, NOTHING];
  }
  checkTransferList(transferList);
  const buffers = transferList.filter((item) => isArrayBuffer(item));
  const movers = new Set(transferList.filter((item) => !isArrayBuffer(item)));
  const [bytes, attachments] = /** @type {CloneWire} */ (
    pack(value, buffers, kClone, kTransfer, refuse));
  const parts = attachments.map((item) => (movers.has(item) ? NOTHING : packAttachment(item)));
  // A getter may have detached something meanwhile.
  checkTransferList(transferList);
  const positions = new Map(attachments.map((item, index) => [item, index]));
  const moved = [...movers].map((mover) => {
    const index = positions.get(mover) ?? parts.length;
    parts[index] = packRecipe(mover[kTransfer]());
    return index;
  });
  return [bytes, buffers.map((buffer) => buffer.transfer()), parts, moved];
}

/** @param {Part} part */
function revive(part) {
  if (!isArray(part)) return part;
  const [script, reviver, data, parcel] = part;
  return loadScript(script)[reviver](unpackValue(data), parcel);
}

/**
 * @param {Packed} packed
 * @param {object[]} [arrivals] Receives what replaces each transferred object but a buffer.
 * @returns {any}
 */
function unpackValue(packed, arrivals = undefined) {
  if (isWireText(packed)) return unpackText(/** @type {string} */ (packed));
  if (!isArray(packed)) return packed;
  const { 0: bytes, 1: buffers, 2: parts, 3: moved } = packed;
  if (parts.length === 0) return unpack(bytes, buffers, parts);
  const objects = parts.map(revive);
  for (const index of moved) arrivals?.push(objects[index]);
  return unpack(bytes, buffers, objects);
}

/** @param {any} options */
function transferListOf(options) {
  if (options === undefined || options === null) return [];
  const failure = "Failed to execute 'structuredClone':";
  if (Object(options) !== options) {
    throw conversionError(`${failure} Options cannot be converted to a dictionary`);
  }
  const { transfer = [] } = options;
  const list = toSequence(transfer, `${failure} transfer in Options`);
  const index = list.findIndex((item) => Object(item) !== item);
  if (index === -1) return list;
  throw conversionError(`${failure} transfer in Options[${index}] is not an object.`);
}

/**
 * @param {unknown} value
 * @param {{ transfer?: Iterable<object> } | null} [options]
 */
function structuredClone(value, options = undefined) {
  if (arguments.length === 0) {
    throw missingArgs('value');
  }
  const transferList = transferListOf(options);
  const copy = transferList.length === 0 ? clonePlain(value) : NOT_PLAIN;
  return copy === NOT_PLAIN ? unpackValue(packValue(value, transferList)) : copy;
}

module.exports = {
  isWireText, packValue, refuse, reviveDirectCopy, reviveEnvironment, structuredClone, unpackValue,
};
