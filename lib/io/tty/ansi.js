'use strict';

// Cursor and erasing sequences, and the functions of node:readline that write them.

const { nextTick } = require('../../prelude/ticks.js');
const { codedError, invalidArgValue } = require('../../base/errors.js');
const { validateFunction } = require('../../base/validate.js');

/** @typedef {{ write(text: string, callback?: Function): boolean } | null | undefined} Output */

const sequences = {
  eraseBelow: '\x1b[0J',

  /** @param {number} direction Negative for the left part, positive for the right, 0 for all. */
  eraseLine: (direction) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,

  /**
   * @param {number} x
   * @param {number} [y]
   */
  moveTo: (x, y) => (typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : `\x1b[${x + 1}G`),

  /**
   * @param {number} dx
   * @param {number} dy
   */
  moveBy: (dx, dy) =>
    (dx ? `\x1b[${Math.abs(dx)}${dx < 0 ? 'D' : 'C'}` : '') +
    (dy ? `\x1b[${Math.abs(dy)}${dy < 0 ? 'A' : 'B'}` : ''),
};

/**
 * @param {Output} stream
 * @param {string} sequence
 * @param {Function | undefined} callback
 */
function send(stream, sequence, callback) {
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (stream && sequence !== '') return stream.write(sequence, callback);
  if (callback !== undefined) nextTick(callback, null);
  return true;
}

/**
 * @param {Output} stream
 * @param {number} x
 * @param {number | Function} [y]
 * @param {Function} [callback]
 * @returns {boolean}
 */
function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') return cursorTo(stream, x, undefined, y);
  if (Number.isNaN(x)) throw invalidArgValue('x', x);
  if (Number.isNaN(y)) throw invalidArgValue('y', y);
  if (stream && typeof x !== 'number' && typeof y === 'number') {
    const message = 'Cannot set cursor row without setting its column';
    throw codedError(TypeError, 'ERR_INVALID_CURSOR_POS', message);
  }
  return send(stream, typeof x === 'number' ? sequences.moveTo(x, y) : '', callback);
}

/**
 * @param {Output} stream
 * @param {number} dx
 * @param {number} dy
 * @param {Function} [callback]
 */
function moveCursor(stream, dx, dy, callback) {
  return send(stream, sequences.moveBy(dx, dy), callback);
}

/**
 * @param {Output} stream
 * @param {number} dir
 * @param {Function} [callback]
 */
function clearLine(stream, dir, callback) {
  return send(stream, sequences.eraseLine(dir), callback);
}

/**
 * @param {Output} stream
 * @param {Function} [callback]
 */
function clearScreenDown(stream, callback) {
  return send(stream, sequences.eraseBelow, callback);
}

module.exports = { clearLine, clearScreenDown, cursorTo, moveCursor, sequences };
