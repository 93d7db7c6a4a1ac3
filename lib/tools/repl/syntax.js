'use strict';

// What the REPL needs to know of JavaScript's grammar, for text that may be half typed.

const acorn = require('vendor:acorn');
const { sourceUnit } = require('../../loader/modules/compile.js');

/**
 * @typedef {{ type: string, start: number, end: number } & Record<string, any>} SyntaxNode
 *
 * @typedef {object} Token
 * @property {'keyword' | 'name' | 'string' | 'number' | 'regexp' | 'comment' | 'sign'} kind
 * @property {string} text
 * @property {number} start
 * @property {boolean} [isOpen] For a string or comment that runs to the end of the text.
 */

const OPTIONS = {
  ecmaVersion: 'latest',
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
};

/** @type {Record<string, Token['kind']>} By acorn's label. */
const KINDS = {
  'name': 'name',
  'privateId': 'name',
  'string': 'string',
  'template': 'string',
  'invalidTemplate': 'string',
  '`': 'string',
  'num': 'number',
  'regexp': 'regexp',
};

/** Reads a saved session, in which a name may be declared many times. */
class SessionParser extends acorn.Parser {
  declareName() {}
}

/**
 * @param {string} source
 * @param {boolean} [allowsDuplicates]
 * @returns {SyntaxNode | undefined} undefined if it is not valid.
 */
function parse(source, allowsDuplicates = false) {
  try {
    return /** @type {any} */ (allowsDuplicates ? SessionParser : acorn).parse(source, OPTIONS);
  } catch {
    return undefined;
  }
}

/**
 * At a prompt, `{ a: 1 }` is meant as an object and not as a block.
 * @param {string} source
 * @returns {string} The source in parentheses if it is such an object, or else as it was.
 */
function asMeant(source) {
  if (!/^\s*\{/.test(source)) return source;
  const wrapped = `(${source}\n)`;
  return parse(wrapped) ? wrapped : source;
}

/** @param {string} source */
function endsTooSoon(source) {
  try {
    acorn.parse(source, OPTIONS);
    return false;
  } catch (error) {
    const { message, pos, raisedAt } = /** @type {any} */ (error);
    if (/^Unterminated (template|comment)/.test(message)) return true;
    if (/^(Unterminated string|Missing catch)/.test(message)) return raisedAt === source.length;
    return pos === source.length;
  }
}

/**
 * Each line of a long entry asks about all the lines so far, and the engine answers faster.
 * @param {string} source
 * @returns {Error | undefined} Its complaint, if that is of meeting the end of the source.
 */
function suddenEnd(source) {
  try {
    binding('compiler').compileScript(sourceUnit(source, ''));
    return undefined;
  } catch (/** @type {any} */ error) {
    return error.message === 'Unexpected end of input' ? error : undefined;
  }
}

/**
 * Whether more lines could make an entry valid.
 * @param {string} source Ends in a newline.
 */
function isIncomplete(source) {
  if (suddenEnd(source)) return true;
  if (!/^\s*\{/.test(source)) return endsTooSoon(source);
  return !parse(asMeant(source)) && (endsTooSoon(source) || endsTooSoon(`(${source}`));
}

/** @param {string} source */
function isValidSyntax(source) {
  return parse(asMeant(source)) !== undefined;
}

/**
 * The tokens of `source`, as far as it can be read.
 * @param {string} source
 */
function tokenize(source) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {(kind: Token['kind'], start: number, end: number, isOpen?: boolean) => void} */
  const add = (kind, start, end, isOpen) => {
    tokens.push({ kind, text: source.slice(start, end), start, isOpen });
  };
  /** @type {(isBlock: boolean, text: string, start: number, end: number) => void} */
  const onComment = (_isBlock, _text, start, end) => add('comment', start, end);
  try {
    for (const { type, start, end } of acorn.tokenizer(source, { ...OPTIONS, onComment })) {
      const isProperty = /^\??\.$/.test(tokens.at(-1)?.text ?? '');
      const word = isProperty ? 'name' : 'keyword';
      add(type.keyword ? word : (KINDS[type.label] ?? 'sign'), start, end);
    }
  } catch (error) {
    const { message, pos } = /** @type {any} */ (error);
    const open = /^Unterminated (string|template|comment)/.exec(message);
    if (open) add(open[1] === 'comment' ? 'comment' : 'string', pos, source.length, true);
  }
  return tokens;
}

module.exports = { asMeant, isIncomplete, isValidSyntax, parse, suddenEnd, tokenize };
