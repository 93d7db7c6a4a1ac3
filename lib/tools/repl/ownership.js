'use strict';

// A REPL within a program takes the exceptions of the callbacks that its entries scheduled, and
// leaves the program's own alone. The async context tells them apart.

const { capture } = require('../../prelude/exceptions.js');
const { nextTick } = require('../../prelude/ticks.js');
const { AsyncLocalStorage } = require('../../core/async/storage.js');
const { codedError } = require('../../base/errors.js');

/** @typedef {import('./session.js').Session} Session */

const owner = new AsyncLocalStorage();

capture.others.push((error) =>
  /** @type {Session | undefined} */ (owner.getStore())?.failLater(error),
);

process.prependListener('newListener', (/** @type {string} */ event) => {
  if (event !== 'uncaughtException' || owner.getStore() === undefined) return;
  const message = 'Listeners for `uncaughtException` cannot be used in the REPL';
  throw codedError(TypeError, 'ERR_INVALID_REPL_INPUT', message);
});

/**
 * @param {Session} session
 * @param {() => void} task
 */
function runOwnedBy(session, task) {
  owner.run(session, task);
}

/**
 * Makes `error` an uncaught exception of the program.
 * @param {unknown} error
 */
function throwUnowned(error) {
  owner.run(undefined, nextTick, () => {
    throw error;
  });
}

module.exports = { runOwnedBy, throwUnowned };
