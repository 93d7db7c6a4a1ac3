'use strict';

const { validateString } = require('../../base/validate.js');

const MOST_EDITS = 4000;

/** @typedef {[change: 1 | 0 | -1, item: string]} Edit 1: only in actual; -1: only in expected. */

/**
 * The shortest edit script between two lists. Finding one takes time in the square of its length,
 * so past MOST_EDITS all of one list is replaced by all of the other.
 * @param {string[]} actual
 * @param {string[]} expected
 * @param {(a: string, b: string) => boolean} [comparator] Of two that match, the longer is kept.
 * @returns {Edit[]}
 */
function editScript(actual, expected, comparator) {
  /** @type {{ added: boolean, removed: boolean, count: number }[]} */
  const runs = require('vendor:diff').diffArrays(actual, expected, {
    comparator,
    maxEditLength: MOST_EDITS,
  }) ?? [
    { added: false, removed: true, count: actual.length },
    { added: true, removed: false, count: expected.length },
  ];
  /** @type {Edit[]} */
  const edits = [];
  let left = 0;
  let right = 0;
  for (const { added, removed, count } of runs) {
    for (let i = 0; i < count; i++) {
      const a = added ? '' : actual[left++];
      const b = removed ? '' : expected[right++];
      edits.push([removed ? 1 : added ? -1 : 0, a.length >= b.length ? a : b]);
    }
  }
  return edits;
}

/**
 * @param {string | string[]} input
 * @param {string} name
 */
function itemsOf(input, name) {
  if (Array.isArray(input)) {
    input.forEach((item, i) => validateString(item, `${name}[${i}]`));
    return input;
  }
  validateString(input, name);
  return input.split('');
}

/**
 * @param {string | string[]} actual
 * @param {string | string[]} expected
 */
function diff(actual, expected) {
  if (actual === expected) return [];
  return editScript(itemsOf(actual, 'actual'), itemsOf(expected, 'expected'));
}

module.exports = { diff, editScript };
