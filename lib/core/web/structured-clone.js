'use strict';

// V8 copies the data. Objects of gyre's own classes copy or move themselves: see clone-keys.js.

const { missingArgs } = require('../../base/errors.js');
const {
  isMarkedAsUntransferable, kClone, kTransfer, kTransferObstacle,
} = require('./clone-keys.js');
const { conversionError, toSequence } = require('./interfaces.js');

const { isDetachable, pack, unpack } = binding('clone');
const { className, isArrayBuffer, isSharedArrayBuffer } = binding('values');

const HOST_KEYS = [kClone, kTransfer];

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

/** @param {any} attachment */
function copyAttachment(attachment) {
  const isWasmModule = attachment[Symbol.toStringTag] === 'WebAssembly.Module';
  if (isWasmModule || isSharedArrayBuffer(attachment)) return attachment;
  if (attachment === process.env) return { ...attachment };
  if (typeof attachment[kClone] === 'function') return attachment[kClone]();
  return refuse(attachment[kClone] === undefined && kTransfer in attachment
    ? 'Object that needs transfer was found in message but not listed in transferList'
    : 'Cannot clone object of unsupported type.');
}

/** @param {unknown} value */
function isOwnCopy(value) {
  return Object(value) !== value && typeof value !== 'symbol';
}

/**
 * Nothing is detached unless all of `value` can be cloned.
 * @param {unknown} value
 * @param {any[]} transferList
 * @returns {{ data: any, moved: object[] }} The copy, and what replaces each transferred object
 *   that is not a buffer.
 */
function cloneWithTransfer(value, transferList) {
  if (transferList.length === 0 && isOwnCopy(value)) return { data: value, moved: [] };
  checkTransferList(transferList);
  const buffers = transferList.filter((item) => isArrayBuffer(item));
  const movers = transferList.filter((item) => !isArrayBuffer(item));
  const [bytes, attachments] = pack(value, buffers, HOST_KEYS, refuse);
  const copies = attachments.map((item) => (movers.includes(item) ? null : copyAttachment(item)));
  // A getter may have detached something meanwhile.
  checkTransferList(transferList);
  const moved = movers.map((item) => item[kTransfer]());
  const data = unpack(
    bytes,
    buffers.map((buffer) => buffer.transfer()),
    copies.map((copy, index) => copy ?? moved[movers.indexOf(attachments[index])]));
  return { data, moved };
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
  return cloneWithTransfer(value, transferListOf(options)).data;
}

module.exports = { cloneWithTransfer, refuse, structuredClone };
