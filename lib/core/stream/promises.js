'use strict';

const { finished } = require('./classes.js').finished;
const { streamPart } = require('./parts.js');

const { isIterable, isNodeStream, isWebStream } = streamPart('utils');

/** @param {unknown} value */
function isOptions(value) {
  if (typeof value !== 'object' || value === null) return false;
  return !isNodeStream(value) && !isIterable(value) && !isWebStream(value);
}

/**
 * @param {...any} streams The last may be `{ signal, end }`.
 * @returns {Promise<unknown>}
 */
function pipeline(...streams) {
  return new Promise((resolve, reject) => {
    const { signal, end } = isOptions(streams.at(-1)) ? streams.pop() : {};
    const settle = (/** @type {unknown} */ error, /** @type {unknown} */ value) =>
      (error ? reject(error) : resolve(value));
    streamPart('pipeline').pipelineImpl(streams, settle, { signal, end });
  });
}

module.exports = { finished, pipeline };
