'use strict';

// Searching the history as one types: Ctrl-R for older entries and Ctrl-S for newer.

/** @type {Record<string, 1 | -1>} */
const DIRECTIONS = { 'ctrl-r': 1, 'ctrl-s': -1 };
const CANCEL = ['ctrl-c', 'ctrl-g', 'escape', 'meta-escape'];

class HistorySearch {
  /** @type {{ line: string, cursor: number } | undefined} The line before the search. */
  #before = undefined;
  #query = '';
  /** @type {1 | -1} 1 is older. */
  #direction = 1;
  #index = -1;
  #editor;

  /** @param {import('../readline/editor.js').Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /**
   * Shows the next entry that holds the query.
   * @param {boolean} mayStay Whether the entry shown will do.
   */
  #find(mayStay) {
    const { rl, screen } = this.#editor;
    const { history } = rl;
    const query = this.#query;
    /** @param {string} entry */
    const fits = (entry) => entry.includes(query) && (mayStay || entry !== rl.line);
    let index = Math.max(mayStay ? this.#index : this.#index + this.#direction, mayStay ? 0 : -1);
    while (index in history && !fits(history[index])) index += this.#direction;
    const isFound = query !== '' && index in history;
    const label = `${this.#direction === 1 ? 'bck' : 'fwd'}-i-search`;
    screen.footer = `${isFound || query === '' ? '' : 'failed-'}${label}: ${query}_`;
    if (!isFound) return screen.update();
    this.#index = index;
    return this.#editor.show(history[index], history[index].lastIndexOf(query));
  }

  /** @param {{ line: string, cursor: number }} outcome */
  #end({ line, cursor }) {
    this.#before = undefined;
    this.#editor.screen.footer = '';
    this.#editor.show(line, cursor);
  }

  /**
   * @param {string} chord
   * @param {string | undefined} text If the key is a printable one.
   * @returns {boolean} False if the key is not for the search, which then keeps what it found.
   */
  press(chord, text) {
    const { rl } = this.#editor;
    if (Object.hasOwn(DIRECTIONS, chord)) {
      if (this.#before === undefined) {
        this.#before = { line: rl.line, cursor: rl.cursor };
        this.#query = '';
        this.#index = -1;
      }
      this.#direction = DIRECTIONS[chord];
      this.#find(false);
    } else if (this.#before === undefined) {
      return false;
    } else if (CANCEL.includes(chord)) {
      this.#end(this.#before);
    } else if (chord === 'backspace') {
      this.#query = this.#query.replace(/.$/u, '');
      this.#find(true);
    } else if (text !== undefined) {
      this.#query += text;
      this.#find(true);
    } else {
      rl.historyIndex = this.#index;
      this.#end(rl);
      return false;
    }
    return true;
  }
}

module.exports = { HistorySearch };
