'use strict';

// Operations that give a file a name, take one away, or say where one leads.

const { validateOneOf } = require('../../base/validate.js');
const { toModeBits, toOptions, toPath } = require('./arguments.js');
const { decodeName, isUtf8 } = require('./encoding.js');
const { call } = require('./task.js');

const native = binding('fs');

/** @typedef {import('./styles.js').Operation} Operation */

/**
 * @param {'rename' | 'link' | 'symlink'} syscall
 * @param {FsBinding.Path} path
 * @param {FsBinding.Path} dest
 */
function twoPathCall(syscall, path, dest) {
  return call(syscall, (done) => native[syscall](path, dest, done), { path, dest });
}

/**
 * @param {'readlink' | 'realpath'} syscall
 * @param {unknown} file
 * @param {unknown} options
 */
function lookUp(syscall, file, options) {
  const { encoding } = toOptions(options);
  const path = toPath(file);
  return call(syscall, (done) => native[syscall](path, !isUtf8(encoding), done), {
    path,
    convert: (name) => decodeName(name, encoding),
  });
}

/** @type {Operation} */
function rename(oldPath, newPath) {
  return twoPathCall('rename', toPath(oldPath, 'oldPath'), toPath(newPath, 'newPath'));
}

/** @type {Operation} */
function link(existingPath, newPath) {
  return twoPathCall('link', toPath(existingPath, 'existingPath'), toPath(newPath, 'newPath'));
}

/** @type {Operation} */
function symlink(target, path, type) {
  validateOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
  return twoPathCall('symlink', toPath(target, 'target'), toPath(path));
}

/** @type {Operation} */
function unlink(path) {
  path = toPath(path);
  return call('unlink', (done) => native.unlink(path, done), { path });
}

/** @type {Operation} */
function copyFile(src, dest, mode) {
  src = toPath(src, 'src');
  dest = toPath(dest, 'dest');
  mode = toModeBits(mode);
  return call('copyfile', (done) => native.copyFile(src, dest, mode, done), { path: src, dest });
}

/** @type {Operation} */
function readlink(path, options) {
  return lookUp('readlink', path, options);
}

/**
 * The system's realpath(3), in one trip.
 * @type {Operation}
 */
function realpath(path, options) {
  return lookUp('realpath', path, options);
}

module.exports = { copyFile, link, readlink, realpath, rename, symlink, unlink };
