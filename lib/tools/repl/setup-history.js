'use strict';

// replServer.setupHistory(), with the notices that Node gives.

const { nextTick } = require('../../prelude/ticks.js');
const { validateNumber, validateString } = require('../../base/validate.js');
const { defaultHistoryPath, keepHistory } = require('./history-file.js');

/** @typedef {import('./server.js').Repl} Repl */

const DISABLED =
  '\nPersistent history support disabled. Set the NODE_REPL_HISTORY environment\n' +
  'variable to a valid, user-writable path to enable.\n';

/**
 * @param {Repl} repl
 * @param {string} text
 */
function notify(repl, text) {
  repl._writeToOutput(text);
  repl._refreshLine();
}

/**
 * Explains, when the user first reaches for it, why the history is empty.
 * @param {Repl} repl
 */
function disable(repl) {
  const { historyManager } = repl;
  historyManager.onEmpty = () => {
    historyManager.onEmpty = undefined;
    notify(repl, DISABLED);
  };
}

/**
 * @param {Repl} repl
 * @param {string | undefined} path
 */
function attach(repl, path) {
  /** @param {string} problem */
  const fail = (problem) => {
    notify(repl, `\nError: ${problem}.\nREPL session history will not be persisted.\n`);
    disable(repl);
  };
  if (path === '') return disable(repl);
  try {
    path ??= defaultHistoryPath();
  } catch {
    return fail('Could not get the home directory');
  }
  return keepHistory(repl, path, () => fail('Could not open history file'));
}

/**
 * @param {Repl} repl
 * @param {any} config A path, or options.
 * @param {Function} [callback]
 */
function setupHistory(repl, config, callback) {
  const options = typeof config === 'string' ? { filePath: config } : (config ?? {});
  const { historyManager } = repl;
  const { filePath, size = historyManager.size, onHistoryFileLoaded = callback } = options;
  if (filePath !== undefined) validateString(filePath, 'filePath');
  validateNumber(size, 'size', 0);
  historyManager.size = size;
  historyManager.removesDuplicates =
    options.removeHistoryDuplicates ?? historyManager.removesDuplicates;
  attach(repl, filePath?.trim());
  if (typeof onHistoryFileLoaded === 'function') nextTick(onHistoryFileLoaded, null, repl);
}

module.exports = { setupHistory };
