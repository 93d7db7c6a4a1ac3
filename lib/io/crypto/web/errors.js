'use strict';

// The exceptions of the Web Crypto API.

const { checked } = require('../jobs.js');

/** @param {string} name */
function maker(name) {
  /** @type {(message: string, cause?: unknown) => Error} */
  return (message, cause = undefined) => {
    const { DOMException } = require('../../../core/web/dom-exception.js');
    return new DOMException(message, cause === undefined ? name : { name, cause });
  };
}

const dataError = maker('DataError');
const invalidAccess = maker('InvalidAccessError');
const notSupported = maker('NotSupportedError');
const operationError = maker('OperationError');
const syntaxError = maker('SyntaxError');

/**
 * Runs a job on the pool. It starts, and so copies its input, before this returns.
 * @template T
 * @param {() => import('../jobs.js').Job<T>} makeJob
 * @returns {Promise<T>}
 */
function perform(makeJob) {
  return new Promise((resolve, reject) => {
    /** @param {unknown} cause */
    const fail = (cause) =>
      reject(operationError('The operation failed for an operation-specific reason', cause));
    try {
      const job = makeJob();
      checked(job.start((outcome) => {
        try {
          resolve(job.finish(outcome));
        } catch (error) {
          fail(error);
        }
      }));
    } catch (error) {
      fail(error);
    }
  });
}

module.exports = { dataError, invalidAccess, notSupported, operationError, perform, syntaxError };
