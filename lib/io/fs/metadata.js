'use strict';

// Operations that read or change what is known about a file: type, size, mode, owner and times.

const { validateAbortSignal, validateObject } = require('../../base/validate.js');
const {
  toDescriptor,
  toMode,
  toModeBits,
  toOwnerId,
  toPath,
  toUnixTimestamp,
} = require('./arguments.js');
const { throwIfAborted } = require('./errors.js');
const { StatFs, statsFrom } = require('./stats.js');
const { call, sequence } = require('./task.js');

const native = binding('fs');

/** @typedef {import('../../core/web/abort.js').AbortSignal} AbortSignal */
/** @typedef {import('./styles.js').Operation} Operation */
/** @typedef {import('./task.js').Task} Task */

const NO_ENTRY = ['ENOENT', 'ENOTDIR'];

/**
 * @param {'stat' | 'lstat'} syscall
 * @param {FsBinding.Path} path
 * @param {boolean} bigint
 * @param {string[]} [tolerate]
 */
function statCall(syscall, path, bigint, tolerate) {
  return call(syscall, (done) => native[syscall](path, bigint, done), {
    path,
    tolerate,
    convert: statsFrom,
  });
}

/**
 * @param {Task} task
 * @param {AbortSignal} signal
 * @returns {import('./task.js').Steps<unknown>}
 */
function* unlessAborted(task, signal) {
  throwIfAborted(signal);
  const value = yield task;
  throwIfAborted(signal);
  return value;
}

/**
 * @param {import('./styles.js').Style} style
 * @param {Task} task
 * @param {any} options
 */
function abortable(style, task, options) {
  if (style.promises && options !== undefined) validateObject(options, 'options');
  const signal = options?.signal;
  if (signal === undefined || style.sync) return task;
  validateAbortSignal(signal, 'options.signal');
  return sequence(unlessAborted(task, signal));
}

/** @type {Operation} */
function stat(path, options) {
  const tolerate = options?.throwIfNoEntry === false ? NO_ENTRY : undefined;
  const task = statCall('stat', toPath(path), options?.bigint === true, tolerate);
  return abortable(this, task, options);
}

/** @type {Operation} */
function lstat(path, options) {
  const tolerate = this.sync && options?.throwIfNoEntry === false ? NO_ENTRY : undefined;
  const task = statCall('lstat', toPath(path), options?.bigint === true, tolerate);
  return abortable(this, task, options);
}

/** @type {Operation} */
function fstat(fd, options) {
  fd = toDescriptor(fd);
  const bigint = options?.bigint === true;
  const task = call('fstat', (done) => native.fstat(fd, bigint, done), { convert: statsFrom });
  return abortable(this, task, options);
}

/** @type {Operation} */
function statfs(path, options) {
  path = toPath(path);
  return call('statfs', (done) => native.statfs(path, options?.bigint === true, done), {
    path,
    convert: (fields) => new StatFs(fields),
  });
}

/** @type {Operation} */
function access(path, mode) {
  path = toPath(path);
  mode = toModeBits(mode);
  return call('access', (done) => native.access(path, mode, done), { path });
}

/** @type {Operation} */
function chmod(path, mode) {
  path = toPath(path);
  mode = toMode(mode);
  return call('chmod', (done) => native.chmod(path, mode, done), { path });
}

/** @type {Operation} */
function fchmod(fd, mode) {
  mode = toMode(mode);
  fd = toDescriptor(fd);
  return call('fchmod', (done) => native.fchmod(fd, mode, done));
}

/**
 * @param {'chown' | 'lchown' | 'fchown'} syscall
 * @param {any} file A checked path or descriptor.
 * @param {unknown} uid
 * @param {unknown} gid
 */
function setOwner(syscall, file, uid, gid) {
  const user = toOwnerId(uid, 'uid');
  const group = toOwnerId(gid, 'gid');
  /** @type {Function} */
  const change = native[syscall];
  const path = typeof file === 'number' ? undefined : file;
  return call(syscall, (done) => change(file, user, group, done), { path });
}

/** @type {Operation} */
function chown(path, uid, gid) {
  return setOwner('chown', toPath(path), uid, gid);
}

/** @type {Operation} */
function lchown(path, uid, gid) {
  return setOwner('lchown', toPath(path), uid, gid);
}

/** @type {Operation} */
function fchown(fd, uid, gid) {
  return setOwner('fchown', toDescriptor(fd), uid, gid);
}

/**
 * @param {'utime' | 'lutime'} syscall
 * @param {FsBinding.Path} path
 * @param {unknown} atime
 * @param {unknown} mtime
 */
function setTimes(syscall, path, atime, mtime) {
  const accessed = toUnixTimestamp(atime);
  const modified = toUnixTimestamp(mtime);
  return call(syscall, (done) => native[syscall](path, accessed, modified, done), { path });
}

/** @type {Operation} */
function utimes(path, atime, mtime) {
  return setTimes('utime', toPath(path), atime, mtime);
}

/** @type {Operation} */
function lutimes(path, atime, mtime) {
  return setTimes('lutime', toPath(path), atime, mtime);
}

/** @type {Operation} */
function futimes(fd, atime, mtime) {
  atime = toUnixTimestamp(atime, 'atime');
  mtime = toUnixTimestamp(mtime, 'mtime');
  fd = toDescriptor(fd);
  return call('futime', (done) => native.futime(fd, atime, mtime, done));
}

module.exports = {
  NO_ENTRY,
  access,
  chmod,
  chown,
  fchmod,
  fchown,
  fstat,
  futimes,
  lchown,
  lstat,
  lutimes,
  stat,
  statCall,
  statfs,
  utimes,
};
