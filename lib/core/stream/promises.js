'use strict';

const { finished } = require('./classes.js').finished;
const { streamPart } = require('./parts.js');

const { isIterable, isNodeStream, isWebStream } = streamPart('utils');

/** What may stand in a pipeline, apart from a function. */
const STAGE_TESTS = [isNodeStream, isWebStream, isIterable];

/**
 * `pipeline(source, ...transforms, destination[, options])`, or `pipeline(streams[, options])`.
 * @param {any[]} args
 * @returns {Promise<unknown>} The result of the destination, if that is a function.
 */
function pipeline(...args) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const last = args.at(-1);
  const hasOptions = Object(last) === last && typeof last !== 'function' &&
    !STAGE_TESTS.some((test) => test(last));
  /** @type {(error: unknown, result: unknown) => void} */
  const onDone = (error, result) => (error ? reject(error) : resolve(result));
  try {
    streamPart('pipeline').pipelineImpl(hasOptions ? args.slice(0, -1) : args, onDone,
      hasOptions ? last : undefined);
  } catch (error) {
    reject(error);
  }
  return promise;
}

module.exports = { finished, pipeline };
