'use strict';

const { abortError, codedError } = require('../../base/errors.js');

/** @param {import('../../core/web/abort.js').AbortSignal | undefined} signal */
function throwIfAborted(signal) {
  if (signal?.aborted) throw abortError(signal);
}

/** @param {string} method */
function notImplemented(method) {
  return codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', `The ${method} method is not implemented`);
}

/** @param {number} size */
function fileTooLarge(size) {
  const message = `File size (${size}) is greater than 2 GiB`;
  return codedError(RangeError, 'ERR_FS_FILE_TOO_LARGE', message);
}

/**
 * The code of a caught value.
 * @param {unknown} error
 * @returns {string}
 */
function codeOf(error) {
  return /** @type {{ code?: string }} */ (error).code ?? '';
}

const REFUSALS = {
  ERR_FS_EISDIR: { code: 'EISDIR', errno: 21, title: 'Path is a directory' },
  ERR_FS_CP_EEXIST: { code: 'EEXIST', errno: 17, title: 'Target already exists' },
  ERR_FS_CP_EINVAL: { code: 'EINVAL', errno: 22, title: 'Invalid src or dest' },
  ERR_FS_CP_FIFO_PIPE: { code: 'EINVAL', errno: 22, title: 'Cannot copy a FIFO pipe' },
  ERR_FS_CP_SOCKET: { code: 'EINVAL', errno: 22, title: 'Cannot copy a socket file' },
  ERR_FS_CP_DIR_TO_NON_DIR: {
    code: 'EISDIR',
    errno: 21,
    title: 'Cannot overwrite non-directory with directory',
  },
  ERR_FS_CP_NON_DIR_TO_DIR: {
    code: 'ENOTDIR',
    errno: 20,
    title: 'Cannot overwrite directory with non-directory',
  },
  ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: {
    code: 'EINVAL',
    errno: 22,
    title: 'Cannot overwrite symlink in subdirectory of self',
  },
};

/**
 * What rm and cp give when they decline to act.
 * @param {keyof typeof REFUSALS} kind
 * @param {'rm' | 'cp'} syscall
 * @param {FsBinding.Path} path
 * @param {string} message
 */
function refusal(kind, syscall, path, message) {
  const { systemError } = require('../../base/system-errors.js');
  const { code, errno, title } = REFUSALS[kind];
  return systemError({ code, message, path, syscall, errno }, kind, title);
}

module.exports = { codeOf, fileTooLarge, notImplemented, refusal, throwIfAborted };
