'use strict';

// cp: copies a file, a link or a whole tree.

const { incompatibleOptions, invalidReturnValue } = require('../../base/errors.js');
const { dirname, isAbsolute, join, resolve } = require('../../base/path/posix.js');
const {
  validateBoolean,
  validateFunction,
  validateInteger,
  validateObject,
} = require('../../base/validate.js');
const { toPath } = require('./arguments.js');
const { mkdir, readdir } = require('./directories.js');
const { codeOf, refusal } = require('./errors.js');
const { NO_ENTRY, chmod, statCall, utimes } = require('./metadata.js');
const { copyFile, readlink, symlink, unlink } = require('./names.js');
const { awaited, sequence, together } = require('./task.js');

/** @template T @typedef {import('./task.js').Steps<T>} Steps */
/** @typedef {import('./stats.js').FileStats} FileStats Always with BigInt fields here. */
/** @typedef {{ src: string, dest: string, source: FileStats, existing?: FileStats }} Pair */

const ALL_COPY_FLAGS = 7;
const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

/**
 * @typedef {typeof SWITCHES & { mode: number, filter?: (src: string, dest: string) => any }} Rules
 */

/**
 * @param {any} options
 * @returns {Rules}
 */
function toRules(options = {}) {
  validateObject(options, 'options');
  const rules = { ...SWITCHES, ...options };
  for (const name of Object.keys(SWITCHES)) validateBoolean(rules[name], `options.${name}`);
  rules.mode ??= 0;
  validateInteger(rules.mode, 'mode', 0, ALL_COPY_FLAGS);
  if (rules.dereference && rules.verbatimSymlinks) {
    throw incompatibleOptions('dereference', 'verbatimSymlinks');
  }
  if (rules.filter !== undefined) validateFunction(rules.filter, 'options.filter');
  return rules;
}

/**
 * Whether `inner` is `outer` or lies below it, going by their names.
 * @param {string} outer
 * @param {string} inner
 */
function contains(outer, inner) {
  return join(resolve(inner), '/').startsWith(join(resolve(outer), '/'));
}

/**
 * @param {FileStats} one
 * @param {FileStats | undefined} other
 */
function isSameFile(one, other) {
  return one.ino === other?.ino && one.dev === other?.dev;
}

/**
 * @param {string} src
 * @param {string} dest
 */
function intoItself(src, dest) {
  const message = `cannot copy ${src} to a subdirectory of self ${dest}`;
  return refusal('ERR_FS_CP_EINVAL', 'cp', dest, message);
}

/** @param {string} dest */
function alreadyExists(dest) {
  return refusal('ERR_FS_CP_EEXIST', 'cp', dest, `${dest} already exists`);
}

/** @param {Pair} pair */
function checkCompatible({ src, dest, source, existing }) {
  if (isSameFile(source, existing)) {
    throw refusal('ERR_FS_CP_EINVAL', 'cp', dest, 'src and dest cannot be the same');
  }
  if (source.isDirectory() && existing?.isDirectory() === false) {
    const message = `cannot overwrite non-directory ${dest} with directory ${src}`;
    throw refusal('ERR_FS_CP_DIR_TO_NON_DIR', 'cp', dest, message);
  }
  if (!source.isDirectory() && existing?.isDirectory()) {
    const message = `cannot overwrite directory ${dest} with non-directory ${src}`;
    throw refusal('ERR_FS_CP_NON_DIR_TO_DIR', 'cp', dest, message);
  }
  if (source.isDirectory() && contains(src, dest)) throw intoItself(src, dest);
}

class Copier {
  #style;
  #rules;

  /**
   * @param {import('./styles.js').Style} style
   * @param {Rules} rules
   */
  constructor(style, rules) {
    this.#style = style;
    this.#rules = rules;
  }

