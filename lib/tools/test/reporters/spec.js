'use strict';

const { relative } = require('../../../base/path/posix.js');
const { failureBlock, interruptions, paint, resultLine } = require('./text.js');

/** @typedef {import('../report.js').TestEvent} TestEvent */

/**
 * @param {boolean} colors
 * @returns {import('./text.js').Formatter}
 */
function createFormatter(colors) {
  const cwd = process.cwd();
  /** Tests that have started and whose heading is not printed yet. @type {TestEvent['data'][]} */
  const unprinted = [];
  /** @type {TestEvent[]} */
  const failures = [];
  const indent = (/** @type {TestEvent['data']} */ data) => '  '.repeat(data.nesting);

  /** @param {TestEvent} event */
  function result(event) {
    const { error } = event.data.details;
    if (error && error.failureType !== 'subtestsFailed') failures.push(event);
    unprinted.pop();
    const headings = unprinted.splice(0).map((data) => `${indent(data)}\u25b6 ${data.name}\n`);
    return `${headings.join('')}${indent(event.data)}${resultLine(event, colors)}\n`;
  }

  function listFailures() {
    if (failures.length === 0) return undefined;
    const blocks = failures.splice(0).map((event) => {
      const { file, line, column } = event.data;
      const where = file ? `test at ${relative(cwd, file)}:${line}:${column}\n` : '';
      return `\n${where}${failureBlock(event, colors)}`;
    });
    return `\n${paint(colors, 'red', '\u2716 failing tests:')}\n${blocks.join('')}`;
  }

  return {
    format(event) {
      const { type, data } = event;
      if (type === 'test:start') unprinted.push(data);
      if (type === 'test:pass' || type === 'test:fail') return result(event);
      if (type === 'test:stdout' || type === 'test:stderr') return data.message;
      if (type === 'test:watch:drained') return listFailures();
      if (type === 'test:watch:restarted') return `\nRestarted at ${new Date().toLocaleString()}\n`;
      if (type === 'test:interrupted') {
        return `\n${paint(colors, 'yellow', interruptions(data).join('\n'))}\n`;
      }
      if (type === 'test:coverage') {
        const { coverageTable } = require('./coverage-table.js');
        return coverageTable(data.summary, colors).map((line) => `\u2139 ${line}\n`).join('');
      }
      if (type !== 'test:diagnostic' && type !== 'test:log') return undefined;
      const color = data.level === 'error' ? 'red' : 'blue';
      return `${paint(colors, color, `${indent(data)}\u2139 ${data.message}`)}\n`;
    },
    end: listFailures,
  };
}

module.exports = { createFormatter };
