'use strict';

// A response whose body is read from a file, one piece ahead of the peer at most.

const { Buffer } = require('../../core/buffer/index.js');
const fs = require('../../io/fs/index.js');
const { INTERNAL_ERROR } = require('./constants.js');
const { http2Error } = require('./errors.js');

/**
 * @typedef {object} Plan
 * @property {InstanceType<typeof import('./exchange.js').Exchange>} exchange
 * @property {InstanceType<typeof import('./headers.js').Fields>} fields
 * @property {Http2Options} options
 * @property {() => void} respond
 */

/** A position of -1 is wherever the file is. @typedef {{ position: number, left: number }} Range */

const PIECE_SIZE = 64 * 1024;

function ignore() {}

/**
 * @param {Plan} plan
 * @param {number} fd
 * @param {Range} range
 * @param {() => void} release Called once the file is no longer in use.
 */
function pour({ exchange, respond }, fd, { position, left }, release) {
  const { stream } = exchange;
  try {
    respond();
  } catch (error) {
    release();
    stream.destroy(error);
    return;
  }
  exchange.sendsFile = true;
  stream.end();

  /** @param {Error | null} [error] */
  const finish = (error) => {
    release();
    if (error) return exchange.close(INTERNAL_ERROR);
    exchange.endOutput();
  };
  const next = () => {
    if (left === 0 || exchange.wire === null || exchange.isDestroyed) return finish();
    const piece = Buffer.allocUnsafe(Math.min(left, PIECE_SIZE));
    /** @type {(error: Error | null, count: number) => void} */
    const onRead = (error, count) => {
      if (error || count === 0 || exchange.isDestroyed) return finish(error);
      left -= count;
      if (position >= 0) position += count;
      exchange.send([piece.subarray(0, count)], next);
    };
    try {
      fs.read(fd, piece, 0, piece.length, position, onRead);
    } catch (error) {
      finish(/** @type {Error} */ (error));
    }
  };
  next();
}

/**
 * @param {Http2Options} options
 * @returns {{ offset: number, length: number }} Negative for none.
 */
const boundsOf = ({ offset = 0, length = -1 }) =>
  ({ offset: Math.trunc(offset) || 0, length: Math.trunc(length) || 0 });

/**
 * Lets the program look at the file, change the headers, or respond in some other way.
 * @param {Plan} plan
 * @param {object} stats
 * @param {{ offset: number, length: number }} bounds
 */
function passesCheck({ exchange, fields, options }, stats, bounds) {
  return options.statCheck?.call(exchange.stream, stats, fields.object, bounds) !== false &&
    !exchange.hasResponded && !exchange.isClosed;
}

/**
 * @param {Plan} plan
 * @param {number} fd The program's to close.
 */
function sendDescriptor(plan, fd) {
  const bounds = boundsOf(plan.options);
  const start = () => {
    const left = bounds.length < 0 ? Infinity : bounds.length;
    pour(plan, fd, { position: Math.max(bounds.offset, -1), left }, ignore);
  };
  if (plan.options.statCheck === undefined) return start();
  fs.fstat(fd, (/** @type {Error | null} */ error, /** @type {object} */ stats) => {
    if (error) plan.exchange.stream.destroy(error);
    else if (!plan.exchange.isClosed && passesCheck(plan, stats, bounds)) start();
  });
}

/**
 * @param {Plan} plan
 * @param {string} path
 */
function sendFile(plan, path) {
  const { exchange, fields, options } = plan;
  /** @param {Error} error */
  const fail = (error) =>
    (options.onError ? options.onError(error) : exchange.stream.destroy(error));
  fs.open(path, 'r', (/** @type {Error | null} */ openError, /** @type {number} */ fd) => {
    if (openError) return fail(openError);
    fs.fstat(fd, (/** @type {Error | null} */ error, /** @type {any} */ stats) => {
      const release = () => fs.close(fd, ignore);
      let range = null;
      try {
        if (error) fail(error);
        else if (!exchange.isClosed) range = chooseRange(stats);
      } finally {
        if (range === null) release();
        else pour(plan, fd, range, release);
      }
    });
  });

  /**
   * @param {any} stats
   * @returns {Range | null} Nothing if the file is not to be sent.
   */
  function chooseRange(stats) {
    const bounds = boundsOf(options);
    if (!stats.isFile() && (stats.isDirectory() || bounds.offset > 0 || bounds.length >= 0)) {
      fail(http2Error(stats.isDirectory() ? 'SEND_FILE' : 'SEND_FILE_NOSEEK'));
      return null;
    }
    if (!passesCheck(plan, stats, bounds)) return null;
    if (!stats.isFile()) return { position: -1, left: Infinity };
    const position = Math.max(bounds.offset, 0);
    const rest = Math.max(stats.size - position, 0);
    const left = bounds.length < 0 ? rest : Math.min(rest, bounds.length);
    fields.set('content-length', left);
    return { position, left };
  }
}

module.exports = { sendDescriptor, sendFile };
