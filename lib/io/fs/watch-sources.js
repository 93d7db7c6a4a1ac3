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
    this.#remove('');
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

  /** @param {string} directory */
  #remove(directory) {
    const watched = this.#directories.get(directory);
    if (watched === undefined) return;
    this.#directories.delete(directory);
    watched.watch.close();
    for (const name of watched.names) this.#remove(join(directory, name));
  }

  /**
   * @param {string} directory
   * @param {'rename' | 'change'} type
   * @param {string} name
   */
  #onEvent(directory, type, name) {
    const path = join(directory, name);
    if (this.#ignores(path)) return;
    let changed = [path];
    try {
      if (type === 'rename') changed = this.#reconcile(directory, name);
    } catch (error) {
      this.#onError(/** @type {Error} */ (error));
    }
    // A listener may close the watcher part of the way through.
    for (const each of changed) if (this.#directories.size > 0) this.#report(type, each);
  }

  /**
   * Brings the watches into line with an entry that came or went.
   * @param {string} directory
   * @param {string} name
   * @returns {string[]} The paths to report.
   */
  #reconcile(directory, name) {
    const names = this.#directories.get(directory)?.names ?? new Set();
    const path = join(directory, name);
    const stats = statCall('lstat', join(this.#root, path), false, NO_ENTRY).run();
    if (stats === undefined) {
      // A watch also reports on itself, under its own name. Its parent, if any, says so too.
      const aboutItself = !names.delete(name) && name === basename(join(this.#root, directory));
      if (aboutItself) return directory === '' ? [name] : [];
      this.#remove(path);
      return [path];
    }

    const wasKnown = names.has(name);
    names.add(name);
    // Another directory under an old name needs watches of its own.
    this.#remove(path);
    /** @type {string[]} */
    const found = [];
    if (stats.isDirectory()) this.#addIfStillThere(path, found);
    return wasKnown ? [path] : [path, ...found];
  }
}

module.exports = { PathWatch, TreeWatch };
