'use strict';

const { constants } = require('./constants.js');

const TYPE = Symbol('type');

class Dirent {
  /**
   * @param {FsBinding.Path} name
   * @param {number} type One of the UV_DIRENT_* constants.
   * @param {FsBinding.Path} parentPath
   */
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this[TYPE] = type;
  }

  isDirectory() {
    return this[TYPE] === constants.UV_DIRENT_DIR;
  }

  isFile() {
    return this[TYPE] === constants.UV_DIRENT_FILE;
  }

  isBlockDevice() {
    return this[TYPE] === constants.UV_DIRENT_BLOCK;
  }

  isCharacterDevice() {
    return this[TYPE] === constants.UV_DIRENT_CHAR;
  }

  isSymbolicLink() {
    return this[TYPE] === constants.UV_DIRENT_LINK;
  }

  isFIFO() {
    return this[TYPE] === constants.UV_DIRENT_FIFO;
  }

  isSocket() {
    return this[TYPE] === constants.UV_DIRENT_SOCKET;
  }
}

const TYPE_BY_FORMAT = {
  [constants.S_IFDIR]: constants.UV_DIRENT_DIR,
  [constants.S_IFREG]: constants.UV_DIRENT_FILE,
  [constants.S_IFBLK]: constants.UV_DIRENT_BLOCK,
  [constants.S_IFCHR]: constants.UV_DIRENT_CHAR,
  [constants.S_IFLNK]: constants.UV_DIRENT_LINK,
  [constants.S_IFIFO]: constants.UV_DIRENT_FIFO,
  [constants.S_IFSOCK]: constants.UV_DIRENT_SOCKET,
};

/**
 * @param {string} name
 * @param {number} mode As in Stats.
 * @param {string} parentPath
 */
function direntFromMode(name, mode, parentPath) {
  return new Dirent(name, TYPE_BY_FORMAT[mode & constants.S_IFMT], parentPath);
}

/**
 * @template T
 * @param {FsBinding.Entries} entries
 * @param {(name: string, type: number) => T} convert
 */
function mapEntries(entries, convert) {
  const converted = [];
  for (let at = 0; at < entries.length; at += 2) {
    converted.push(convert(/** @type {string} */ (entries[at]), Number(entries[at + 1])));
  }
  return converted;
}

module.exports = { Dirent, direntFromMode, mapEntries };
