'use strict';

// Decides where the lines break between an object's printed entries. The constants are those that
// reproduce Node's output; test/js/util/printed/inspect.out pins them.

const { textWidth } = require('./width.js');

/** @typedef {import('./defaults.js').Settings} Settings */

const SEPARATOR = ', ';
const MAX_COLUMNS = 15;
/** A character cell is about this many times as high as it is wide. */
const CELL_ASPECT = 2.5;
/** Room left on a line for the key or the brackets around the object. */
const LINE_MARGIN = 10;

const RUNS_OF_SPACES = Array.from({ length: 32 }, (_, count) => ' '.repeat(count));

/** @param {number} count */
function spaces(count) {
  return count < RUNS_OF_SPACES.length ? RUNS_OF_SPACES[count] : ' '.repeat(count);
}

/**
 * Quicker than `join` on a few short entries, which it does not copy.
 * @param {string[]} entries
 * @param {string} separator
 */
function joined(entries, separator) {
  let text = entries.length > 0 ? `${entries[0]}` : '';
  for (let i = 1; i < entries.length; i++) text += separator + entries[i];
  return text;
}

/**
 * @param {string[]} entries
 * @param {number} room
 * @param {Settings} settings
 */
function fitsIn(entries, room, settings) {
  let left = room - entries.length;
  if (left < entries.length) return false;
  for (let i = 0; i < entries.length && left >= 0; i++) {
    left -= (settings.colors ? entries[i].replace(/\x1b\[\d\d?m/g, '') : entries[i]).length;
  }
  return left >= 0;
}

/**
 * How many columns make a roughly square block of cells of these widths.
 * @param {number[]} widths
 * @param {number} entryCount
 * @param {number} room
 * @param {number} compact
 */
function countColumns(widths, entryCount, room, compact) {
  let widest = 0;
  let total = 0;
  for (const width of widths) {
    widest = Math.max(widest, width);
    total += width + SEPARATOR.length;
  }
  const cell = widest + SEPARATOR.length;
  // One entry far longer than the others would leave its column mostly blank.
  const isEven = total / cell > 5 || widest <= 6;
  if (cell * 3 >= room || !isEven) return 1;
  const typicalCell = Math.max(cell - 3 - Math.sqrt(cell - total / entryCount), 1);
  const square = Math.round(Math.sqrt(CELL_ASPECT * typicalCell * widths.length) / typicalCell);
  return Math.min(square, Math.floor(room / cell), compact * 4, MAX_COLUMNS);
}

/**
 * Joins many short list entries into aligned rows.
 * @param {string[]} entries
 * @param {ArrayLike<unknown>} list
 * @param {number} indent
 * @param {Settings} settings
 */
function arrangeInRows(entries, list, indent, settings) {
  // The "... more items" note keeps a row to itself.
  const cells = entries.length > settings.maxArrayLength ? entries.slice(0, -1) : entries;
  const widths = cells.map(textWidth);
  const room = settings.breakLength - indent;
  const columns = countColumns(widths, entries.length, room, Number(settings.compact));
  if (!(columns > 1)) return entries;

  const columnWidths = widths.slice(0, columns);
  for (let i = columns; i < widths.length; i++) {
    columnWidths[i % columns] = Math.max(columnWidths[i % columns], widths[i]);
  }
  let alignRight = true;
  for (let i = 0; i < entries.length && alignRight; i++) {
    alignRight = typeof list[i] === 'number' || typeof list[i] === 'bigint';
  }
  const rows = [];
  let row = '';
  for (let i = 0, column = 0; i < cells.length; i++, column++) {
    const padding = spaces(columnWidths[column] - widths[i]);
    row += alignRight ? padding + cells[i] : cells[i];
    if (column < columns - 1 && i < cells.length - 1) {
      row += alignRight ? SEPARATOR : SEPARATOR + padding;
    } else {
      rows.push(row);
      row = '';
      column = -1;
    }
  }
  if (cells !== entries) rows.push(entries[entries.length - 1]);
  return rows;
}

/**
 * @typedef {object} Frame
 * @property {string} lead What the object is apart from its properties, as in `[Function: f]`.
 * @property {string} open
 * @property {string} close
 * @property {ArrayLike<unknown>} [list] The value, if its entries may be set in columns.
 */

/**
 * The `compact: true` style: the first entry shares its line with the opening bracket.
 * @param {Frame} frame
 * @param {string[]} entries
 * @param {number} indent
 * @param {Settings} settings
 */
function layOutDense({ lead, open, close }, entries, indent, settings) {
  const head = lead ? `${open} ${lead}` : open;
  const fits = settings.breakLength === Infinity
    ? !entries.some((entry) => entry.includes('\n'))
    : fitsIn(entries, settings.breakLength, settings);
  if (fits && !lead.includes('\n')) {
    return `${head} ${entries.join(SEPARATOR)} ${close}`;
  }
  const newline = `\n${' '.repeat(indent + 2)}`;
  return `${head}${head.length === 1 ? ' ' : newline}${entries.join(`,${newline}`)} ${close}`;
}

/**
 * @param {Frame} frame
 * @param {string[]} entries
 * @param {number} indent
 * @param {number} height How many levels of objects the last nested entry has.
 * @param {Settings} settings
 */
function layOut(frame, entries, indent, height, settings) {
  const { compact } = settings;
  if (compact === true) return layOutDense(frame, entries, indent, settings);
  const { lead, open, close, list } = frame;
  const head = lead ? `${lead} ${open}` : open;
  let rows = entries;
  if (typeof compact === 'number' && compact >= 1) {
    if (list !== undefined && entries.length > 6) {
      rows = arrangeInRows(entries, list, indent, settings);
    }
    const taken = entries.length + indent + open.length + lead.length + LINE_MARGIN;
    const mayJoin = height < compact && rows.length === entries.length;
    if (mayJoin && fitsIn(rows, settings.breakLength - taken, settings)) {
      const line = joined(rows, SEPARATOR);
      if (!line.includes('\n') && !lead.includes('\n')) return `${head} ${line} ${close}`;
    }
  }
  const newline = `\n${spaces(indent)}`;
  return `${head}${newline}  ${joined(rows, `,${newline}  `)}${newline}${close}`;
}

module.exports = { layOut };
