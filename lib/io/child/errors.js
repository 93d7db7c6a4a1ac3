'use strict';

const { codedError } = require('../../base/errors.js');
const { errnoError } = require('../../base/system-errors.js');

/**
 * @param {number} errno
 * @param {string} syscall
 * @param {string} file
 * @param {string[]} args From argv[0].
 */
function spawnError(errno, syscall, file, args) {
  const error = errnoError(errno, `${syscall} ${file}`);
  return Object.assign(error, { path: file, spawnargs: args.slice(1) });
}

/** @param {string} name */
const outputTooLong = (name) =>
  codedError(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);

const channelRequired = () =>
  codedError(
    Error,
    'ERR_CHILD_PROCESS_IPC_REQUIRED',
    "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio",
  );

const secondChannel = () =>
  codedError(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');

const channelInSyncRun = () =>
  codedError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');

/** @param {unknown} input */
const inputInAsyncRun = (input) =>
  codedError(
    TypeError,
    'ERR_INVALID_SYNC_FORK_INPUT',
    'Asynchronous forks do not support Buffer, TypedArray, DataView or string input: ' +
      require('../../core/inspect/inspect.js').inspect(input),
  );

const channelClosed = () => codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed');

const alreadyDisconnected = () =>
  codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected');

module.exports = {
  alreadyDisconnected,
  channelClosed,
  channelInSyncRun,
  channelRequired,
  inputInAsyncRun,
  outputTooLong,
  secondChannel,
  spawnError,
};
