'use strict';

// How much of another module an importer can reach. The engine does not say, yet knowing it spares
// loading the lazy parts of a built-in and scanning a CommonJS file for names. Whatever is not
// plainly a default or named import counts as reaching everything.

const FROM_CLAUSE = /(?:from|\*\/)\s*(["'])([^"'\n]*)\1/g;
const DEFAULT_IMPORT = /(?:^|[\s;}])import\s+[\w$]+\s+$/;
const BEFORE_BRACES = /(?:^|[\n;}])\s*(?:import|export)\s*(?:[\w$]+\s*,\s*)?$/;
const PLAIN_NAMES = /^\{[\w$\s,]*\}\s*$/;
const LONGEST_START = 120;
const LONGEST_LIST = 4000;

/**
 * @param {string} source
 * @param {number} at where `from` starts
 * @returns {string[] | undefined} the words between its braces; undefined if it reaches everything
 */
function namesInClause(source, at) {
  if (source[at] !== 'f') return undefined;
  const before = source.slice(Math.max(0, at - LONGEST_LIST), at);
  if (DEFAULT_IMPORT.test(before.slice(-LONGEST_START))) return [];
  const brace = before.lastIndexOf('{');
  const list = before.slice(brace);
  const start = before.slice(Math.max(0, brace - LONGEST_START), brace);
  return PLAIN_NAMES.test(list) && BEFORE_BRACES.test(start) ? list.split(/[^\w$]+/) : undefined;
}

/** What the text of one ES module asks of the modules that it imports. */
class Demand {
  #source;
  /** @type {Map<string, Set<string> | undefined> | undefined} By specifier. */
  #names;

  /** @param {string} source */
  constructor(source) {
    this.#source = source;
  }

  /** @param {string} specifier */
  #namesFrom(specifier) {
    if (this.#names === undefined) {
      this.#names = new Map();
      for (const { 2: found, index } of this.#source.matchAll(FROM_CLAUSE)) {
        const earlier = this.#names.has(found) ? this.#names.get(found) : new Set();
        const names = earlier && namesInClause(this.#source, index);
        for (const name of names ?? []) earlier?.add(name);
        this.#names.set(found, names && earlier);
      }
    }
    return this.#names.get(specifier);
  }

  /** @param {string} specifier */
  usesOnlyDefault(specifier) {
    return this.#namesFrom(specifier)?.size === 0;
  }

  /**
   * @param {string} specifier
   * @param {string} name of one of its exports
   */
  mayUse(specifier, name) {
    return this.#namesFrom(specifier)?.has(name) ?? true;
  }
}

module.exports = { Demand };
