'use strict';

// The text of `console.table`.

const { inspect } = require('../../core/inspect/inspect.js');
const { textWidth } = require('../../core/inspect/width.js');

const { isMap, isMapIterator, isSet, isSetIterator, previewEntries } = binding('values');

/** @typedef {[heading: string, cells: string[]]} Column A missing cell is blank. */
/** @typedef {(value: unknown) => string} Show */

/** @param {Column[]} columns */
function draw(columns) {
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((widest, cell) => Math.max(widest, textWidth(cell)), textWidth(heading)),
  );
  /** @param {string} corners Left, middle and right. */
  const rule = (corners) =>
    corners[0] + widths.map((width) => '\u2500'.repeat(width + 2)).join(corners[1]) + corners[2];
  /** @param {string[]} cells */
  const row = (cells) => {
    const padded = cells.map((cell, i) => ` ${cell}${' '.repeat(widths[i] - textWidth(cell))} `);
    return `\u2502${padded.join('\u2502')}\u2502`;
  };
  return [
    rule('\u250c\u252c\u2510'),
    row(columns.map(([heading]) => heading)),
    rule('\u251c\u253c\u2524'),
    ...columns[0][1].map((_, i) => row(columns.map(([, cells]) => cells[i] ?? ''))),
    rule('\u2514\u2534\u2518'),
  ].join('\n');
}

/**
 * @param {any} data A map, a set, or an iterator of either.
 * @param {Show} show
 * @returns {Column[]}
 */
function collectionColumns(data, show) {
  const [flat, arePairs] = previewEntries(data);
  const isKeyed = arePairs && !isSetIterator(data);
  const cells = flat.map(show);
  const values = isKeyed ? cells.filter((_, i) => i % 2 === 1) : cells;
  /** @type {Column[]} */
  const columns = [['(iteration index)', values.map((_, i) => show(i))]];
  if (isKeyed) columns.push(['Key', cells.filter((_, i) => i % 2 === 0)]);
  return [...columns, ['Values', values]];
}

/**
 * @param {any} data
 * @param {string[] | undefined} chosen
 * @param {Show} show
 * @returns {Column[]}
 */
function recordColumns(data, chosen, show) {
  const names = Object.keys(data);
  /** @type {Record<string, string[]>} An object, so that numeric headings come first. */
  const byProperty = Object.create(null);
  /** @type {string[]} */
  const primitives = [];
  names.forEach((name, row) => {
    const item = data[name];
    const isPrimitive = Object(item) !== item;
    if (isPrimitive && chosen === undefined) {
      primitives[row] = show(item);
      return;
    }
    for (const key of chosen ?? Object.keys(item)) {
      byProperty[key] ??= [];
      if (!isPrimitive && Object.hasOwn(item, key)) byProperty[key][row] = show(item[key]);
    }
  });
  /** @type {Column[]} */
  const columns = [['(index)', names], ...Object.entries(byProperty)];
  return primitives.length > 0 ? [...columns, ['Values', primitives]] : columns;
}

/**
 * @param {object} data
 * @param {string[] | undefined} properties
 * @param {object | undefined} inspectOptions
 */
function tableText(data, properties, inspectOptions) {
  /** @type {Show} */
  const show = (value) => {
    const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
    const isWide = isRecord && !ArrayBuffer.isView(value) && Object.keys(value).length > 2;
    const depth = isWide ? -1 : 0;
    return inspect(value, { depth, maxArrayLength: 3, breakLength: Infinity, ...inspectOptions });
  };
  const isCollection = isMap(data) || isSet(data) || isMapIterator(data) || isSetIterator(data);
  return draw(isCollection ? collectionColumns(data, show) : recordColumns(data, properties, show));
}

module.exports = { tableText };
