'use strict';

// The history on disk. docs/repl.md gives the format.

const fs = require('../../io/fs/index.js');
const { TextDecoder } = require('../../core/text/codecs.js');

const VERSION = 1;
const HEADER = `# gyre history ${VERSION}\n`;
const ANY_HEADER = /^# gyre history (\d+)\s*$/;
const OWNER_ONLY = 0o600;

/** @param {string} entry */
function toLine(entry) {
  return `${JSON.stringify(entry)}\n`;
}

/**
 * @param {string} line
 * @returns {string[]} Nothing for a damaged line.
 */
function fromLine(line) {
  try {
    const entry = JSON.parse(line);
    return typeof entry === 'string' ? [entry] : [];
  } catch {
    return [];
  }
}

/** Node's own file has an entry on each line, with the entry's rows in reverse and parted by CR. */
const nodeFormat = {
  /** @param {string} line */
  read: (line) => line.split('\r').reverse().join('\n'),
  /** @param {string} entry */
  write: (entry) => entry.split('\n').reverse().join('\r'),
};

class HistoryFile {
  #path;
  #size;
  /** A file that Node wrote stays as Node can read it. */
  #isNodes = false;

  /**
   * @param {string} path
   * @param {number} size How many entries to keep.
   */
  constructor(path, size) {
    this.#path = path;
    this.#size = size;
  }

  #read() {
    const text = new TextDecoder().decode(fs.readFileSync(this.#path));
    return {
      lines: text.split(/\r?\n/).filter((line) => line !== ''),
      isCutShort: /.$/.test(text),
    };
  }

  /** @param {string} text */
  #append(text) {
    fs.appendFileSync(this.#path, text, { mode: OWNER_ONLY });
  }

  /**
   * By way of a new file, so that a crash or a full disk leaves the old one.
   * @param {string} text
   */
  #replace(text) {
    const target = fs.realpathSync(this.#path);
    const draft = `${target}.${process.pid}`;
    try {
      fs.writeFileSync(draft, text, { mode: OWNER_ONLY });
      fs.renameSync(draft, target);
    } finally {
      fs.rmSync(draft, { force: true });
    }
  }

  /**
   * Makes the file if need be, and throws if it cannot be both read and written.
   * @returns {string[]} Its entries, newest first.
   */
  open() {
    this.#append('');
    const stats = fs.statSync(this.#path);
    if (!stats.isFile()) return [];
    const { lines, isCutShort } = this.#read();
    const version = ANY_HEADER.exec(lines[0] ?? '')?.[1];
    if (Number(version) > VERSION) {
      throw new Error(`its format, version ${version}, is that of a newer gyre`);
    }
    if (lines.length === 0) return [];
    this.#isNodes = version === undefined;
    if (this.#isNodes) return lines.slice(0, this.#size).map(nodeFormat.read);

    const entries = lines.slice(1).flatMap(fromLine);
    const kept = entries.slice(Math.max(entries.length - this.#size, 0));
    if (entries.length > 2 * this.#size && this.#size > 0) {
      this.#replace(HEADER + kept.map(toLine).join(''));
    } else if (isCutShort) {
      this.#append('\n');
    }
    return kept.reverse();
  }

  /**
   * Appends, so that REPLs that run side by side all keep their entries.
   * @param {string} entry
   */
  add(entry) {
    if (this.#isNodes) {
      const lines = [nodeFormat.write(entry), ...this.#read().lines];
      this.#replace(lines.slice(0, this.#size).join('\n'));
      return;
    }
    const stats = fs.statSync(this.#path, { throwIfNoEntry: false });
    if (stats?.isFile() && (stats.mode & 0o077) !== 0) fs.chmodSync(this.#path, OWNER_ONLY);
    this.#append((stats?.size ? '' : HEADER) + toLine(entry));
  }
}

/**
 * Loads a REPL's history from a file, and saves each new entry there.
 * @param {import('./server.js').Repl} repl
 * @param {string} path
 * @param {(error: Error) => void} onFailure Called at most once. Nothing is saved after it.
 */
function keepHistory(repl, path, onFailure) {
  const { historyManager } = repl;
  const file = new HistoryFile(path, historyManager.size);
  /** @param {() => void} task */
  const attempt = (task) => {
    try {
      task();
    } catch (error) {
      historyManager.onAdd = undefined;
      onFailure(/** @type {Error} */ (error));
    }
  };
  historyManager.onAdd = (entry) => attempt(() => file.add(entry));
  attempt(() => historyManager.history.push(...file.open()));
}

/** Throws if there is no home directory. */
function defaultHistoryPath() {
  return `${require('../../io/os/index.js').homedir()}/.gyre_history`;
}

module.exports = { defaultHistoryPath, keepHistory };
