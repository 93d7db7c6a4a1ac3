'use strict';

// The results of stat() and statfs().

const { codedError } = require('../../base/errors.js');
const { constants } = require('./constants.js');

const { S_IFMT, S_IFBLK, S_IFCHR, S_IFDIR, S_IFIFO, S_IFLNK, S_IFREG, S_IFSOCK } = constants;

/** @typedef {Stats & Record<string, any>} FileStats */

/**
 * @param {any} stats
 * @param {ArrayLike<number | bigint>} fields
 */
function setPlainFields(stats, fields) {
  stats.dev = fields[0];
  stats.mode = fields[1];
  stats.nlink = fields[2];
  stats.uid = fields[3];
  stats.gid = fields[4];
  stats.rdev = fields[5];
  stats.blksize = fields[6];
  stats.ino = fields[7];
  stats.size = fields[8];
  stats.blocks = fields[9];
}

/**
 * @constructor
 * @param {number[]} fields
 */
function Stats(fields) {
  setPlainFields(this, fields);
  this.atimeMs = fields[10] * 1e3 + fields[11] / 1e6;
  this.mtimeMs = fields[12] * 1e3 + fields[13] / 1e6;
  this.ctimeMs = fields[14] * 1e3 + fields[15] / 1e6;
  this.birthtimeMs = fields[16] * 1e3 + fields[17] / 1e6;
}

/**
 * @constructor
 * @param {bigint[]} fields
 */
function BigIntStats(fields) {
  setPlainFields(this, fields);
  const nanoseconds = (/** @type {number} */ at) => fields[at] * 1_000_000_000n + fields[at + 1];
  const [atimeNs, mtimeNs, ctimeNs, birthtimeNs] = [10, 12, 14, 16].map(nanoseconds);
  this.atimeMs = atimeNs / 1_000_000n;
  this.mtimeMs = mtimeNs / 1_000_000n;
  this.ctimeMs = ctimeNs / 1_000_000n;
  this.birthtimeMs = birthtimeNs / 1_000_000n;
  Object.assign(this, { atimeNs, mtimeNs, ctimeNs, birthtimeNs });
}

/** @type {Record<string, any>} */
const shared = {};

for (const [method, type] of Object.entries({
  isDirectory: S_IFDIR,
  isFile: S_IFREG,
  isBlockDevice: S_IFBLK,
  isCharacterDevice: S_IFCHR,
  isSymbolicLink: S_IFLNK,
  isFIFO: S_IFIFO,
  isSocket: S_IFSOCK,
})) {
  shared[method] = function () {
    return (Number(this.mode) & S_IFMT) === type;
  };
}

// Few callers want the dates, so each is made when first read.
for (const time of ['atime', 'mtime', 'ctime', 'birthtime']) {
  Object.defineProperty(shared, time, {
    get() {
      return (this[time] = new Date(Math.round(Number(this[`${time}Ms`]))));
    },
    set(value) {
      const attributes = { value, writable: true, enumerable: true, configurable: true };
      Reflect.defineProperty(this, time, attributes);
    },
    enumerable: true,
    configurable: true,
  });
  Object.defineProperty(shared, `${time}Instant`, {
    get() {
      throw codedError(Error, 'ERR_NO_TEMPORAL', 'Temporal is not supported in this environment');
    },
    configurable: true,
  });
}

Object.setPrototypeOf(Stats.prototype, shared);
Object.setPrototypeOf(BigIntStats.prototype, shared);

/**
 * @param {FsBinding.StatFields} fields
 * @returns {FileStats}
 */
function statsFrom(fields) {
  const Kind = typeof fields[0] === 'bigint' ? BigIntStats : Stats;
  return /** @type {FileStats} */ (new Kind(/** @type {any} */ (fields)));
}

/** @type {Function | undefined} */
let warnOfConstructor;

// What node:fs exports: good for instanceof, and deprecated as a constructor.
const PublicStats = {
  /** @param {number[]} fields */
  Stats: function (...fields) {
    const { deprecate } = require('../../base/deprecate.js');
    warnOfConstructor ??= deprecate(() => {}, 'fs.Stats constructor is deprecated.', 'DEP0180');
    warnOfConstructor?.();
    if (this instanceof Stats) Object.assign(this, new Stats(fields));
  },
}.Stats;
PublicStats.prototype = Stats.prototype;

class StatFs {
  /** @param {number[] | bigint[]} fields */
  constructor(fields) {
    const [type, bsize, frsize, blocks, bfree, bavail, files, ffree] = fields;
    Object.assign(this, { type, bsize, frsize, blocks, bfree, bavail, files, ffree });
  }
}

module.exports = { PublicStats, StatFs, statsFrom };
