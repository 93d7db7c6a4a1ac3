'use strict';

// How much of another module an importer can reach. The engine does not say, yet knowing it spares
// loading the lazy parts of a built-in and scanning a CommonJS file for names. Whatever is not
// plainly a default or named import counts as reaching everything.

const FROM_CLAUSE = /(?:from|\*\/)\s*(["'])([^"'\n]*)\1/g;
const DEFAULT_IMPORT = /(?:^|[\s;}])import\s+[\w$]+\s+$/;
const LONGEST_DEFAULT_IMPORT = 120;

/** @typedef {'default' | 'named' | 'all'} Reach */

/** @type {Reach[]} */
const WIDENING = ['default', 'named', 'all'];

/**
 * @param {string} source
 * @param {number} at where `from` starts
 * @returns {Reach}
 */
function reachOfClause(source, at) {
  if (source[at] !== 'f') return 'all';
  const before = source.slice(Math.max(0, at - LONGEST_DEFAULT_IMPORT), at);
  if (DEFAULT_IMPORT.test(before)) return 'default';
  return /\}[ \t]*$/.test(before) ? 'named' : 'all';
}

/** What the text of one ES module asks of the modules that it imports. */
class Demand {
  #source;
  /** @type {Map<string, Reach> | undefined} */
  #reaches;

  /** @param {string} source */
  constructor(source) {
    this.#source = source;
  }

  /** @param {string} specifier */
  reach(specifier) {
    if (this.#reaches === undefined) {
      this.#reaches = new Map();
      for (const { 2: found, index } of this.#source.matchAll(FROM_CLAUSE)) {
        const reach = reachOfClause(this.#source, index);
        const earlier = this.#reaches.get(found) ?? 'default';
        if (WIDENING.indexOf(reach) >= WIDENING.indexOf(earlier)) this.#reaches.set(found, reach);
      }
    }
    return this.#reaches.get(specifier) ?? 'all';
  }

  /**
   * @param {string} specifier
   * @param {string} name of one of its exports
   */
  mayUse(specifier, name) {
    const reach = this.reach(specifier);
    return reach === 'all' || (reach === 'named' && this.#inBraces(name));
  }

  /** @param {string} name */
  #inBraces(name) {
    return this.#source.includes(name) || /\\u[^{}]*\}\s*from\b/.test(this.#source);
  }
}

module.exports = { Demand };
