'use strict';

const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { toTagFilters } = require('./tags.js');

/** @typedef {import('./test.js').Test} Test */
/** @typedef {string | RegExp | (string | RegExp)[] | null | undefined} Patterns */

/**
 * @param {Patterns} patterns Text may be a bare pattern or a `/literal/i`.
 * @param {string} name
 * @returns {RegExp[]}
 */
function toRegExps(patterns, name) {
  return [patterns ?? []].flat().map((pattern) => {
    if (pattern instanceof RegExp) return pattern;
    if (typeof pattern !== 'string') throw invalidArgType(name, ['string', 'RegExp'], pattern);
    const [, source = pattern, flags] = /^\/(.*)\/([a-z]*)$/.exec(pattern) ?? [];
    try {
      return new RegExp(source, flags);
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      throw invalidArgValue(name, pattern, `is an invalid regular expression. ${message}`);
    }
  });
}

/**
 * A pattern may match the test's name, an ancestor's, or all of them joined by spaces.
 * @param {Test} test
 * @param {RegExp[]} patterns
 */
function matches(test, patterns) {
  const names = test.lineage.map(({ name }) => name);
  const candidates = names.flatMap((name, depth) => [name, names.slice(0, depth + 1).join(' ')]);
  return patterns.some((pattern) => candidates.some((name) => name.search(pattern) !== -1));
}

/**
 * @param {Test} test
 * @returns {boolean}
 */
function holdsOnly(test) {
  return test.only || (test.type === 'suite' && test.children.some(holdsOnly));
}

/** Decides which tests run. The others are left out of the report. */
class Filter {
  #include;
  #exclude;
  #only;
  #tagFilters;

  /**
   * @param {RegExp[]} include
   * @param {RegExp[]} exclude
   * @param {'required' | 'honoured' | 'ignored'} only What an `only` mark means.
   * @param {string[]} tagExpressions A test must satisfy them all.
   */
  constructor(include, exclude, only, tagExpressions) {
    this.#tagFilters = toTagFilters(tagExpressions);
    this.#include = include;
    this.#exclude = exclude;
    this.#only = only;
  }

  /**
   * @param {Test} test
   * @returns {boolean}
   */
  admitsName(test) {
    if (this.#exclude.length > 0 && matches(test, this.#exclude)) return false;
    const isNamed = this.#include.length === 0 || matches(test, this.#include);
    // A suite's own tags do not admit it if all its tests are kept out, as by `not`.
    const isTagged = this.#tagFilters.length === 0 ||
      (test.type === 'test' && this.#tagFilters.every((admits) => admits(test.tags)));
    return (isNamed && isTagged) || test.children.some((child) => this.admitsName(child));
  }

  /** @param {Test} test */
  admits(test) {
    if (!this.admitsName(test)) return false;
    const parent = /** @type {Test} */ (test.parent);
    if (this.#only === 'ignored') {
      if (test.only || parent.runOnly) {
        test.diagnostics.push("'only' and 'runOnly' require the --test-only command-line option.");
      }
      return true;
    }
    const exclusive = parent.runOnly || (this.#only === 'required' && !parent.parent) ||
      parent.children.some(holdsOnly);
    return !exclusive || holdsOnly(test);
  }
}

module.exports = { Filter, toRegExps };
