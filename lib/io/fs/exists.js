'use strict';

// exists and existsSync, which answer false rather than fail.

const { validateFunction } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');
const { toPath } = require('./arguments.js');
const { constants } = require('./constants.js');
const { codeOf } = require('./errors.js');

const native = binding('fs');

/**
 * @param {unknown} path
 * @param {(found: boolean) => void} callback
 */
function exists(path, callback) {
  validateFunction(callback, 'cb');
  let checked;
  try {
    checked = toPath(path);
  } catch {
    callback(false);
    return;
  }
  native.access(checked, constants.F_OK, (status) => callback(status === 0));
}

Object.defineProperty(exists, Symbol.for('nodejs.util.promisify.custom'), {
  value: Object.defineProperty(
    (/** @type {unknown} */ path) => new Promise((resolve) => exists(path, resolve)),
    'name',
    { value: 'exists' },
  ),
});

/** @param {unknown} path */
function existsSync(path) {
  let checked;
  try {
    checked = toPath(path);
  } catch (error) {
    if (codeOf(error) === 'ERR_INVALID_ARG_TYPE') {
      const message = 'Passing invalid argument types to fs.existsSync is deprecated';
      warnOnce(message, 'DeprecationWarning', 'DEP0187');
    }
    return false;
  }
  return native.access(checked, constants.F_OK) === 0;
}

module.exports = { exists, existsSync };
