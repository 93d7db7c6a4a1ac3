'use strict';

// Where an FSWatcher's events come from: one kernel watch, or one for each directory of a tree,
// since Linux has no recursive watch.

const { basename, join, resolve } = require('../../base/path/posix.js');
const { fileError } = require('../../base/system-errors.js');
const { constants } = require('./constants.js');
const { mapEntries } = require('./dirent.js');
const { codeOf } = require('./errors.js');
const { NO_ENTRY, statCall } = require('./metadata.js');

const files = binding('fs');
const native = binding('fsWatch');

/** @typedef {(type: 'rename' | 'change', name: string) => void} Report */
/** @typedef {Parameters<Report>} Change */

/** @param {string} path */
const lstat = (path) => statCall('lstat', path, false, NO_ENTRY).run();

/**
 * @param {number} errno
 * @param {FsBinding.Path} path
 */
function watchError(errno, path) {
  const error = Object.assign(fileError(errno, 'watch', path), { filename: `${path}` });
  if (error.code === 'ENOSPC') {
    error.message = `ENOSPC: System limit for number of file watchers reached, watch '${path}'`;
  }
  return error;
}

/** A file, or the entries of one directory. */
class PathWatch {
  #handle;

  /**
   * @param {FsBinding.Path} path
   * @param {boolean} raw Whether names are wanted as bytes.
   * @param {Report} report
   * @param {(error: Error) => void} onError
   */
  constructor(path, raw, report, onError) {
    const handle = native.watch(path, raw, (status, renamed, name) => {
      if (status >= 0) return report(renamed ? 'rename' : 'change', name);
      this.close();
      return onError(watchError(status, path));
    });
    if (typeof handle === 'number') throw watchError(handle, path);
    this.#handle = handle;
  }

  /** @param {boolean} ref */
  setRef(ref) {
    native.setRef(this.#handle, ref);
  }

  close() {
    native.close(this.#handle);
  }
}

/** A directory and all below it. Links are reported and not followed. */
class TreeWatch {
  #root;
  #ignores;
  #report;
  #onError;
  #ref = true;
  #rootIsFile;
  #isRootGone = false;
  /** @type {Map<string, { watch: PathWatch, names: Set<string> }>} By relative path. */
  #directories = new Map();

  /**
   * @param {string} root
   * @param {(path: string) => boolean} ignores
   * @param {Report} report
   * @param {(error: Error) => void} onError
   */
  constructor(root, ignores, report, onError) {
    this.#root = resolve(root);
    this.#ignores = ignores;
    this.#report = report;
    this.#onError = onError;
    try {
      this.#add('', []);
      this.#rootIsFile = statCall('stat', this.#root, false, NO_ENTRY).run()?.isFile();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** @param {boolean} ref */
  setRef(ref) {
    this.#ref = ref;
    for (const { watch } of this.#directories.values()) watch.setRef(ref);
  }

  close() {
    for (const watch of this.#forget('').watches) watch.close();
  }

  /**
   * Watches first and lists second, so that nothing made in between is missed.
   * @param {string} directory
   * @param {string[]} found Gains the path of everything inside.
   */
  #add(directory, found) {
    const path = join(this.#root, directory);
    /** @type {Report} */
    const report = (type, name) => this.#onEvent(directory, type, name);
    const watch = new PathWatch(path, false, report, this.#onError);
    watch.setRef(this.#ref);
    const names = new Set();
    this.#directories.set(directory, { watch, names });

    const entries = files.scandir(path, false, false);
    if (typeof entries === 'number') return;
    for (const { name, type } of mapEntries(entries, (name, type) => ({ name, type }))) {
      const child = join(directory, name);
      if (this.#ignores(child)) continue;
      names.add(name);
      found.push(child);
      if (type === constants.UV_DIRENT_DIR) this.#addIfStillThere(child, found);
    }
  }

  /**
   * @param {string} directory
   * @param {string[]} found
   */
  #addIfStillThere(directory, found) {
    try {
      this.#add(directory, found);
    } catch (error) {
      if (!NO_ENTRY.includes(codeOf(error))) throw error;
    }
  }

  /**
   * Takes a directory and all below it off the books, and leaves their watches open.
   * @param {string} directory
   * @param {{ watches: PathWatch[], paths: string[] }} [forgotten]
   */
  #forget(directory, forgotten = { watches: [], paths: [] }) {
    const watched = this.#directories.get(directory);
    if (watched === undefined) return forgotten;
    this.#directories.delete(directory);
    forgotten.watches.push(watched.watch);
    for (const name of watched.names) {
      this.#forget(join(directory, name), forgotten);
      forgotten.paths.push(join(directory, name));
    }
    return forgotten;
  }

  /**
   * @param {string} directory
   * @param {'rename' | 'change'} type
   * @param {string} name
   */
  #onEvent(directory, type, name) {
    if (this.#ignores(join(directory, name))) return;
    /** @type {Change[]} */
    let changes = [];
    try {
      changes = this.#rootIsFile ? [[type, name]] : this.#reconcile(directory, name);
    } catch (error) {
      this.#onError(/** @type {Error} */ (error));
    }
    // A listener may close the watcher part of the way through.
    for (const change of changes) if (this.#directories.size > 0) this.#report(...change);
  }

  /**
   * As on Node, what is reported is how an entry differs from what was known, whatever the kernel
   * called the event. So a file that is replaced has changed, and one that came and went is unseen.
   * @param {string} directory
   * @param {string} name
   * @returns {Change[]}
   */
  #reconcile(directory, name) {
    const names = this.#directories.get(directory)?.names ?? new Set();
    const path = join(directory, name);
    const stats = lstat(join(this.#root, path));
    const wasKnown = names.has(name);
    if (stats === undefined && !wasKnown) {
      // A watch also reports on itself, under its own name. Its parent, if any, says so too.
      const isRootGone = directory === '' && name === basename(this.#root) && !lstat(this.#root);
      const isNews = isRootGone && !this.#isRootGone;
      this.#isRootGone ||= isRootGone;
      return isNews ? [['rename', '']] : [];
    }
    if (stats === undefined) names.delete(name);
    else names.add(name);

    // It may be another directory under the old name, which needs watches of its own.
    const old = this.#forget(path);
    /** @type {string[]} */
    const found = [];
    try {
      if (stats?.isDirectory()) this.#addIfStillThere(path, found);
    } finally {
      for (const watch of old.watches) watch.close();
    }
    if (stats === undefined) return [['rename', path]];
    const cameOrWent = [...new Set(old.paths).symmetricDifference(new Set(found))];
    const inside = cameOrWent.map((each) => /** @type {Change} */ (['rename', each]));
    if (!wasKnown) return [['rename', path], ...inside];
    return stats.isDirectory() ? inside : [...inside, ['change', path]];
  }
}

module.exports = { PathWatch, TreeWatch };
