'use strict';

// What Tab does with a completer's answer.

const { inspect } = require('../../core/inspect/inspect.js');
const { textWidth } = require('../../core/inspect/width.js');

/** @param {string[]} words */
function commonPrefix(words) {
  return words.reduce((prefix, word) => {
    let length = 0;
    while (length < prefix.length && prefix[length] === word[length]) length++;
    return prefix.slice(0, length);
  }, words[0] ?? '');
}

/**
 * Sets candidates in columns. An empty one ends a group.
 * @param {string[]} candidates
 * @param {number} screenWidth
 */
function listCandidates(candidates, screenWidth) {
  const width = candidates.reduce((widest, word) => Math.max(widest, textWidth(word)), 0) + 2;
  const columns = screenWidth === Infinity ? 1 : Math.floor(screenWidth / width) || 1;
  /** @type {string[][]} */
  const rows = [[]];
  for (const word of candidates) {
    if (word === '') rows.push([], []);
    else if (rows[rows.length - 1].length === columns) rows.push([word]);
    else rows[rows.length - 1].push(word);
  }
  /** @param {string[]} row */
  const rowText = (row) =>
    row
      .map((word, i) => (i + 1 < row.length ? word + ' '.repeat(width - textWidth(word)) : word))
      .join('');
  return `\r\n${rows.map(rowText).join('\r\n')}\r\n\r\n`;
}

/**
 * @param {import('./editor.js').Editor} editor
 * @param {[candidates: string[], typed: string]} answer
 * @param {boolean} mayList
 */
function applyCompletions(editor, [candidates, typed], mayList) {
  if (!candidates || candidates.length === 0) return;
  const { rl, screen } = editor;
  const prefix = commonPrefix(candidates.filter((word) => word !== ''));
  if (prefix.length > typed.length && prefix.startsWith(typed)) {
    editor.insert(prefix.slice(typed.length));
  } else if (!typed.startsWith(prefix)) {
    editor.replace(rl.cursor - typed.length, rl.cursor, prefix);
  } else if (mayList) {
    screen.leave();
    rl._writeToOutput(listCandidates(candidates, rl.columns));
    screen.update();
  }
}

/**
 * @param {import('./editor.js').Editor} editor
 * @param {boolean} mayList Whether to list the candidates if none can be chosen: on a second Tab.
 */
function complete(editor, mayList) {
  const { rl } = editor;
  /** @type {(error: unknown, answer?: any) => void} */
  const finish = (error, answer) => {
    if (rl.closed) return;
    rl.resume();
    if (error) rl._writeToOutput(`Tab completion error: ${inspect(error)}`);
    else if (answer) applyCompletions(editor, answer, mayList);
  };
  const text = rl.line.slice(0, rl.cursor);
  rl.pause();
  if (rl.completer.length === 2) {
    rl.completer(text, finish);
    return;
  }
  let answer;
  try {
    answer = rl.completer(text);
  } catch (error) {
    finish(error);
    return;
  }
  if (typeof answer?.then !== 'function') finish(null, answer);
  else answer.then((/** @type {unknown} */ value) => finish(null, value), finish);
}

module.exports = { commonPrefix, complete };
