'use strict';

// What the callback and promise interfaces of node:readline share. The methods that start with an
// underscore are those that packages override or call, such as `_writeToOutput` to hide a password,
// and the steps that the REPL takes over.

const { StringDecoder } = require('../../core/text/string-decoder.js');
const { now } = require('../../prelude/clock.js');
const { nextTick } = require('../../prelude/ticks.js');
const { AbortError, abortError, codedError, invalidArgValue } = require('../../base/errors.js');
const { addAbortListener } = require('../../core/events/abort-listener.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { validateAbortSignal, validateString, validateUint32 } = require('../../base/validate.js');
const { complete } = require('./completion.js');
const { Editor } = require('./editor.js');
const { History } = require('./history.js');
const { Keymap, LINE_ENDING } = require('./keymap.js');
const { ESCAPE_TIMEOUT, emitKeypressEvents } = require('./keypress.js');

const MIN_CRLF_DELAY = 100;
/** Unread lines at which iterating pauses the input. */
const ITERATOR_BACKLOG = 1024;

/**
 * @typedef {ReadlineInterface} Readline
 *
 * @typedef {object} Question
 * @property {string} outerPrompt
 * @property {(answer: string) => void} answer
 * @property {(error: Error) => void} fail
 * @property {Disposable} [listening]
 */

/** The state that is no business of an interface's users. */
class Internals {
  decoder = new StringDecoder('utf8');
  /** Input after the last line ending. */
  unfinished = '';
  /** @type {number | undefined} When the last input, if it was a carriage return, came. */
  returnAt = undefined;
  /** @type {Question | undefined} */
  question = undefined;
  /** @type {AsyncIterableIterator<string> | undefined} */
  lines = undefined;

  /** @param {Readline} rl */
  constructor(rl) {
    this.editor = new Editor(rl);
    this.keymap = new Keymap(this.editor);
  }
}

const kInternals = Symbol('internals');

/**
 * @param {any} rl
 * @returns {Internals}
 */
function internalsOf(rl) {
  return rl[kInternals];
}

/** @param {Readline} rl */
function checkOpen(rl) {
  if (rl.closed) throw codedError(Error, 'ERR_USE_AFTER_CLOSE', 'readline was closed');
}

/**
 * Ends the pending question, if any, and gives it back.
 * @param {Readline} rl
 */
function takeQuestion(rl) {
  const internals = internalsOf(rl);
  const { question } = internals;
  if (question === undefined) return undefined;
  internals.question = undefined;
  rl._prompt = question.outerPrompt;
  question.listening?.[Symbol.dispose]();
  return question;
}

/**
 * @param {Readline} rl
 * @param {string} query
 * @param {any} signal
 * @param {Question['answer']} answer
 * @param {Question['fail']} fail Told of an abort.
 */
function ask(rl, query, signal, answer, fail) {
  validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) return fail(abortError(signal));
  checkOpen(rl);
  const internals = internalsOf(rl);
  if (internals.question === undefined) {
    const cancel = () => {
      takeQuestion(rl);
      rl.clearLine();
      fail(abortError(signal));
    };
    const listening = signal && addAbortListener(signal, cancel);
    internals.question = { outerPrompt: rl._prompt, answer, fail, listening };
    rl._prompt = query;
  }
  return rl.prompt();
}

