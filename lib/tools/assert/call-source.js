'use strict';

// Finds the text of the call that made `assert.ok` fail.

const { stackSource } = binding('values');

const NAME = String.raw`[$\p{ID_Continue}]+`;
const INDEX = String.raw`\[[^\]]*\]`;
/** The `a.b.` or `a['b']` before the position that V8 gives for a call. */
const CALLEE_PREFIX = new RegExp(
  String.raw`(?<=((?:${NAME}(?:${INDEX})*\??\.)*(?:${NAME}(?:${INDEX})+)?))`, 'uy');

/**
 * Where the call that starts `text` ends, or the end of the line if it goes on.
 * @param {string} text
 */
function endOfCall(text) {
  const { tokenizer } = require('vendor:acorn');
  let depth = 0;
  try {
    for (const { type, start, end } of tokenizer(text, { ecmaVersion: 'latest' })) {
      if (type.label === '(') depth++;
      if (type.label === ')' && --depth === 0) return end;
      if (type.label === ';' && depth === 0) return start;
    }
  } catch {
    // The line ends inside a template or a comment.
  }
  return text.length;
}

/**
 * @param {Function} callee
 * @returns {string | undefined}
 */
function sourceOfCall(callee) {
  const holder = {};
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, 'stackTraceLimit', 1);
  Error.captureStackTrace(holder, callee);
  Reflect.set(Error, 'stackTraceLimit', limit);
  const [line, column] = stackSource(holder) ?? ['', 0];
  if (column < 0 || column >= line.length) return undefined;
  CALLEE_PREFIX.lastIndex = column;
  const rest = line.slice(column);
  const call = (CALLEE_PREFIX.exec(line)?.[1] ?? '') + rest.slice(0, endOfCall(rest));
  return call.replace(

    /[\0-\x08\x0b\x0c\x0e-\x1f]/g,
    (char) => JSON.stringify(char).slice(1, -1),
  );
}

module.exports = { sourceOfCall };
