'use strict';

// Operations that make, list and remove a directory.

const { invalidArgValue } = require('../../base/errors.js');
const { fileError } = require('../../base/system-errors.js');
const { validateBoolean, validateObject } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');
const { toMode, toOptions, toPath } = require('./arguments.js');
const { constants } = require('./constants.js');
const { Dirent, mapEntries } = require('./dirent.js');
const { childPath, decodeName, isUtf8 } = require('./encoding.js');
const { codeOf } = require('./errors.js');
const { call, sequence } = require('./task.js');

const native = binding('fs');

/** @typedef {import('./styles.js').Operation} Operation */

const SLASH = 0x2f;
const NOT_A_DIRECTORY = -20;
/** After any other failure, the directory may yet turn out to be there. */
const HOPELESS = ['EACCES', 'ENOSPC', 'ENOTDIR', 'EPERM'];

/** @type {Operation} */
function mkdir(path, options) {
  const onlyMode = typeof options === 'number' || typeof options === 'string';
  const { recursive = false, mode: requested } = onlyMode ? { mode: options } : (options ?? {});
  path = toPath(path);
  validateBoolean(recursive, 'options.recursive');
  const mode = toMode(requested, 0o777, onlyMode || this.promises ? 'mode' : 'options.mode');
  if (!recursive) return call('mkdir', (done) => native.mkdir(path, mode, done), { path });
  return sequence(makeWithParents(this, path, mode));
}

/** @param {FsBinding.Path} path */
function parentOf(path) {
  const slash = typeof path === 'string' ? path.lastIndexOf('/') : path.lastIndexOf(SLASH);
  return slash > 0 ? path.slice(0, slash) : undefined;
}

/**
 * Goes up to the deepest ancestor that exists or can be made, then back down, a trip for each try.
 * @param {import('./styles.js').Style} style
 * @param {FsBinding.Path} path
 * @param {number} mode
 * @returns {import('./task.js').Steps<string | undefined>} The first directory that it made.
 */
function* makeWithParents(style, path, mode) {
  const missing = [path];
  let climbing = true;
  let first;
  for (let next; (next = missing.pop()) !== undefined;) {
    const directory = next;
    const details = { path: style.sync ? path : directory };
    try {
      yield call('mkdir', (done) => native.mkdir(directory, mode, done), details);
      first ??= `${directory}`;
    } catch (error) {
      const parent = climbing && codeOf(error) === 'ENOENT' ? parentOf(directory) : undefined;
      if (parent !== undefined) {
        missing.push(directory, parent);
        continue;
      }
      if (HOPELESS.includes(codeOf(error))) throw error;
      const found = yield call('mkdir', (done) => native.modeOf(directory, done), {
        ...details,
        convert: (bits) => (bits & constants.S_IFMT) === constants.S_IFDIR,
        tolerate: missing.length > 0 || codeOf(error) !== 'EEXIST' ? ['ENOENT'] : [],
      });
      if (!found && missing.length > 0 && codeOf(error) === 'EEXIST') {
        throw fileError(NOT_A_DIRECTORY, 'mkdir', details.path);
      }
      if (!found) throw error;
    }
    climbing = false;
  }
  return first;
}

/** @type {Operation} */
function mkdtemp(prefix, options) {
  const { encoding } = toOptions(options);
  prefix = toPath(prefix, 'prefix');
  if (`${prefix}`.endsWith('X')) {
    warnOnce(
      'mkdtemp() templates ending with X are not portable. ' +
        'For details see: https://nodejs.org/api/fs.html',
    );
  }
  return call('mkdtemp', (done) => native.mkdtemp(prefix, !isUtf8(encoding), done), {
    path: `${prefix}XXXXXX`,
    convert: (name) => decodeName(name, encoding),
  });
}

/** @type {Operation} */
function rmdir(path, options) {
  path = toPath(path);
  if (options !== undefined) validateObject(options, 'options');
  if (options?.recursive !== undefined) {
    throw invalidArgValue('options.recursive', options.recursive, 'is no longer supported');
  }
  return call('rmdir', (done) => native.rmdir(path, done), { path });
}

/**
 * The path of a directory found under `root`, as a Dirent shows it.
 * @param {FsBinding.Path} root
 * @param {FsBinding.Path} relative
 */
function nestedPath(root, relative) {
  if (typeof root !== 'string' || typeof relative !== 'string') return childPath(root, relative);
  return require('../../base/path/posix.js').join(root, relative);
}

/** @type {Operation} */
function readdir(path, options) {
  const { encoding, withFileTypes, recursive } = toOptions(options);
  path = toPath(path);
  if (!this.promises) validateBoolean(recursive ?? false, 'options.recursive');
  const raw = !isUtf8(encoding);

  /** @type {(name: string, type: number) => unknown} */
  const toEntry = (name, type) => {
    if (!withFileTypes) return decodeName(name, encoding);
    const slash = recursive ? name.lastIndexOf('/') : -1;
    const parent =
      slash < 0
        ? path
        : nestedPath(path, decodeName(name.slice(0, slash), raw ? 'buffer' : 'utf8'));
    return new Dirent(decodeName(name.slice(slash + 1), encoding), type, parent);
  };
  return call('scandir', (done) => native.scandir(path, Boolean(recursive), raw, done), {
    path,
    convert: (entries) => mapEntries(entries, toEntry),
  });
}

module.exports = { mkdir, mkdtemp, nestedPath, readdir, rmdir };
