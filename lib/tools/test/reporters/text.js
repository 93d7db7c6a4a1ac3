'use strict';

// What the reporters for people share: symbols, colours and the line for one result.

const { inspect } = require('../../../core/inspect/inspect.js');
const { isFailure } = require('../failure.js');

/**
 * @typedef {import('../report.js').TestEvent} TestEvent
 * @typedef {{ format(event: TestEvent): string | undefined, end(): string | undefined }} Formatter
 */

const COLORS = { red: 31, green: 32, yellow: 33, blue: 34, gray: 90 };

/**
 * @param {boolean} colors
 * @param {keyof COLORS} color
 * @param {string} text
 */
function paint(colors, color, text) {
  return colors ? `\x1b[${COLORS[color]}m${text}\x1b[39m` : text;
}

/**
 * @param {TestEvent} event A `test:pass` or a `test:fail`.
 * @param {boolean} colors
 */
function resultLine({ type, data }, colors) {
  const { name, skip, todo, expectFailure, details: { duration_ms: duration } } = data;
  let title = name + (duration ? ` ${paint(colors, 'gray', `(${duration}ms)`)}` : '');
  const attempt = data.details.passed_on_attempt;
  if (attempt !== undefined) title += ` (passed on attempt ${attempt})`;
  const mark = skip || todo || expectFailure;
  const label = (skip && 'SKIP') || (todo && 'TODO') || 'EXPECTED FAILURE';
  if (mark) title += ` # ${typeof mark === 'string' ? mark : label}`;
  if (skip) return paint(colors, 'gray', `\ufe63 ${title}`);
  if (type === 'test:pass') return paint(colors, 'green', `\u2714 ${title}`);
  if (todo) return paint(colors, 'yellow', `\u26a0 ${title}`);
  return paint(colors, 'red', `\u2716 ${title}`);
}

/**
 * A failed test's line, and the error under it.
 * @param {TestEvent} event
 * @param {boolean} colors
 */
function failureBlock(event, colors) {
  const { error } = event.data.details;
  const text = inspect(isFailure(error) ? error.cause : error, { colors, breakLength: Infinity });
  return `${resultLine(event, colors)}\n${text.replace(/^/gm, '  ')}\n`;
}

/**
 * @param {TestEvent['data']} data Of a `test:interrupted`.
 * @returns {string[]}
 */
function interruptions({ tests }) {
  return tests.map((/** @type {any} */ { name }) => `Interrupted while running: ${name}`);
}

module.exports = { failureBlock, interruptions, paint, resultLine };
