'use strict';

// Reports changes to files, in batches. It watches their folders, because many editors save a file
// by replacing it.

const { basename, dirname, join } = require('../../base/path/posix.js');
const { setTimeout } = require('../../prelude/timers.js');
const fs = require('../../io/fs/index.js');

/** One save is often several writes. */
const QUIET_MS = 200;

class Watcher {
  /** @type {Map<string, { handle: any, names: Set<string>, isWhole: boolean }>} By folder. */
  #folders = new Map();
  /** @type {Set<string>} */
  #changed = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #onChange;

  /** @param {(paths: string[]) => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /** @param {string} path It need not exist yet. */
  addFile(path) {
    this.#open(dirname(path), false)?.names.add(basename(path));
  }

  /**
   * @param {string} folder
   * @param {boolean} recursive
   */
  addFolder(folder, recursive) {
    const entry = this.#open(folder, recursive);
    if (entry) entry.isWhole = true;
  }

  /**
   * @param {string} folder
   * @param {boolean} recursive
   */
  #open(folder, recursive) {
    const key = recursive ? `${folder}/**` : folder;
    if (this.#folders.has(key)) return this.#folders.get(key);
    if (!fs.existsSync(folder)) return undefined;
    const entry = { handle: fs.watch(folder, { recursive }), names: new Set(), isWhole: false };
    entry.handle.on('change', (/** @type {string} */ type, /** @type {string} */ name) => {
      if (entry.isWhole || entry.names.has(name)) this.#note(join(folder, name ?? ''));
      // If the folder itself was removed, as builds do, this handle will hear no more.
      if (type === 'rename' && name === basename(folder) && !entry.isWhole) this.#rewatch(folder);
    });
    this.#folders.set(key, entry);
    return entry;
  }

  /** @param {string} folder */
  #rewatch(folder) {
    const entry = this.#folders.get(folder);
    if (entry === undefined) return;
    entry.handle.close();
    this.#folders.delete(folder);
    this.addFile(folder);
    for (const name of entry.names) this.addFile(join(folder, name));
  }

  /** @param {string} path */
  #note(path) {
    this.#changed.add(path);
    this.#timer ??= setTimeout(() => {
      const paths = [...this.#changed];
      this.#changed.clear();
      this.#timer = undefined;
      this.#onChange(paths);
    }, QUIET_MS);
  }

  close() {
    this.#timer?.close();
    for (const { handle } of this.#folders.values()) handle.close();
    this.#folders.clear();
  }
}

module.exports = { Watcher };
