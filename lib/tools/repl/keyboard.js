'use strict';

// The keys that a REPL adds to those of readline, at any terminal.

const { internalsOf } = require('../readline/interface.js');
const { chordOf } = require('../readline/keymap.js');
const { HistorySearch } = require('./search.js');
const { isIncomplete } = require('./syntax.js');

/** @typedef {import('../readline/keys.js').Key} Key */

class Keyboard {
  /** @type {((chord: string, text?: string) => boolean) | undefined} Says if it took a key. */
  firstRefusal = undefined;
  /** @type {string | undefined} What has come so far of a bracketed paste. */
  #pasted = undefined;
  #isWarnedOfExit = false;
  #session;
  #editor;
  #search;

  /** @param {import('./session.js').Session} session */
  constructor(session) {
    const { repl } = session;
    this.#session = session;
    this.#editor = internalsOf(repl).editor;
    this.#search = new HistorySearch(this.#editor);
    repl._ttyWrite = (text, key) => this.#receive(text, key ?? {});
    repl._addHistory = () => this.#addHistory();
    repl.on('SIGINT', () => this.#cancel());
    repl.on('SIGCONT', () => repl.displayPrompt(true));
  }

  /**
   * @param {unknown} text
   * @param {Key} key
   */
  #receive(text, key) {
    const { backlog, pending, repl } = this.#session;
    if (this.#pasted !== undefined) {
      if (key.name === 'paste-end') this.#endPaste(this.#pasted);
      else this.#pasted += text ?? '';
    } else if (key.name === 'paste-start') {
      this.#pasted = '';
    } else if (pending && chordOf(key) === 'ctrl-c') {
      this.#session.interrupt();
    } else {
      const isLastOfChunk = repl.isCompletionEnabled;
      backlog.run(() => {
        if (repl.closed) return;
        repl.isCompletionEnabled = isLastOfChunk;
        this.#press(text, key);
        repl.isCompletionEnabled = true;
      });
    }
  }

  /** @param {string} pasted */
  #endPaste(pasted) {
    this.#pasted = undefined;
    const text = pasted.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
    this.#session.backlog.run(() => {
      if (!this.#search.press('paste', text.replaceAll('\n', ''))) this.#editor.insert(text);
    });
  }

  /**
   * @param {unknown} text
   * @param {Key} key
   */
  #press(text, key) {
    const { repl } = this.#session;
    const chord = chordOf(key);
    const isPrintable = typeof text === 'string' && !key.ctrl && !key.meta && !/\p{Cc}/u.test(text);
    const printed = isPrintable ? text : undefined;
    if (chord !== 'ctrl-c') this.#isWarnedOfExit = false;

    if (chord === 'ctrl-d' && repl.editorMode) {
      repl.editorMode = false;
      repl._line();
    } else if (
      (process.env.TERM !== 'dumb' && this.#search.press(chord, printed)) ||
      this.firstRefusal?.(chord, printed)
    ) {
      this.#editor.screen.settle();
    } else {
      const keepsMargin = chord === 'return' && repl.editorMode && repl.isCompletionEnabled;
      const margin = keepsMargin ? repl.line.replace(/\S[^]*/, '') : '';
      internalsOf(repl).keymap.press(text, key);
      this.#editor.insert(margin);
    }
  }

  /** An entry goes in the history whole, once its last line is in. */
  #addHistory() {
    const session = this.#session;
    const { repl } = session;
    const { line } = repl;
    const isCode = session.evaluatesJavaScript && !session.commandIn(line);
    const entry = isCode ? session.buffer + line : line;
    if (repl.editorMode || (isCode && isIncomplete(`${entry}\n`))) return line;
    if (repl.historyManager.add(entry.replace(/\n+$/, ''))) repl.emit('history', repl.history);
    return line;
  }

  #cancel() {
    const session = this.#session;
    const { repl } = session;
    const isEmpty = repl.line === '' && session.buffer === '';
    repl.editorMode = false;
    repl.historyIndex = -1;
    repl.clearLine();
    repl.clearBufferedCommand();
    if (isEmpty && this.#isWarnedOfExit) {
      repl.close();
      return;
    }
    if (isEmpty) session.write('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
    this.#isWarnedOfExit = isEmpty;
    repl.displayPrompt();
  }
}

module.exports = { Keyboard };
