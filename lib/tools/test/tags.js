'use strict';

// Tags, and the expressions that choose tests by them, such as `db:* and not (slow or flaky)`.

const { invalidArgValue } = require('../../base/errors.js');
const { validateArray, validateString } = require('../../base/validate.js');

/** @typedef {(tags: string[]) => boolean} TagFilter */

const NOT_A_TAG = /^(and|or|not|)$|[\s&|!()*]/i;
/** @type {Record<string, string>} */
const SYMBOLS = /** @type {any} */ ({ __proto__: null, and: '&&', or: '||', not: '!' });
const DEEPEST = 200;

/** @param {any} tags */
function toTags(tags = []) {
  validateArray(tags, 'options.tags');
  return tags.map((/** @type {string} */ tag, /** @type {number} */ index) => {
    const name = `options.tags[${index}]`;
    validateString(tag, name);
    if (NOT_A_TAG.test(tag)) {
      throw invalidArgValue(name, tag, 'must not be empty, an operator, or hold a space or &|!()*');
    }
    return tag.toLowerCase();
  });
}

/**
 * @param {string} text
 * @param {string} name
 * @returns {TagFilter}
 */
function toTagFilter(text, name) {
  validateString(text, name);
  const tokens = [...text.toLowerCase().matchAll(/&&|\|\||[^\s&|!()]+|\S/g)];
  let next = 0;

  function unexpected() {
    const what = next < tokens.length ? `token at position ${tokens[next].index}` : 'end';
    return invalidArgValue(name, text, `has an unexpected ${what}`);
  }

  /** @param {string} symbol */
  function take(symbol) {
    const token = tokens[next]?.[0];
    return (SYMBOLS[token] ?? token) === symbol && ++next > 0;
  }

  /** @param {number} depth @returns {TagFilter} */
  function operand(depth) {
    if (depth > DEEPEST) throw invalidArgValue(name, text, 'is nested too deeply');
    if (take('!')) {
      const inner = operand(depth + 1);
      return (tags) => !inner(tags);
    }
    if (take('(')) {
      const inner = either(depth + 1);
      if (take(')')) return inner;
      throw unexpected();
    }
    const word = tokens[next]?.[0] ?? '';
    if (NOT_A_TAG.test(word.replaceAll('*', '_'))) throw unexpected();
    next++;
    const pattern = new RegExp(`^${word.split(/\*+/).map(RegExp.escape).join('.*')}$`);
    return (tags) => tags.some((tag) => pattern.test(tag));
  }

  /** @param {number} depth @returns {TagFilter} */
  function either(depth) {
    /** @type {TagFilter[][]} */
    const alternatives = [];
    do {
      const needs = [operand(depth)];
      while (take('&&')) needs.push(operand(depth));
      alternatives.push(needs);
    } while (take('||'));
    return (tags) => alternatives.some((needs) => needs.every((need) => need(tags)));
  }

  const filter = either(0);
  if (next < tokens.length) throw unexpected();
  return filter;
}

/** @param {string[]} expressions */
function toTagFilters(expressions) {
  return expressions.map((text, index) => toTagFilter(text, `testTagFilters[${index}]`));
}

module.exports = { toTagFilters, toTags };
