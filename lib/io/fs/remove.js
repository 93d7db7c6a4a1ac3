'use strict';

// rm. Each look and each removal is a trip of its own, and the entries of one directory go
// together, as in Node.

const {
  validateBoolean,
  validateInt32,
  validateObject,
  validateUint32,
} = require('../../base/validate.js');
const { toPath } = require('./arguments.js');
const { mapEntries } = require('./dirent.js');
const { childPath, decodeName } = require('./encoding.js');
const { codeOf, refusal } = require('./errors.js');
const { statCall } = require('./metadata.js');
const { call, pause, sequence, together } = require('./task.js');

const native = binding('fs');

/** @template T @typedef {import('./task.js').Steps<T>} Steps */
/**
 * @typedef {{ force: boolean, recursive: boolean, maxRetries: number, retryDelay: number }} Rules
 */

const GONE = ['ENOENT'];
const GONE_OR_NOT_EMPTY = ['ENOENT', 'ENOTEMPTY', 'EEXIST', 'EPERM'];
const WORTH_RETRYING = ['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM'];

/**
 * Its value is true if the file went, and undefined after a tolerated failure.
 * @param {'unlink' | 'rmdir'} syscall
 * @param {FsBinding.Path} path
 */
function removal(syscall, path, tolerate = GONE) {
  const convert = () => true;
  return call(syscall, (done) => native[syscall](path, done), { path, tolerate, convert });
}

/** @param {string} raw */
function losslessName(raw) {
  return /^[ -~]*$/.test(raw) ? raw : decodeName(raw, 'buffer');
}

/**
 * @param {FsBinding.Path} path
 * @returns {Steps<void>}
 */
function* removeEntry(path) {
  const stats = yield statCall('lstat', path, false, GONE);
  if (stats === undefined) return;
  if (!stats.isDirectory()) {
    yield removal('unlink', path);
    return;
  }
  if (yield removal('rmdir', path, GONE_OR_NOT_EMPTY)) return;

  /** @type {FsBinding.Path[] | undefined} */
  const names = yield call('scandir', (done) => native.scandir(path, false, true, done), {
    path,
    tolerate: GONE,
    convert: (entries) => mapEntries(entries, losslessName),
  });
  if (names?.length)
    yield together(names.map((name) => sequence(removeEntry(childPath(path, name)))));
  yield removal('rmdir', path);
}

/**
 * @param {FsBinding.Path} path
 * @param {Rules} rules
 * @returns {Steps<void>}
 */
function* removeTree(path, { force, recursive, maxRetries, retryDelay }) {
  const stats = yield statCall('lstat', path, false, force ? GONE : undefined);
  if (stats?.isDirectory() && !recursive)
    throw refusal('ERR_FS_EISDIR', 'rm', path, 'is a directory');
  for (let attempt = 1; ; attempt++) {
    try {
      return yield* removeEntry(path);
    } catch (error) {
      if (attempt > maxRetries || !WORTH_RETRYING.includes(codeOf(error))) throw error;
    }
    yield pause(attempt * retryDelay);
  }
}

/** @type {import('./styles.js').Operation} */
function rm(path, options) {
  path = toPath(path);
  if (options !== undefined) validateObject(options, 'options');
  const rules = { force: false, recursive: false, maxRetries: 0, retryDelay: 100, ...options };
  validateBoolean(rules.force, 'options.force');
  validateBoolean(rules.recursive, 'options.recursive');
  validateInt32(rules.retryDelay, 'options.retryDelay', 0);
  validateUint32(rules.maxRetries, 'options.maxRetries');
  return sequence(removeTree(path, rules));
}

module.exports = { rm };
