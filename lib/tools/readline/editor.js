'use strict';

// The editing operations on an interface's `line` and `cursor`. A line may hold newlines; a "row"
// is the part between two of them.

const { Screen } = require('./screen.js');

const UNDO_LIMIT = 2048;
const KILL_RING_SIZE = 32;
const WORD_BEFORE = /(?<=((?:[^\w\s]+|\w+)?\s*))/y;
const WORD_AFTER = /(?:\s+|[^\w\s]+|\w+)\s*/y;
const DELETED_WORD_AFTER = /(?:\s+|\W+|\w+)\s*/y;

/** @typedef {{ line: string, cursor: number }} Snapshot */

class Editor {
  /** @type {Snapshot[]} */
  #undoable = [];
  /** @type {Snapshot[]} */
  #redoable = [];
  /** @type {string[]} Deleted text, newest first. */
  #killRing = [];
  #killIndex = 0;
  /** @type {string | undefined} What was typed when browsing the history began. */
  historyPrefix = undefined;
  /** Whether the last key put back deleted text. */
  isYanking = false;

  /** @param {import('./interface.js').Readline} rl */
  constructor(rl) {
    this.rl = rl;
    this.screen = new Screen(rl);
  }

  /** The position one character before the cursor. */
  get previous() {
    const { line, cursor } = this.rl;
    return Math.max(cursor - ((line.codePointAt(cursor - 2) ?? 0) > 0xffff ? 2 : 1), 0);
  }

  get next() {
    const { line, cursor } = this.rl;
    return Math.min(cursor + ((line.codePointAt(cursor) ?? 0) > 0xffff ? 2 : 1), line.length);
  }

  get wordStart() {
    return this.rl.cursor - (this.#matchAtCursor(WORD_BEFORE)?.[1].length ?? 0);
  }

  get wordEnd() {
    return this.rl.cursor + (this.#matchAtCursor(WORD_AFTER)?.[0].length ?? 0);
  }

  get deletedWordEnd() {
    return this.rl.cursor + (this.#matchAtCursor(DELETED_WORD_AFTER)?.[0].length ?? 0);
  }

  /** @param {RegExp} pattern */
  #matchAtCursor(pattern) {
    pattern.lastIndex = this.rl.cursor;
    return pattern.exec(this.rl.line);
  }

  rowStart(at = this.rl.cursor) {
    return at === 0 ? 0 : this.rl.line.lastIndexOf('\n', at - 1) + 1;
  }

  rowEnd(at = this.rl.cursor) {
    const end = this.rl.line.indexOf('\n', at);
    return end === -1 ? this.rl.line.length : end;
  }

  /** @param {number} position */
  moveTo(position) {
    const cursor = Math.max(0, Math.min(position, this.rl.line.length));
    if (cursor === this.rl.cursor) return;
    this.rl.cursor = cursor;
    this.screen.placeCursor();
  }

  /**
   * @param {1 | -1} direction 1 is up.
   * @returns {boolean} False if there is no row that way.
   */
  moveToRow(direction) {
    const edge = direction === 1 ? this.rowStart() - 1 : this.rowEnd() + 1;
    if (edge < 0 || edge > this.rl.line.length) return false;
    const column = this.rl.cursor - this.rowStart();
    this.moveTo(Math.min(this.rowStart(edge) + column, this.rowEnd(edge)));
    return true;
  }

  #remember() {
    const { line, cursor } = this.rl;
    // Trimmed in bulk, since a paste adds one for each character.
    if (this.#undoable.push({ line, cursor }) > 2 * UNDO_LIMIT)
      this.#undoable.splice(0, UNDO_LIMIT);
  }

  /**
   * Replaces the text between two positions and puts the cursor after the replacement.
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  replace(start, end, text) {
    const { rl } = this;
    if (start === end && text === '') return;
    this.#remember();
    const isAppended = start >= rl.line.length;
    rl.line = isAppended ? rl.line + text : rl.line.slice(0, start) + text + rl.line.slice(end);
    rl.cursor = start + text.length;
    if (isAppended) this.screen.append(text);
    else this.screen.update();
  }

  /** @param {string} text */
  insert(text) {
    this.replace(this.rl.cursor, this.rl.cursor, text);
  }

  /**
   * Deletes from the cursor to a position on either side of it.
   * @param {number} position
   */
  deleteTo(position) {
    const { cursor, line } = this.rl;
    const [start, end] = [Math.min(cursor, position), Math.max(cursor, position)];
    this.replace(start, end, '');
    return line.slice(start, end);
  }

  /**
   * Deletes, keeping the text for `yank`.
   * @param {number} position
   */
  killTo(position) {
    const text = this.deleteTo(position);
    if (text === '') return this.screen.update();
    if (text !== this.#killRing[0])
      this.#killRing = [text, ...this.#killRing].slice(0, KILL_RING_SIZE);
    this.#killIndex = 0;
  }

  yank() {
    if (this.#killRing.length === 0) return;
    this.insert(this.#killRing[this.#killIndex]);
    this.isYanking = true;
  }

  /** Swaps the text just yanked for what was killed before it. */
  yankOlder() {
    const { cursor } = this.rl;
    const start = cursor - this.#killRing[this.#killIndex].length;
    this.#killIndex = (this.#killIndex + 1) % this.#killRing.length;
    this.replace(start, cursor, this.#killRing[this.#killIndex]);
    this.isYanking = true;
  }

  undo() {
    this.#restore(this.#undoable, this.#redoable);
  }

  redo() {
    this.#restore(this.#redoable, this.#undoable);
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   */
  #restore(from, to) {
    const snapshot = from.pop();
    if (snapshot === undefined) return;
    to.push({ line: this.rl.line, cursor: this.rl.cursor });
    this.show(snapshot.line, snapshot.cursor);
  }

  /**
   * @param {string} line
   * @param {number} [cursor]
   */
  show(line, cursor = line.length) {
    this.rl.line = line;
    this.rl.cursor = cursor;
    this.screen.update();
  }

  /** @param {1 | -1} direction 1 is older. */
  recall(direction) {
    const { rl } = this;
    const entry = rl.historyManager.step(direction, this.historyPrefix ?? '', rl.line);
    if (entry === undefined) return;
    this.#remember();
    this.show(entry);
  }

  /** Leaves the line on the screen and starts an empty one below. */
  startAfresh() {
    this.screen.leave();
    this.rl._writeToOutput('\r\n');
    this.rl.line = '';
    this.rl.cursor = 0;
    this.#undoable = [];
    this.#redoable = [];
  }
}

module.exports = { Editor };