  /**
   * @param {string} src
   * @param {string} dest
   * @returns {Steps<void>}
   */
  *copyRoot(src, dest) {
    const pair = yield* this.#examine(src, dest);
    if (pair === undefined) return;
    // A link among the destination's ancestors can lead back into the source.
    const sourceParent = dirname(resolve(src));
    for (let up = dirname(resolve(dest)); up !== sourceParent && up !== '/'; up = dirname(up)) {
      if (isSameFile(pair.source, yield statCall('stat', up, true, NO_ENTRY))) {
        throw intoItself(src, dest);
      }
    }
    if ((yield statCall('stat', dirname(dest), false, ['ENOENT'])) === undefined) {
      yield mkdir.call(this.#style, dirname(dest), { recursive: true });
    }
    yield* this.#copy(pair);
  }

  /**
   * @param {string} src
   * @param {string} dest
   * @returns {Steps<Pair | undefined>} Nothing if the filter leaves it out.
   */
  *#examine(src, dest) {
    const { filter } = this.#rules;
    if (filter) {
      const verdict = filter(src, dest);
      if (this.#style.sync && typeof verdict?.then === 'function') {
        throw invalidReturnValue('boolean', 'filter', verdict);
      }
      if (!(yield awaited(verdict))) return undefined;
    }
    const [source, existing] = yield together([this.#look(src), this.#look(dest, ['ENOENT'])]);
    const pair = { src, dest, source, existing };
    checkCompatible(pair);
    return pair;
  }

  /**
   * @param {string} path
   * @param {string[]} [tolerate]
   */
  #look(path, tolerate) {
    return statCall(this.#rules.dereference ? 'stat' : 'lstat', path, true, tolerate);
  }

  /**
   * @param {Pair} pair
   * @returns {Steps<void>}
   */
  *#copy(pair) {
    const { src, dest } = pair;
    // Node looks a second time, which an asynchronous caller can tell from the number of trips.
    if (!this.#style.sync) pair.source = yield this.#look(src);
    const { source } = pair;
    if (source.isSocket()) {
      throw refusal('ERR_FS_CP_SOCKET', 'cp', dest, `cannot copy a socket file: ${dest}`);
    }
    if (source.isFIFO()) {
      throw refusal('ERR_FS_CP_FIFO_PIPE', 'cp', dest, `cannot copy a FIFO pipe: ${dest}`);
    }
    if (source.isDirectory()) yield* this.#copyDirectory(pair);
    else if (source.isSymbolicLink()) yield* this.#copyLink(pair);
    else yield* this.#copyFile(pair);
  }

  /**
   * @param {Pair} pair
   * @returns {Steps<void>}
   */
  *#copyFile({ src, dest, source, existing }) {
    const style = this.#style;
    const { force, errorOnExist, mode, preserveTimestamps } = this.#rules;
    if (existing && !force) {
      if (errorOnExist) throw alreadyExists(dest);
      return;
    }
    if (existing) yield unlink.call(style, dest);
    yield copyFile.call(style, src, dest, mode);
    if (preserveTimestamps) {
      // Copying has just changed the access time.
      const { atime, mtime } = yield statCall('stat', src, false);
      yield utimes.call(style, dest, atime, mtime);
    }
    yield chmod.call(style, dest, Number(source.mode));
  }

  /**
   * @param {Pair} pair
   * @returns {Steps<void>}
   */
  *#copyDirectory({ src, dest, source, existing }) {
    const style = this.#style;
    const { recursive, force, errorOnExist } = this.#rules;
    if (!recursive) throw refusal('ERR_FS_EISDIR', 'cp', src, `${src} is a directory (not copied)`);
    if (existing && errorOnExist && !force) throw alreadyExists(dest);
    if (!existing) yield mkdir.call(style, dest);
    for (const name of yield readdir.call(style, src)) {
      const pair = yield* this.#examine(join(src, name), join(dest, name));
      if (pair) yield* this.#copy(pair);
    }
    // Last, or a read-only directory could not be filled.
    if (!existing) yield chmod.call(style, dest, Number(source.mode));
  }

  /**
   * @param {Pair} pair
   * @returns {Steps<void>}
   */
  *#copyLink({ src, dest, existing }) {
    const style = this.#style;
    let target = yield readlink.call(style, src);
    if (!this.#rules.verbatimSymlinks && !isAbsolute(target))
      target = resolve(dirname(src), target);
    if (existing) {
      try {
        const replaced = resolve(dirname(dest), yield readlink.call(style, dest));
        yield* this.#checkRelink(src, dest, resolve(dirname(src), target), replaced);
        yield unlink.call(style, dest);
      } catch (error) {
        // What is there is no link. It stays, and making the link reports EEXIST.
        if (codeOf(error) !== 'EINVAL') throw error;
      }
    }
    yield symlink.call(style, target, dest);
  }

  /**
   * Refuses to swap a link to a directory for one that leads above or below it.
   * @param {string} src
   * @param {string} dest
   * @param {string} target
   * @param {string} replaced
   * @returns {Steps<void>}
   */
  *#checkRelink(src, dest, target, replaced) {
    if (!(yield statCall('stat', src, false, NO_ENTRY))?.isDirectory()) return;
    if (contains(target, replaced)) throw intoItself(target, replaced);
    if (contains(replaced, target)) {
      const message = `cannot overwrite ${replaced} with ${target}`;
      throw refusal('ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY', 'cp', dest, message);
    }
  }
}

/** @type {import('./styles.js').Operation} */
function cp(src, dest, options) {
  const copier = new Copier(this, toRules(options));
  return sequence(copier.copyRoot(`${toPath(src, 'src')}`, `${toPath(dest, 'dest')}`));
}

module.exports = { cp };
