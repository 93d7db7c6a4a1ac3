'use strict';

// Coverage as an LCOV tracefile, and nothing of the tests' results.

const { relative } = require('../../../base/path/posix.js');

/**
 * @param {any} file
 * @param {string} folder
 */
function recordOf(file, folder) {
  /** @type {Record<string, { name?: string, line: number, count: number }[]>} */
  const { functions, branches, lines } = file;
  const named = functions.map((entry, i) => ({ ...entry, name: entry.name || `anonymous_${i}` }));
  return [
    `SF:${relative(folder, file.path)}`,
    ...named.map(({ line, name }) => `FN:${line},${name}`),
    ...named.map(({ count, name }) => `FNDA:${count},${name}`),
    `FNF:${file.totalFunctionCount}`,
    `FNH:${file.coveredFunctionCount}`,
    ...branches.map(({ line, count }, i) => `BRDA:${line},${i},0,${count}`),
    `BRF:${file.totalBranchCount}`,
    `BRH:${file.coveredBranchCount}`,
    ...lines.map(({ line, count }) => `DA:${line},${count}`),
    `LH:${file.coveredLineCount}`,
    `LF:${file.totalLineCount}`,
    'end_of_record\n',
  ].join('\n');
}

/** @returns {import('./text.js').Formatter} */
function createFormatter() {
  return {
    format({ type, data }) {
      if (type !== 'test:coverage') return undefined;
      const { files, workingDirectory } = data.summary;
      const records = files.map((/** @type {any} */ file) => recordOf(file, workingDirectory));
      return `TN:\n${records.join('')}`;
    },
    end: () => undefined,
  };
}

module.exports = { createFormatter };
