'use strict';

// Keeps the terminal showing an interface's prompt and line, with the cursor in its place.

const { charWidth, stripEscapes } = require('../../core/inspect/width.js');
const { sequences } = require('../../io/tty/ansi.js');

/** @typedef {{ cols: number, rows: number }} Position */

const CONTINUATION_PROMPT = '| ';

const COLOR_OR_CHARACTER = /\x1b\[[\d;]*m|[^]/gu;

/** Follows the cursor over text that wraps. */
class Pen {
  cols = 0;
  rows = 0;

  /**
   * @param {number} width
   * @param {number} tabSize
   */
  constructor(width, tabSize) {
    this.width = width;
    this.tabSize = tabSize;
  }

  /**
   * A full row is left only by the next character, as terminals do it.
   * @param {string} char
   */
  advance(char) {
    if (char === '\t') {
      this.cols = Math.min(this.cols + this.tabSize - (this.cols % this.tabSize), this.width);
      return;
    }
    const cells = charWidth(char);
    if (char === '\n' || this.cols + cells > this.width) {
      this.rows++;
      this.cols = 0;
    }
    this.cols += cells;
  }
}

class Screen {
  /**
   * If set, the line is drawn through this, always whole, and once for each chunk of input.
   * @type {((line: string, isFinal: boolean) => string) | undefined}
   */
  decorate = undefined;
  /** A row below the line. */
  footer = '';
  /** The same, if there is no footer and the line is still being typed. */
  hint = '';
  /** Whether the prompt is showing and this is not in the middle of drawing it. */
  isAtRest = false;
  #isStale = false;
  /** What is on the screen before the cursor. Text and not a row, as a resize rewraps it. */
  #beforeCursor = '';
  #rl;

  /** @param {import('./interface.js').Readline} rl */
  constructor(rl) {
    this.#rl = rl;
  }

  get isBlank() {
    return this.#beforeCursor === '';
  }

  #newPen() {
    return new Pen(this.#rl.columns, this.#rl.tabSize);
  }

  /**
   * Where the next character goes after `text`.
   * @param {string} text
   * @returns {Position}
   */
  measure(text) {
    const pen = this.#newPen();
    for (const char of stripEscapes(text)) pen.advance(char);
    return pen.cols === pen.width
      ? { cols: 0, rows: pen.rows + 1 }
      : { cols: pen.cols, rows: pen.rows };
  }

  /** @param {string} line */
  #withPrompts(line) {
    return this.#rl.getPrompt() + line.replaceAll('\n', `\n${CONTINUATION_PROMPT}`);
  }

  #upToCursor() {
    return this.#withPrompts(this.#rl.line.slice(0, this.#rl.cursor));
  }

  cursorPosition() {
    return this.measure(this.#upToCursor());
  }

  /** @param {string} sequence */
  #control(sequence) {
    if (sequence !== '') this.#rl.output?.write(sequence);
  }

  /** The sequences that remove the prompt and line, and leave the cursor where they began. */
  #erasure() {
    const { rows } = this.measure(this.#beforeCursor);
    return [sequences.moveBy(0, -rows), sequences.moveTo(0), sequences.eraseBelow];
  }

  erase() {
    this.isAtRest = false;
    this.#control(this.#erasure().join(''));
    this.#beforeCursor = '';
  }

  /**
   * The part of `text` on the given rows.
   * @param {string} text
   * @param {number} first
   * @param {number} count
   */
  #rowsOf(text, first, count) {
    const pen = this.#newPen();
    let start = first === 0 ? 0 : -1;
    for (const { 0: unit, index } of text.matchAll(COLOR_OR_CHARACTER)) {
      if (unit[0] !== '\x1b') pen.advance(unit);
      if (start === -1 && pen.rows === first) start = unit === '\n' ? index + 1 : index;
      if (pen.rows === first + count) return `${text.slice(start, index)}\x1b[0m`;
    }
    return start === -1 ? '' : text.slice(start);
  }

  /** @param {boolean} [isFinal] Draws all of a line that is taller than the terminal. */
  draw(isFinal = false) {
    const rl = this.#rl;
    let text = this.#withPrompts(this.decorate?.(rl.line, isFinal) ?? rl.line);
    let beforeCursor = this.#upToCursor();
    // The cursor cannot go back to rows that have scrolled away, so those near it are shown.
    const height = Math.max((rl.output?.rows || Infinity) - 2, 1);
    if (this.decorate && !isFinal && this.measure(text).rows >= height) {
      const first = Math.max(this.measure(beforeCursor).rows - height + 1, 0);
      text = this.#rowsOf(text, first, height);
      beforeCursor = this.#rowsOf(beforeCursor, first, height);
    }
    const below = isFinal ? '' : this.footer || this.hint;
    if (below !== '') text += `\n${below}`;
    const end = this.measure(text);
    const cursor = this.measure(beforeCursor);
    // A space makes the terminal start the row that follows a full one.
    const filler = end.cols === 0 && text !== '' && !text.endsWith('\n') ? ' ' : '';
    const erasure = this.#erasure();
    const placing = [sequences.moveTo(cursor.cols), sequences.moveBy(0, cursor.rows - end.rows)];

    this.isAtRest = this.#isStale = false;
    if (this.decorate) {
      this.#control(erasure.join('') + text + filler + placing.join(''));
    } else {
      for (const sequence of erasure) this.#control(sequence);
      rl._writeToOutput(text);
      if (filler) rl._writeToOutput(filler);
      for (const sequence of placing) this.#control(sequence);
    }
    this.#beforeCursor = beforeCursor;
    this.isAtRest = true;
  }

  /** Draws the line, or leaves that to the last key of the chunk being read. */
  update() {
    if (this.decorate && !this.#rl.isCompletionEnabled) this.#isStale = true;
    else this.#rl._refreshLine();
  }

  /** Draws what `update` put off. */
  settle() {
    if (this.#isStale) this.update();
  }

  /** @param {string} text Just added at the end of the line. */
  append(text) {
    if (this.decorate || text.includes('\n')) return this.update();
    const before = this.#beforeCursor;
    const wraps =
      this.#rl.isCompletionEnabled && this.measure(before + text).rows > this.measure(before).rows;
    if (wraps && process.env.TERM !== 'dumb') return this.update();
    this.#beforeCursor += text;
    return this.#rl._writeToOutput(text);
  }

  /** Follows a change of `rl.cursor`. */
  placeCursor() {
    if (this.decorate) return this.update();
    const from = this.measure(this.#beforeCursor);
    const to = this.cursorPosition();
    if (from.rows !== to.rows) return this.update();
    this.#beforeCursor = this.#upToCursor();
    return this.#control(sequences.moveBy(to.cols - from.cols, 0));
  }

  /** Shows the end of the line, with the cursor there, and gives up its rows. */
  leave() {
    const rl = this.#rl;
    const { cursor } = rl;
    rl.cursor = rl.line.length;
    if (this.decorate) this.draw(true);
    else if (cursor !== rl.cursor) this.placeCursor();
    rl.cursor = cursor;
    this.forget();
  }

  /** For when the cursor is on a fresh row, whatever was drawn before. */
  forget() {
    this.#beforeCursor = '';
    this.isAtRest = this.#isStale = false;
  }

  clearAll() {
    this.forget();
    this.#control(sequences.moveTo(0, 0));
    this.#control(sequences.eraseBelow);
    this.update();
  }
}

module.exports = { CONTINUATION_PROMPT, Screen };
