'use strict';

// What each key does at a terminal.

const { textWidth } = require('../../core/inspect/width.js');
const { complete } = require('./completion.js');

/** @typedef {import('./editor.js').Editor} Editor */
/** @typedef {import('./keys.js').Key} Key */
/** @typedef {(editor: Editor) => void} Action */

const LINE_ENDING = /\r\n|[\n\r\u2028\u2029]/;

/** @type {Action} */
function interrupt({ rl }) {
  if (rl.listenerCount('SIGINT') > 0) rl.emit('SIGINT');
  else rl._abort('Ctrl+C');
}

/** @type {Action} */
function endIfEmpty({ rl }) {
  if (rl.line === '') rl._abort('Ctrl+D');
}

/** @type {Action} */
function deleteOrEnd(editor) {
  if (editor.rl.line === '') endIfEmpty(editor);
  else editor.deleteTo(editor.next);
}

/** @type {Action} */
function rubOut({ previous, rl }) {
  rl._writeToOutput('\b \b'.repeat(textWidth(rl.line.slice(previous))));
  rl.line = rl.line.slice(0, previous);
  rl.cursor = previous;
}

/** @type {Action} */
function suspend({ rl, screen }) {
  if (rl.listenerCount('SIGTSTP') > 0) {
    rl.emit('SIGTSTP');
    return;
  }
  process.once('SIGCONT', () => {
    rl._setRawMode(true);
    if (!rl.paused) {
      rl.pause();
      rl.emit('SIGCONT');
    }
    rl._refreshLine();
  });
  screen.leave();
  rl._writeToOutput('\r\n');
  rl._setRawMode(false);
  process.kill(process.pid, 'SIGTSTP');
}

/** @type {(direction: 1 | -1) => Action} */
const moveOrRecall = (direction) => (editor) => {
  if (editor.moveToRow(direction)) return;
  editor.historyPrefix ??= editor.rl.line.slice(0, editor.rl.cursor);
  editor.recall(direction);
};

/** @type {[chords: string, action: Action][]} */
const BINDINGS = [
  ['left ctrl-b', (editor) => editor.moveTo(editor.previous)],
  ['right ctrl-f', (editor) => editor.moveTo(editor.next)],
  ['ctrl-left meta-left meta-b', (editor) => editor.moveTo(editor.wordStart)],
  ['ctrl-right meta-right meta-f', (editor) => editor.moveTo(editor.wordEnd)],
  ['home ctrl-a', (editor) => editor.moveTo(editor.rowStart())],
  ['end ctrl-e', (editor) => editor.moveTo(editor.rowEnd())],
  ['up', moveOrRecall(1)],
  ['down', moveOrRecall(-1)],
  ['ctrl-p', (editor) => editor.recall(1)],
  ['ctrl-n', (editor) => editor.recall(-1)],
  ['backspace ctrl-h', (editor) => editor.deleteTo(editor.previous)],
  ['delete', (editor) => editor.deleteTo(editor.next)],
  ['ctrl-w ctrl-backspace meta-backspace', (editor) => editor.deleteTo(editor.wordStart)],
  ['ctrl-delete meta-d meta-delete', (editor) => editor.deleteTo(editor.deletedWordEnd)],
  ['ctrl-u ctrl-shift-backspace', (editor) => editor.killTo(editor.rowStart())],
  ['ctrl-k ctrl-shift-delete', (editor) => editor.killTo(editor.rowEnd())],
  ['ctrl-y', (editor) => editor.yank()],
  ['\x1f', (editor) => editor.undo()],
  ['\x1e', (editor) => editor.redo()],
  ['ctrl-l', (editor) => editor.screen.clearAll()],
  ['ctrl-c', interrupt],
  ['ctrl-d', deleteOrEnd],
  ['ctrl-z', suspend],
];
const ACTIONS = new Map(
  BINDINGS.flatMap(([chords, action]) => chords.split(' ').map((chord) => [chord, action])),
);
/** All that a terminal without cursor movement can do. */
const DUMB_ACTIONS = new Map([
  ['ctrl-c', interrupt],
  ['ctrl-d', endIfEmpty],
  ['backspace', rubOut],
]);

/**
 * "ctrl-a", "meta-left", "up"
 * @param {Key} key
 */
function chordOf({ ctrl, meta, shift, name, sequence }) {
  const prefix = ctrl ? (shift ? 'ctrl-shift-' : 'ctrl-') : meta ? 'meta-' : '';
  return prefix + (name ?? sequence ?? '');
}

class Keymap {
  #editor;
  #lastChord = '';

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /**
   * @param {unknown} text
   * @param {Key} key
   */
  press(text, key) {
    const editor = this.#editor;
    const { rl } = editor;
    const chord = chordOf(key);
    const lastChord = this.#lastChord;
    const wasYanking = editor.isYanking;
    this.#lastChord = chord;
    editor.isYanking = false;
    if (chord !== 'up' && chord !== 'down' && editor.historyPrefix !== undefined) {
      editor.historyPrefix = undefined;
      if (rl.historyIndex === rl.history.length) rl.historyIndex = -1;
    }
    const isDumb = process.env.TERM === 'dumb';
    const endsReturn = rl._endsReturn(chord === 'return', chord === 'enter');
    const action = (isDumb ? DUMB_ACTIONS : ACTIONS).get(chord);

    if (action !== undefined) {
      action(editor);
    } else if (chord === 'return' || chord === 'enter') {
      if (!endsReturn) rl._line();
    } else if (chord === 'meta-y') {
      if (wasYanking) editor.yankOlder();
    } else if (chord === 'tab' && !isDumb && rl.completer && rl.isCompletionEnabled) {
      complete(editor, lastChord === 'tab');
    } else if (!key.ctrl && !key.meta && chord !== 'escape' && typeof text === 'string') {
      text.split(LINE_ENDING).forEach((part, i) => {
        if (i > 0) rl._line();
        rl._insertString(part);
      });
    }
    editor.screen.settle();
  }
}

module.exports = { Keymap, LINE_ENDING, chordOf };
