'use strict';

// The table in which the spec and TAP reporters show coverage.

const { relative } = require('../../../base/path/posix.js');
const { paint } = require('./text.js');

const COLUMNS = [['line %', 'Line'], ['branch %', 'Branch'], ['funcs %', 'Function']];
const NOTES = 'uncovered lines';

/**
 * Such as "3 7-9".
 * @param {{ line: number, count: number }[]} lines
 */
function uncoveredText(lines) {
  const missed = new Set(lines.filter(({ count }) => count === 0).map(({ line }) => line));
  return [...missed].map((line) => {
    if (!missed.has(line - 1)) return ` ${line}`;
    return missed.has(line + 1) ? '' : `-${line}`;
  }).join('').trim();
}

/**
 * One row for each file, under one for each of its folders.
 * @param {any} summary
 * @returns {{ label: string, figures?: any, note: string }[]}
 */
function rowsOf({ files, workingDirectory }) {
  /** @typedef {{ file?: any, inside: Map<string, Node> }} Node */
  /** @type {Node} */
  const root = { inside: new Map() };
  for (const file of files) {
    let node = root;
    for (const name of relative(workingDirectory, file.path).split('/')) {
      if (!node.inside.has(name)) node.inside.set(name, { inside: new Map() });
      node = /** @type {Node} */ (node.inside.get(name));
    }
    node.file = file;
  }
  /** @type {(node: Node, indent: string) => ReturnType<typeof rowsOf>} */
  const list = ({ inside }, indent) => [...inside].flatMap(([name, node]) => [
    { label: indent + name, figures: node.file, note: uncoveredText(node.file?.lines ?? []) },
    ...list(node, `${indent} `),
  ]);
  return list(root, '');
}

/**
 * @param {any} summary
 * @param {boolean} colors
 * @returns {string[]}
 */
function coverageTable(summary, colors) {
  const rows = rowsOf(summary);
  const total = { label: 'all files', figures: summary.totals, note: '' };
  const width = rows.reduce((most, { label }) => Math.max(most, label.length), total.label.length);
  const noteWidth = rows.reduce((most, { note }) => Math.max(most, note.length), NOTES.length);

  /** @param {typeof rows[number]} row */
  function format({ label, figures, note }) {
    const cells = COLUMNS.map(([heading, kind]) => {
      const percent = figures?.[`covered${kind}Percent`];
      if (percent === undefined) return ' '.repeat(heading.length);
      const color = (percent > 90 && 'green') || (percent > 50 && 'yellow') || 'red';
      return paint(colors, color, percent.toFixed(2).padStart(heading.length));
    });
    return [label.padEnd(width), ...cells, note].join(' | ');
  }

  const headings = ['file'.padEnd(width), ...COLUMNS.map(([heading]) => heading), ''].join(' | ');
  const room = Math.max((process.stdout.columns || Infinity) - 2, 1);
  const rule = '-'.repeat(Math.min(headings.length + noteWidth + 1, room));
  return [
    'start of coverage report', rule, headings + NOTES, rule, ...rows.map(format), rule,
    format(total), rule, 'end of coverage report',
  ];
}

module.exports = { coverageTable };
