'use strict';

// The operations that node:fs and node:fs/promises derive their functions from.

const { onShutdown } = require('../../prelude/exit.js');
const descriptors = require('./descriptors.js');
const { mkdir, mkdtemp, readdir, rmdir } = require('./directories.js');
const metadata = require('./metadata.js');
const { copyFile, link, readlink, rename, symlink, unlink } = require('./names.js');

/** @typedef {import('./styles.js').Operation} Operation */

// Loggers such as pino count on a write that was asked for before process.exit() being made.
// A search must lose all that Node could.
onShutdown(() => binding('pool').finishWrites(binding('explore').isSimulated()));

/**
 * Stands in for an operation whose file loads on first use.
 * @param {string} name
 * @param {number} length
 * @param {() => Record<string, any>} load
 * @returns {Operation}
 */
function onDemand(name, length, load) {
  /** @type {Operation} */
  let operation;
  /** @type {Operation} */
  function standIn(...args) {
    operation ??= load()[name];
    return operation.apply(this, args);
  }
  return Object.defineProperties(standIn, { name: { value: name }, length: { value: length } });
}

/** Those that take a path, and so have all three forms. */
const onPaths = {
  access: metadata.access,
  appendFile: onDemand('appendFile', 3, () => require('./write-whole.js')),
  chmod: metadata.chmod,
  chown: metadata.chown,
  copyFile,
  cp: onDemand('cp', 3, () => require('./copy.js')),
  glob: onDemand('glob', 2, () => require('./glob.js')),
  lchown: metadata.lchown,
  link,
  lstat: metadata.lstat,
  lutimes: metadata.lutimes,
  mkdir,
  mkdtemp,
  open: descriptors.open,
  opendir: onDemand('opendir', 2, () => require('./dir.js')),
  readdir,
  readFile: onDemand('readFile', 2, () => require('./read-whole.js')),
  readlink,
  realpath: onDemand('realpath', 2, () => require('./resolve-links.js')),
  rename,
  rm: onDemand('rm', 2, () => require('./remove.js')),
  rmdir,
  stat: metadata.stat,
  statfs: metadata.statfs,
  symlink,
  truncate: descriptors.truncate,
  unlink,
  utimes: metadata.utimes,
  writeFile: onDemand('writeFile', 3, () => require('./write-whole.js')),
};

/** Those that take a descriptor. Their promise forms are the methods of FileHandle. */
const onDescriptors = {
  close: descriptors.close,
  fchmod: metadata.fchmod,
  fchown: metadata.fchown,
  fdatasync: descriptors.fdatasync,
  fstat: metadata.fstat,
  fsync: descriptors.fsync,
  ftruncate: descriptors.ftruncate,
  futimes: metadata.futimes,
  read: descriptors.read,
  readv: descriptors.readv,
  write: descriptors.write,
  writev: descriptors.writev,
};

module.exports = { onDescriptors, onPaths };
