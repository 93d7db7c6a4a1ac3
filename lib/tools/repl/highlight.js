'use strict';

// Colours source text. Literals get the colours that `inspect` gives to their values.

const { colors, paint } = require('../../core/inspect/palette.js');
const { tokenize } = require('./syntax.js');

/** @typedef {import('./syntax.js').Token} Token */

/** @type {Record<string, string>} */
const BY_KIND = {
  keyword: 'magenta',
  string: 'green',
  number: 'yellow',
  regexp: 'red',
  comment: 'gray',
};
const LITERALS = new Map([
  ['true', 'yellow'],
  ['false', 'yellow'],
  ['NaN', 'yellow'],
  ['Infinity', 'yellow'],
  ['null', 'bold'],
  ['undefined', 'gray'],
]);
/** Words that are keywords only where an operand or a name follows. */
const CONTEXTUAL = new Set([
  'as',
  'async',
  'await',
  'from',
  'let',
  'of',
  'static',
  'using',
  'yield',
]);

/**
 * @param {Token[]} tokens
 * @param {number} index
 * @returns {string | undefined}
 */
function colorOf(tokens, index) {
  const { kind, text } = tokens[index];
  if (kind !== 'name' && kind !== 'keyword') return BY_KIND[kind];
  const isProperty = tokens[index - 1]?.text.endsWith('.');
  const next = tokens[index + 1];
  if (!isProperty) {
    if (LITERALS.has(text)) return LITERALS.get(text);
    const hasOperand = next === undefined || next.kind !== 'sign' || '([{'.includes(next.text);
    if (kind === 'keyword' || (CONTEXTUAL.has(text) && hasOperand)) return BY_KIND.keyword;
  }
  return next?.text === '(' ? 'cyan' : undefined;
}

/** @param {string} source */
function highlight(source) {
  const tokens = tokenize(source);
  let painted = '';
  let done = 0;
  tokens.forEach(({ text, start }, index) => {
    const color = colorOf(tokens, index);
    if (color === undefined) return;
    // Row by row, so that the prompts between the rows stay plain.
    painted += source.slice(done, start) + text.replace(/.+/g, (row) => paint(row, colors[color]));
    done = start + text.length;
  });
  return painted + source.slice(done);
}

module.exports = { highlight };
