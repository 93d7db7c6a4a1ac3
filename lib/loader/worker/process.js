'use strict';

// How a worker's `process` differs from the main thread's.

const { codedError } = require('../../base/errors.js');
const { endDirectWrites } = require('../../base/stdio-write.js');

const PROCESS_WIDE_METHODS = [
  'abort', 'chdir', 'execve', 'initgroups', 'setegid', 'seteuid', 'setgid', 'setgroups', 'setuid',
];
const DEBUGGER_METHODS = [
  '_debugEnd', '_debugProcess', '_startProfilerIdleNotifier', '_stopProfilerIdleNotifier',
];

/** @param {string} what */
function unsupportedOperation(what) {
  const message = `${what} is not supported in workers`;
  return codedError(TypeError, 'ERR_WORKER_UNSUPPORTED_OPERATION', message);
}

/** @param {string} what */
function refusal(what) {
  const refuse = () => {
    throw unsupportedOperation(what);
  };
  return Object.assign(refuse, { disabled: true });
}

/**
 * Without reading the old value, which would load it.
 * @param {string} name
 * @param {PropertyDescriptor} descriptor
 */
function redefine(name, descriptor) {
  delete process[name];
  Object.defineProperty(process, name, { enumerable: true, configurable: true, ...descriptor });
}

/** @param {unknown} [mask] */
function umask(mask) {
  if (mask !== undefined) throw unsupportedOperation('Setting process.umask()');
  return require('../process/credentials.js').umask();
}

/** @param {(fd: number) => object} streamOf */
function adaptProcess(streamOf) {
  const methods = [...PROCESS_WIDE_METHODS];
  if (process.env.NODE_CHANNEL_FD) {
    methods.push('send', 'disconnect');
    for (const name of ['channel', 'connected']) {
      redefine(name, { get: refusal(`process.${name}`), enumerable: false });
    }
  }
  for (const name of methods) {
    redefine(name, { value: refusal(`process.${name}()`), writable: true });
  }
  for (const name of DEBUGGER_METHODS) delete process[name];
  redefine('umask', { value: umask, writable: true });
  redefine('title', { value: process.title, writable: true });

  ['stdin', 'stdout', 'stderr'].forEach((name, fd) => {
    redefine(name, { get: () => streamOf(fd) });
    endDirectWrites(fd);
  });
  // These would start to watch for signals, which go to the main thread alone.
  process.removeAllListeners('removeListener');
  process.removeAllListeners('newListener');
}

module.exports = { adaptProcess };
