'use strict';

// The printed items of arrays, maps, sets, buffers and promises. `level` is that of the items.

const { Kind, outlineOf } = require('../../base/outline.js');
const { hasOwn, keysOf, mapEntries, mapSize, setSize, setValues } = require('./intrinsics.js');
const { layOut } = require('./layout.js');
const { counted, primitiveText } = require('./primitives.js');

const { previewEntries, promiseState } = binding('values');

/** @typedef {import('./printer.js').Printer} Printer */

const ARRAY_INDEX = /^(?:0|[1-9]\d*)$/;
const VIEW_PROPERTIES = ['BYTES_PER_ELEMENT', 'length', 'byteLength', 'byteOffset'];

/**
 * @param {Printer} printer
 * @param {number} size
 */
function shownCount(printer, size) {
  return Math.min(size, Math.max(0, printer.settings.maxArrayLength));
}

/**
 * @param {string[]} items
 * @param {number} omitted
 */
function withRemainder(items, omitted) {
  if (omitted > 0) items.push(`... ${counted(omitted, 'more item')}`);
  return items;
}

/**
 * Prints as many of `size` items as the settings allow.
 * @param {Printer} printer
 * @param {number} size
 * @param {(index: number) => string} printItem
 */
function printSome(printer, size, printItem) {
  const count = shownCount(printer, size);
  const items = [];
  for (let i = 0; i < count; i++) items.push(printItem(i));
  return items;
}

/**
 * @param {Printer} printer
 * @param {unknown[]} array
 * @param {number} level
 */
function arrayItems(printer, array, level) {
  const { length } = array;
  const limit = shownCount(printer, length);
  const items = [];
  /** @type {number[] | undefined} The indices present, last first; listed at the first hole. */
  let present;
  let index = 0;
  let hasNoAccessors = outlineOf(array) === Kind.ARRAY;
  while (index < length && items.length < limit) {
    if (hasOwn(array, index)) {
      const item = hasNoAccessors ? array[index] : undefined;
      items.push(hasNoAccessors
        ? printer.printIndented(item, level)
        : printer.printSlot(array, index, level));
      // An object's own way of printing may change the array.
      if (typeof item === 'object') hasNoAccessors = outlineOf(array) === Kind.ARRAY;
      index++;
      continue;
    }
    present ??= keysOf(array)
      .filter((key) => ARRAY_INDEX.test(key))
      .map(Number)
      .reverse();
    while (present[present.length - 1] <= index) present.pop();
    const next = Math.min(present[present.length - 1] ?? length, length);
    items.push(printer.settings.stylize(`<${counted(next - index, 'empty item')}>`, 'undefined'));
    index = next;
  }
  return withRemainder(items, length - index);
}

/**
 * @param {Printer} printer
 * @param {any} view
 * @param {number} length
 * @param {number} level
 */
function typedArrayItems(printer, view, length, level) {
  const items = printSome(printer, length, (i) => primitiveText(view[i], printer.settings, 0));
  withRemainder(items, length - items.length);
  if (printer.settings.showHidden) {
    const { stylize } = printer.settings;
    for (const key of VIEW_PROPERTIES) {
      items.push(`${stylize(`[${key}]`, 'string')}: ${printer.printIndented(view[key], level)}`);
    }
    const size = printer.print(view.buffer.byteLength, level);
    const buffer = `${view.buffer[Symbol.toStringTag]} { [byteLength]: ${size} }`;
    items.push(`${stylize('[buffer]', 'string')}: ${buffer}`);
  }
  return items;
}

/**
 * @param {Printer} printer
 * @param {Set<unknown>} set
 * @param {number} level
 */
function setItems(printer, set, level) {
  const size = setSize(set);
  const iterator = setValues(set);
  const items = printSome(printer, size, () => printer.printIndented(iterator.next().value, level));
  return withRemainder(items, size - items.length);
}

/**
 * @param {Printer} printer
 * @param {unknown} key
 * @param {unknown} value
 * @param {number} level
 */
function mapping(printer, key, value, level) {
  return `${printer.printIndented(key, level)} => ${printer.printIndented(value, level)}`;
}

/**
 * @param {Printer} printer
 * @param {Map<unknown, unknown>} map
 * @param {number} level
 */
function mapItems(printer, map, level) {
  const size = mapSize(map);
  const iterator = mapEntries(map);
  const items = printSome(printer, size, () => {
    const entry = iterator.next().value ?? [];
    return mapping(printer, entry[0], entry[1], level);
  });
  return withRemainder(items, size - items.length);
}

/**
 * @param {Printer} printer
 * @param {object} iterator
 * @param {number} level
 */
function iteratorItems(printer, iterator, level) {
  const [flat, arePairs] = previewEntries(iterator);
  const size = arePairs ? flat.length / 2 : flat.length;
  const items = printSome(printer, size, (i) => {
    if (!arePairs) return printer.printIndented(flat[i], level);
    const pair = [0, 1].map((half) => printer.printIndented(flat[2 * i + half], level));
    const frame = { lead: '', open: '[', close: ']' };
    return layOut(frame, pair, printer.indent + 2, printer.lastOpened - level, printer.settings);
  });
  return withRemainder(items, size - items.length);
}

/**
 * @param {Printer} printer
 * @param {object} collection
 * @param {number} level
 */
function weakItems(printer, collection, level) {
  const { showHidden, sorted, stylize } = printer.settings;
  if (!showHidden) return [stylize('<items unknown>', 'special')];
  const [flat, arePairs] = previewEntries(collection);
  const size = arePairs ? flat.length / 2 : flat.length;
  const items = printSome(printer, size, (i) =>
    arePairs
      ? mapping(printer, flat[2 * i], flat[2 * i + 1], level)
      : printer.printIndented(flat[i], level),
  );
  // The engine's order changes from run to run.
  if (!sorted) items.sort();
  return withRemainder(items, size - items.length);
}

/**
 * @param {Printer} printer
 * @param {ArrayBufferLike} buffer
 */
function bufferItems(printer, buffer) {
  const { stylize } = printer.settings;
  let bytes;
  try {
    bytes = new Uint8Array(buffer);
  } catch {
    return [stylize('(detached)', 'special')];
  }
  const hex = printSome(printer, bytes.length, (i) => bytes[i].toString(16).padStart(2, '0'));
  const omitted = bytes.length - hex.length;
  const rest = omitted > 0 ? ` ... ${counted(omitted, 'more byte')}` : '';
  return [`${stylize('[Uint8Contents]', 'special')}: <${hex.join(' ')}${rest}>`];
}

/**
 * @param {Printer} printer
 * @param {Promise<unknown>} promise
 * @param {number} level
 */
function promiseItems(printer, promise, level) {
  const { stylize } = printer.settings;
  const details = promiseState(promise);
  if (details[0] === 0) return [stylize('<pending>', 'special')];
  const result = printer.printIndented(details[1], level);
  return [details[0] === 1 ? result : `${stylize('<rejected>', 'special')} ${result}`];
}

module.exports = {
  arrayItems,
  bufferItems,
  iteratorItems,
  mapItems,
  promiseItems,
  setItems,
  typedArrayItems,
  weakItems,
};
