'use strict';

// The working directory, cached because module resolution asks for it often. A worker keeps no
// copy, since the main thread may change it.

const { fileError } = require('../../base/system-errors.js');
const { thread } = require('../../base/thread.js');
const { validateString } = require('../../base/validate.js');

const native = binding('process');

/** @type {string | undefined} */
let cached;

/** @param {number} errno */
function cwdError(errno) {
  const error = fileError(errno, 'uv_cwd');
  if (error.code !== 'ENOENT') return error;
  error.message = 'ENOENT: process.cwd failed with error no such file or directory, the current ' +
    'working directory was likely removed without changing the working directory, uv_cwd';
  Error.captureStackTrace(error, cwdError);
  return error;
}

function cwd() {
  if (cached !== undefined) return cached;
  const result = native.cwd();
  if (typeof result === 'number') throw cwdError(result);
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
