'use strict';

const { failureBlock, paint } = require('./text.js');

/**
 * @param {boolean} colors
 * @returns {import('./text.js').Formatter}
 */
function createFormatter(colors) {
  const width = Math.max(process.stdout.columns ?? 0, 20);
  /** @type {string[]} */
  const failures = [];
  let printed = 0;
  return {
    format(event) {
      const failed = event.type === 'test:fail';
      if (!failed && event.type !== 'test:pass') return undefined;
      if (failed) failures.push(failureBlock(event, colors));
      const mark = failed ? paint(colors, 'red', 'X') : paint(colors, 'green', '.');
      return ++printed % width === 0 ? `${mark}\n` : mark;
    },
    end() {
      if (failures.length === 0) return '\n';
      return `\n\n${paint(colors, 'red', 'Failed tests:')}\n\n${failures.join('')}`;
    },
  };
}

module.exports = { createFormatter };
