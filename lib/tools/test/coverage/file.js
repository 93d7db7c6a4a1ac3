'use strict';

// The coverage of one source file, summed over every time that it was loaded.

/**
 * V8 counts nested ranges of text. It lists the outer ones first, and leaves out any whose count
 * is that of the range around it.
 * @typedef {{ startOffset: number, endOffset: number, count: number }} Range
 * @typedef {{ functionName: string, isBlockCoverage: boolean, ranges: Range[] }} FunctionCoverage
 * @typedef {{ start: number, end: number, ignored: boolean }} Line
 */

const DIRECTIVE = /\/\* node:coverage (?:(disable|enable)|ignore next(?: (\d+))?) \*\//;

/**
 * @param {string} text
 * @returns {Line[]}
 */
function splitLines(text) {
  let start = 0;
  let disabled = false;
  let toIgnore = 0;
  return text.split(/(?<=\n)/).map((line) => {
    const end = start + line.replace(/\r?\n$/, '').length;
    const entry = { start, end, ignored: disabled || toIgnore > 0 };
    start += line.length;
    toIgnore--;
    const [directive, change, count = '1'] = DIRECTIVE.exec(line) ?? [];
    if (directive) toIgnore = change ? 0 : Number(count);
    if (change) disabled = change === 'disable';
    return entry;
  });
}

/** @param {Range} range */
const keyOf = ({ startOffset, endOffset }) => `${startOffset}-${endOffset}`;

/**
 * How often one load ran a stretch of a function.
 * @param {Range[]} ranges
 * @param {Range} stretch
 */
function countOf(ranges, { startOffset: from, endOffset: to }) {
  return ranges.findLast((range) => range.startOffset <= from && range.endOffset >= to)?.count ?? 0;
}

class FileCoverage {
  #lines;
  #counts;
  /** @type {Map<string, { name: string, hasBlocks: boolean, isTop: boolean, loads: Range[][] }>} */
  #functions = new Map();

  /** @param {string} text */
  constructor(text) {
    this.#lines = splitLines(text);
    this.#counts = this.#lines.map(() => 0);
  }

  /**
   * @param {number} line From 0.
   * @param {number} column
   */
  offsetOf(line, column) {
    const { start, end } = this.#lines[Math.min(line, this.#lines.length - 1)];
    return Math.min(start + column, end);
  }

  /** @param {number} offset @returns {number} From 0. */
  #lineAt(offset) {
    let [low, high] = [0, this.#lines.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#lines[middle].start <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** @param {FunctionCoverage[]} functions Of one load. */
  add(functions) {
    const counts = this.#lines.map(() => 0);
    for (const [index, { functionName: name, isBlockCoverage, ranges }] of functions.entries()) {
      for (const { startOffset, endOffset, count } of ranges) {
        for (let i = this.#lineAt(startOffset); this.#lines[i]?.end <= endOffset; i++) {
          if (this.#lines[i].start >= startOffset) counts[i] = count;
        }
      }
      const isTop = index === 0 && name === '' && ranges[0].startOffset === 0;
      const key = `${isTop} ${keyOf(ranges[0])}`;
      const known = this.#functions.get(key) ?? { name, hasBlocks: false, isTop, loads: [] };
      known.hasBlocks ||= isBlockCoverage;
      known.loads.push(ranges);
      this.#functions.set(key, known);
    }
    counts.forEach((count, index) => (this.#counts[index] += count));
  }

  /** @param {Range} range */
  #isCovered({ startOffset, endOffset, count }) {
    const lines = this.#lines.slice(this.#lineAt(startOffset), this.#lineAt(endOffset) + 1);
    return count > 0 || lines.every((line) => line.ignored);
  }

  /** In the shape of the `test:coverage` event's lists, with how many of each are covered. */
  tally() {
    /** @type {() => { entries: object[], total: number, covered: number }} */
    const empty = () => ({ entries: [], total: 0, covered: 0 });
    const [line, branch, func] = [empty(), empty(), empty()];
    /** @type {(kind: typeof line, entry: object | undefined, isCovered: boolean) => void} */
    const note = (kind, entry, isCovered) => {
      if (entry) kind.entries.push(entry);
      kind.total++;
      if (isCovered) kind.covered++;
    };

    for (const [index, { ignored }] of this.#lines.entries()) {
      const count = this.#counts[index];
      note(line, ignored ? undefined : { line: index + 1, count }, ignored || count > 0);
    }
    const inOrder = [...this.#functions.values()]
      .sort((a, b) => a.loads[0][0].startOffset - b.loads[0][0].startOffset);
    for (const { name, hasBlocks, isTop, loads } of inOrder) {
      const distinct = new Map(loads.flat().map((range) => [keyOf(range), range]));
      for (const [index, stretch] of [...distinct.values()].entries()) {
        const count = loads.reduce((sum, ranges) => sum + countOf(ranges, stretch), 0);
        const isCovered = this.#isCovered({ ...stretch, count });
        const number = this.#lineAt(stretch.startOffset) + 1;
        if (hasBlocks) note(branch, { line: number, count }, isCovered);
        if (index === 0 && !isTop) note(func, { name, count, line: number }, isCovered);
      }
    }
    return { Line: line, Branch: branch, Function: func };
  }
}

module.exports = { FileCoverage };
