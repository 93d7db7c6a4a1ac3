'use strict';

// What a person gets at the process's own terminal: an entry of many rows edited as one, in colour,
// with a hint of its completion and of its value.

const { colors, paint } = require('../../core/inspect/palette.js');
const { commonPrefix } = require('../readline/completion.js');
const { internalsOf } = require('../readline/interface.js');
const { highlight } = require('./highlight.js');
const { Peeker } = require('./peek.js');
const { preview } = require('./preview.js');
const { isIncomplete, parse, tokenize } = require('./syntax.js');

const INDENT = '  ';
/** Beyond this many characters, hints would slow typing down. */
const HINT_LIMIT = 2000;

class Composer {
  #session;
  #completer;
  #editor;
  #showsHints;

  /**
   * @param {import('./session.js').Session} session
   * @param {import('./completion.js').Completer} completer
   * @param {boolean} showsHints
   */
  constructor(session, completer, showsHints) {
    this.#session = session;
    this.#completer = completer;
    this.#showsHints = showsHints;
    this.#editor = internalsOf(session.repl).editor;
    this.#editor.screen.decorate = (line, isFinal) => this.#decorate(line, isFinal);
  }

  /** Whether the line is JavaScript, and not the answer to a question. */
  get #isCode() {
    const session = this.#session;
    return session.evaluatesJavaScript && internalsOf(session.repl).question === undefined;
  }

  get #wantsHints() {
    const { cursor, line, useColors } = this.#session.repl;
    const isAtEnd = cursor === line.length && cursor > 0 && cursor < HINT_LIMIT;
    const isSearching = this.#editor.screen.footer !== '';
    return this.#showsHints && useColors && this.#isCode && isAtEnd && !isSearching;
  }

  /** What Tab would add. */
  #ghost() {
    if (!this.#wantsHints) return '';
    const [candidates, typed] = this.#completer.suggest(this.#session.repl.line, false);
    const prefix = commonPrefix(candidates.filter((word) => word !== ''));
    return typed !== '' && prefix.startsWith(typed) ? prefix.slice(typed.length) : '';
  }

  /** @param {string} line */
  #preview(line) {
    const { buffer, repl } = this.#session;
    if (!this.#wantsHints || buffer !== '') return '';
    const statements = parse(line)?.body ?? [];
    const node = statements.length === 1 && statements[0].expression;
    if (!node || /Literal|ArrayExpression/.test(node.type)) return '';
    const seen = new Peeker(this.#session, false).peek(node);
    const text = seen === undefined ? '' : preview(seen.value, repl.columns - 1);
    return text === line.trim() ? '' : text;
  }

  /**
   * @param {string} line
   * @param {boolean} isFinal
   */
  #decorate(line, isFinal) {
    if (!this.#session.repl.useColors || !this.#isCode) return line;
    const painted = /^\s*\.[a-z]/i.test(line) ? line : highlight(line);
    if (isFinal) return painted;
    const ghost = this.#ghost();
    const value = this.#preview(line + ghost);
    this.#editor.screen.hint = value && paint(value, colors.gray);
    return painted + (ghost && paint(ghost, colors.gray));
  }

  /** Starts a row, indented as the code before it suggests. */
  #breakRow() {
    const editor = this.#editor;
    const { cursor, isCompletionEnabled, line } = editor.rl;
    // Pasted text brings its own indentation, and that of a template is part of its value.
    const last = isCompletionEnabled ? tokenize(line.slice(0, cursor)).at(-1) : undefined;
    if (last === undefined || last.isOpen) return editor.insert('\n');
    const margin = line.slice(editor.rowStart(), cursor).replace(/\S.*/, '');
    const opens =
      last.kind === 'sign' && last.start >= editor.rowStart() && /[([{]/.test(last.text);
    return editor.insert(`\n${margin}${opens ? INDENT : ''}`);
  }

  /** @returns {boolean} False if the entry is to be run. */
  #enter() {
    const session = this.#session;
    const editor = this.#editor;
    const { repl } = session;
    const lastRowStart = editor.rowStart(repl.line.length);
    const lastRow = repl.line.slice(lastRowStart);
    if (!repl.editorMode && session.commandIn(lastRow)) {
      if (lastRowStart === 0) return false;
      session.buffer += repl.line.slice(0, lastRowStart);
      repl.clearLine();
      repl._onLine(lastRow);
      return true;
    }
    if (!repl.editorMode) {
      if (!isIncomplete(`${session.buffer}${repl.line}\n`)) return false;
      if (repl.cursor >= lastRowStart) editor.moveTo(repl.line.length);
    }
    this.#breakRow();
    return true;
  }

  /** @param {string} closer Typed as the first thing on its row. */
  #dedent(closer) {
    const editor = this.#editor;
    const { cursor, isCompletionEnabled, line } = editor.rl;
    const margin = line.slice(editor.rowStart(), cursor);
    if (!isCompletionEnabled || margin.trim() !== '' || !margin.endsWith(INDENT)) return false;
    if (tokenize(line.slice(0, cursor)).at(-1)?.isOpen) return false;
    editor.replace(cursor - INDENT.length, cursor, closer);
    return true;
  }

  /**
   * @param {string} chord
   * @param {string} [text]
   * @returns {boolean} Whether it took the key.
   */
  press(chord, text) {
    const editor = this.#editor;
    const { rl } = editor;
    if (!this.#isCode) return false;
    if (chord === 'return' || chord === 'enter') {
      if (!rl._endsReturn(chord === 'return', chord === 'enter') && !this.#enter()) rl._line();
      return true;
    }
    if (chord === 'meta-return' || chord === 'meta-enter') {
      this.#breakRow();
      return true;
    }
    if (chord === 'tab' && rl.line.includes('\n') && rl.isCompletionEnabled) {
      const isInMargin = rl.line.slice(editor.rowStart(), rl.cursor).trim() === '';
      if (isInMargin) editor.insert(INDENT);
      return isInMargin;
    }
    if (chord === 'right' || chord === 'end') {
      editor.insert(this.#ghost());
      return false;
    }
    return text !== undefined && /^[)\]}]$/.test(text) && this.#dedent(text);
  }
}

module.exports = { Composer };