/** @type {Partial<Readline> & ThisType<Readline>} */
const methods = {
  get columns() {
    return this.output?.columns || Infinity;
  },

  get history() {
    return this.historyManager.history;
  },

  set history(entries) {
    this.historyManager.history = entries;
  },

  get historyIndex() {
    return this.historyManager.index;
  },

  set historyIndex(index) {
    this.historyManager.index = index;
  },

  get historySize() {
    return this.historyManager.size;
  },

  set historySize(size) {
    this.historyManager.size = size;
  },

  setPrompt(prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  prompt(preserveCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || process.env.TERM === 'dumb') return this._writeToOutput(this._prompt);
    if (!preserveCursor) this.cursor = 0;
    return this._refreshLine();
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  },

  pause() {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  write(data, key) {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  },

  clearLine() {
    internalsOf(this).editor.startAfresh();
  },

  getCursorPos() {
    return internalsOf(this).editor.screen.cursorPosition();
  },

  [Symbol.asyncIterator]() {
    const options = { close: ['close'], highWaterMark: ITERATOR_BACKLOG };
    const { iterateEvents } = require('../../core/events/waiting.js');
    // Lines may be left to read after closing, when pausing and resuming are errors.
    const source = Object.create(this, {
      on: { value: this.on.bind(this) },
      removeListener: { value: this.removeListener.bind(this) },
      pause: { value: () => this.closed || this.pause() },
      resume: { value: () => this.closed || this.resume() },
    });
    return (internalsOf(this).lines ??= iterateEvents(source, 'line', options, (args) => args[0]));
  },

  [Symbol.dispose]() {
    this.close();
  },

  _writeToOutput(text) {
    validateString(text, 'stringToWrite');
    this.output?.write(text);
  },

  _setRawMode(isRaw) {
    const wasRaw = this.input.isRaw;
    if (typeof this.input.setRawMode === 'function') this.input.setRawMode(isRaw);
    return wasRaw;
  },

  _refreshLine() {
    internalsOf(this).editor.screen.draw();
  },

  _insertString(text) {
    internalsOf(this).editor.insert(text);
  },

  _ttyWrite(text, key) {
    internalsOf(this).keymap.press(text, key ?? {});
  },

  _normalWrite(chunk) {
    if (chunk === undefined) return;
    const internals = internalsOf(this);
    const text = internals.decoder.write(chunk);
    if (text === '') return;
    const skipped = this._endsReturn(text.endsWith('\r'), text.startsWith('\n')) ? 1 : 0;
    const lines = text.slice(skipped).split(LINE_ENDING);
    lines[0] = internals.unfinished + lines[0];
    internals.unfinished = /** @type {string} */ (lines.pop());
    for (let i = 0; i < lines.length; i++) this._onLine(lines[i]);
  },

  _endsReturn(endsWithReturn, startsWithNewline) {
    const internals = internalsOf(this);
    const { returnAt } = internals;
    internals.returnAt = endsWithReturn ? now() : undefined;
    return startsWithNewline && returnAt !== undefined && now() - returnAt <= this.crlfDelay;
  },

  _addHistory() {
    const { line } = this;
    if (!this.historyManager.add(line)) return line;
    this.emit('history', this.history);
    return line;
  },

  _line() {
    const line = this._addHistory();
    this.clearLine();
    this._onLine(line);
  },

  _onLine(line) {
    const question = takeQuestion(this);
    if (question === undefined) this.emit('line', line);
    else question.answer(line);
  },

  _onEnd() {
    const rest = this.terminal ? this.line : internalsOf(this).unfinished;
    if (rest !== '') this.emit('line', rest);
    this.close();
  },

  _abort(keyName) {
    this.close();
    takeQuestion(this)?.fail(new AbortError(`Aborted with ${keyName}`));
  },
};

/** @type {Record<string, (editor: Editor, argument: any) => unknown>} */
const LEGACY_EDITS = {
  _deleteLeft: (editor) => editor.deleteTo(editor.previous),
  _deleteRight: (editor) => editor.deleteTo(editor.next),
  _deleteWordLeft: (editor) => editor.deleteTo(editor.wordStart),
  _deleteWordRight: (editor) => editor.deleteTo(editor.deletedWordEnd),
  _deleteLineLeft: (editor) => editor.killTo(0),
  _deleteLineRight: (editor) => editor.killTo(editor.rl.line.length),
  _wordLeft: (editor) => editor.moveTo(editor.wordStart),
  _wordRight: (editor) => editor.moveTo(editor.wordEnd),
  _moveCursor: (editor, dx) => editor.moveTo(editor.rl.cursor + dx),
  _historyPrev: (editor) => editor.recall(1),
  _historyNext: (editor) => editor.recall(-1),
  _getCursorPos: (editor) => editor.screen.cursorPosition(),
  _getDisplayPos: (editor, text) => editor.screen.measure(text),
  _tabComplete: complete,
};

const basePrototype = Object.create(
  EventEmitter.prototype,
  Object.getOwnPropertyDescriptors(methods),
);
for (const [name, edit] of Object.entries(LEGACY_EDITS)) {
  basePrototype[name] = function (/** @type {unknown} */ argument) {
    return edit(internalsOf(this).editor, argument);
  };
}

/**
 * Listens to the streams until the interface closes.
 * @param {Readline} rl
 */
function connect(rl) {
  const { input, output } = rl;
  /** @type {[emitter: any, event: string, listener: (...args: any[]) => void][]} */
  const listeners = [
    [input, 'error', (error) => rl.emit('error', error)],
    [input, 'end', () => rl._onEnd()],
  ];
  if (rl.terminal) {
    emitKeypressEvents(input, rl);
    listeners.push([input, 'keypress', (text, key) => rl._ttyWrite(text, key)]);
    if (output) listeners.push([output, 'resize', () => rl._refreshLine()]);
    rl._setRawMode(true);
  } else {
    listeners.push([input, 'data', (chunk) => rl._normalWrite(chunk)]);
  }
  for (const [emitter, event, listener] of listeners) emitter.on(event, listener);
  rl.once('close', () => {
    for (const [emitter, event, listener] of listeners) emitter.removeListener(event, listener);
  });
  input.resume();
}

/**
 * @param {any} rl
 * @param {any[]} args `(options)` or `(input, output, completer, terminal)`.
 */
function initialize(rl, args) {
  const [input, output, completer, terminal] = args;
  const options = input?.input ? input : { input, output, completer, terminal };
  const { escapeCodeTimeout = ESCAPE_TIMEOUT, prompt = '> ', signal, tabSize = 8 } = options;
  validateUint32(tabSize, 'tabSize', 1);
  if (!Number.isFinite(escapeCodeTimeout)) {
    throw invalidArgValue('input.escapeCodeTimeout', escapeCodeTimeout);
  }
  if (options.completer !== undefined && typeof options.completer !== 'function') {
    throw invalidArgValue('completer', options.completer);
  }
  if (signal) validateAbortSignal(signal, 'options.signal');

  EventEmitter.call(rl);
  Object.assign(rl, {
    isCompletionEnabled: true,
    escapeCodeTimeout,
    tabSize,
    historyManager: new History({ ...options, size: options.historySize }),
    line: '',
    cursor: 0,
    output: options.output,
    input: options.input,
    crlfDelay: Math.max(MIN_CRLF_DELAY, options.crlfDelay || 0),
    completer: options.completer,
    terminal: Boolean(options.terminal === undefined ? options.output?.isTTY : options.terminal),
    _prompt: prompt,
  });
  Object.defineProperty(rl, kInternals, { value: new Internals(rl) });
  connect(rl);
  if (signal?.aborted) {
    nextTick(() => rl.close());
  } else if (signal) {
    const listening = addAbortListener(signal, () => rl.close());
    rl.once('close', () => listening[Symbol.dispose]());
  }
}

module.exports = { ask, basePrototype, initialize, internalsOf };
