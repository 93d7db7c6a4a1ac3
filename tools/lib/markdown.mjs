// Markdown tables that also read well in a terminal.

function escapeCell(value) {
  return String(value).replace(/[\\|<>&*_`[\]]/g, '\\$&');
}

/** The first row is the heading. The first column is aligned left and the others right. */
export function markdownTable(rows) {
  const cells = rows.map((row) => row.map(escapeCell));
  const widths = cells[0].map((_, i) => Math.max(3, ...cells.map((row) => row[i].length)));
  const rule = widths.map((width, i) => '-'.repeat(width - 1) + (i === 0 ? '-' : ':'));
  const pad = (cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]));
  return cells.toSpliced(1, 0, rule).map((row) => `| ${row.map(pad).join(' | ')} |\n`).join('');
}
