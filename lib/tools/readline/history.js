'use strict';

const { validateArray, validateNumber } = require('../../base/validate.js');

const DEFAULT_SIZE = 30;

/** Past entries, newest first, and the place reached in browsing them. */
class History {
  /** -1 is the line being typed, and the length is one step beyond the oldest entry. */
  index = -1;
  /** Entries are saved as they are added, so none is ever waiting to be. */
  isFlushing = false;
  /** @type {((entry: string) => void) | undefined} */
  onAdd = undefined;
  /** @type {(() => void) | undefined} Told of a step into a history that has no entries. */
  onEmpty = undefined;

  /** @param {{ history?: string[], size?: number, removeHistoryDuplicates?: boolean }} options */
  constructor({ history = [], size = DEFAULT_SIZE, removeHistoryDuplicates = false }) {
    validateArray(history, 'history');
    validateNumber(size, 'size', 0);
    this.history = history;
    this.size = size;
    this.removesDuplicates = removeHistoryDuplicates;
  }

  /**
   * @param {string} entry
   * @returns {boolean} False if such an entry is not kept.
   */
  add(entry) {
    const { history } = this;
    this.index = -1;
    if (this.size === 0 || entry.trim() === '') return false;
    if (history[0] === entry) return true;
    const duplicate = this.removesDuplicates ? history.indexOf(entry) : -1;
    if (duplicate !== -1) history.splice(duplicate, 1);
    if (history.unshift(entry) > this.size) history.pop();
    this.onAdd?.(entry);
    return true;
  }

  /**
   * Moves to the next entry that starts with `prefix` and differs from the one shown.
   * @param {1 | -1} direction 1 is older.
   * @param {string} prefix
   * @param {string} shown
   * @returns {string | undefined} `prefix` itself beyond either end; undefined if already there.
   */
  step(direction, prefix, shown) {
    const { history } = this;
    const end = direction === 1 ? history.length : -1;
    if (history.length === 0) this.onEmpty?.();
    if (this.index === end || history.length === 0) return undefined;
    for (
      this.index += direction;
      this.index >= 0 && this.index < history.length;
      this.index += direction
    ) {
      const entry = history[this.index];
      if (entry.startsWith(prefix) && entry !== shown) return entry;
    }
    return prefix;
  }
}

module.exports = { History };
