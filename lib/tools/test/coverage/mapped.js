'use strict';

// Moves the coverage of generated code to the files that it was made from.

const { SourceMap } = require('../../../loader/modules/source-map.js');

/**
 * @typedef {import('./file.js').FunctionCoverage} FunctionCoverage
 * @typedef {InstanceType<typeof import('./file.js').FileCoverage>} File
 */

/**
 * @param {FunctionCoverage[]} functions
 * @param {{ data: any, lineLengths: number[] }} entry Of the source map cache.
 * @param {(url: string, text?: string | null) => File | undefined} fileAt
 */
function addMapped(functions, { data, lineLengths }, fileAt) {
  const map = new SourceMap(data);
  let length = 0;
  const starts = lineLengths.map((width) => (length += width + 1) - width - 1);
  /** @type {Map<string | undefined, File | undefined>} */
  const files = new Map(data.sources.map((/** @type {string} */ url, /** @type {number} */ i) => (
    [url, fileAt(url, data.sourcesContent?.[i])])));

  /** Where the character at that offset came from. @param {number} offset */
  function origin(offset) {
    const line = starts.findLastIndex((start) => start <= offset);
    const column = offset - starts[line];
    const entry = map.findEntry(line, column);
    const { originalLine = 0, originalColumn = 0, generatedColumn = 0 } = entry;
    const beyond = entry.generatedLine === line ? column - generatedColumn : Infinity;
    const file = files.get(entry.originalSource);
    return { file, offset: file?.offsetOf(originalLine, originalColumn + beyond) ?? 0 };
  }

  /** @param {import('./file.js').Range} range */
  function move({ startOffset, endOffset, count }) {
    const [first, last] = [origin(startOffset), origin(endOffset - 1)];
    const file = first.file === last.file && first.offset <= last.offset ? first.file : undefined;
    return { file, startOffset: first.offset, endOffset: last.offset + 1, count };
  }

  // The script as a whole stands for the whole of each source.
  const [top, ...inner] = functions;
  const whole = { startOffset: 0, endOffset: Infinity, count: top.ranges[0].count };
  const topBlocks = top.ranges.slice(1).map(move);
  const moved = inner.map((entry) => ({ ...entry, ranges: entry.ranges.map(move) }));
  const byFile = Map.groupBy(moved, ({ ranges }) => ranges[0].file);
  for (const file of new Set(files.values())) {
    const isHere = (/** @type {{ file?: File }} */ range) => range.file === file;
    file?.add([
      { ...top, ranges: [whole, ...topBlocks.filter(isHere)] },
      ...(byFile.get(file) ?? []).map((each) => ({ ...each, ranges: each.ranges.filter(isHere) })),
    ]);
  }
}

module.exports = { addMapped };
