'use strict';

const { codedError } = require('../../base/errors.js');

/** @type {Record<string, (subject?: string) => string>} */
const MESSAGES = {
  ERR_METHOD_NOT_IMPLEMENTED: (method) => `The ${method} method is not implemented`,
  ERR_MULTIPLE_CALLBACK: () => 'Callback called multiple times',
  ERR_STREAM_ALREADY_FINISHED: (method) => `Cannot call ${method} after a stream was finished`,
  ERR_STREAM_CANNOT_PIPE: () => 'Cannot pipe, not readable',
  ERR_STREAM_DESTROYED: (method) => `Cannot call ${method} after a stream was destroyed`,
  ERR_STREAM_NULL_VALUES: () => 'May not write null values to stream',
  ERR_STREAM_PREMATURE_CLOSE: () => 'Premature close',
  ERR_STREAM_PUSH_AFTER_EOF: () => 'stream.push() after EOF',
  ERR_STREAM_UNABLE_TO_PIPE: () => 'Cannot pipe to a closed or destroyed stream',
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: () => 'stream.unshift() after end event',
  ERR_STREAM_WRITE_AFTER_END: () => 'write after end',
};

const STREAM_ERROR_CODES = Object.keys(MESSAGES);

/**
 * @param {string} code
 * @param {string} [subject] The method that the message names, if it names one.
 */
function streamError(code, subject) {
  const Base = code === 'ERR_STREAM_NULL_VALUES' ? TypeError : Error;
  return codedError(Base, code, MESSAGES[code](subject));
}

/**
 * Keeps both failures when one happens while another is being dealt with.
 * @param {any} later
 * @param {any} earlier
 */
function combineErrors(later, earlier) {
  if (!later || !earlier || later === earlier) return later || earlier;
  if (Array.isArray(earlier.errors)) {
    earlier.errors.push(later);
    return earlier;
  }
  const combined = new AggregateError([earlier, later], earlier.message);
  return Object.assign(combined, { code: earlier.code });
}

module.exports = { STREAM_ERROR_CODES, combineErrors, streamError };
