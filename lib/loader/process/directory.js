'use strict';

// The working directory, cached because module resolution asks for it often. A worker keeps no
// copy, since the main thread may change it.

const { fileError } = require('../../base/system-errors.js');
const { thread } = require('../../base/thread.js');
const { validateString } = require('../../base/validate.js');

const native = binding('process');

/** @type {string | undefined} */
let cached;

function cwd() {
  if (cached !== undefined) return cached;
  const result = native.cwd();
  if (typeof result === 'number') throw fileError(result, 'uv_cwd');
  if (thread.id === 0) cached = result;
  return result;
}

/** @param {string} directory */
function chdir(directory) {
  validateString(directory, 'directory');
  const status = native.chdir(directory);
  if (status < 0) {
    const from = native.cwd();
    throw fileError(status, 'chdir', typeof from === 'string' ? from : '', directory);
  }
  cached = undefined;
}

module.exports = { chdir, cwd };
