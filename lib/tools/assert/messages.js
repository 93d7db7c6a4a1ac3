'use strict';

// The generated messages of failed comparisons, with their diffs.

const { streamWantsColor } = require('../../core/inspect/color-support.js');
const { inspect } = require('../../core/inspect/inspect.js');
const { isError } = require('../../base/kinds.js');
const { editScript } = require('../../core/util/diff.js');

/** @typedef {import('../../core/util/diff.js').Edit} Edit */
/** @typedef {Record<'green' | 'red' | 'blue' | 'gray' | 'plain', string>} Inks */
/**
 * @typedef {object} Failure
 * @property {unknown} actual
 * @property {unknown} expected
 * @property {string | undefined} operator
 * @property {boolean} isFull Whether long values are shown whole.
 */

/** @type {Record<string, string>} */
const HEADINGS = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
};
const DIFFED = ['deepStrictEqual', 'partialDeepStrictEqual', 'strictEqual'];
/** Two values this short together are shown as `a !== b`. */
const INLINE_LENGTH = 12;
const CONTEXT_LINES = 5;
const MOST_LINES = 50;

/** @returns {Inks} */
function chooseInks() {
  const isColored = streamWantsColor(process.stderr);
  /** @param {number} code */
  const ink = (code) => (isColored ? `\x1b[${code}m` : '');
  return { green: ink(32), red: ink(31), blue: ink(34), gray: ink(90), plain: ink(39) };
}

/**
 * One property a line, in a fixed order, so that lines can be compared.
 * @param {unknown} value
 */
function show(value) {
  return inspect(value, {
    compact: false,
    customInspect: false,
    depth: 1000,
    getters: true,
    maxArrayLength: Infinity,
    showHidden: false,
    showProxy: false,
    sorted: true,
  });
}

/**
 * Stacks always differ and are not compared, so they are kept out of the diff.
 * @param {Error} error
 */
function withoutStack(error) {
  const copy = Object.create(Object.getPrototypeOf(error), { message: { value: error.message } });
  for (const key of Object.keys(error)) {
    if (key !== 'message')
      Object.defineProperty(copy, key, { value: Reflect.get(error, key), enumerable: true });
  }
  if (Object.hasOwn(error, 'cause') && !Object.hasOwn(copy, 'cause')) {
    const { cause } = error;
    const value = isError(cause) && cause !== error ? withoutStack(cause) : cause;
    Object.defineProperty(copy, 'cause', { value });
  }
  return copy;
}

/** @param {unknown} value */
function isObject(value) {
  return typeof value === 'object' && value !== null;
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
function areReferences(a, b) {
  return (isObject(a) && isObject(b)) || (typeof a === 'function' && typeof b === 'function');
}

/**
 * A caret under the first character at which two short lines differ.
 * @param {string} a
 * @param {string} b
 */
function pointAtDifference(a, b) {
  const width = process.stderr.isTTY ? process.stderr.columns : 80;
  if (a.length + b.length > width) return '';
  const at = a.split('').findIndex((char, i) => char !== b[i]);
  return at >= 3 ? `\n${' '.repeat(at + 2)}^` : '';
}

/**
 * @param {Edit[]} edits
 * @param {Inks} inks
 * @param {boolean} allowsExtra Whether lines only in the actual value are no fault.
 */
function renderLines(edits, inks, allowsExtra) {
  const { green, red, blue, gray, plain } = inks;
  const lines = [];
  let skips = false;
  /** @type {string[]} */
  let unchanged = [];
  for (const [change, line] of edits) {
    if (change === 0) {
      unchanged.push(`${plain}  ${line}`);
      continue;
    }
    if (unchanged.length > CONTEXT_LINES + 2) {
      unchanged.splice(CONTEXT_LINES, unchanged.length - CONTEXT_LINES - 1, `${blue}...${plain}`);
      skips = true;
    }
    lines.push(...unchanged);
    unchanged = [];
    if (change === -1) lines.push(`${red}-${plain} ${line}`);
    else lines.push(allowsExtra && gray ? `${gray}  ${line}${plain}` : `${green}+${plain} ${line}`);
  }
  lines.push(...unchanged.slice(0, CONTEXT_LINES));
  return `${skips ? '\n... Skipped lines' : ''}\n\n${lines.join('\n').trimEnd()}`;
}

/**
 * @param {string} a
 * @param {string} b
 */
function equalButForComma(a, b) {
  return a === b || `${a},` === b || a === `${b},`;
}

/**
 * What follows the heading when both values take one line.
 * @param {Failure} failure
 * @param {string} a
 * @param {string} b
 * @param {Inks} inks
 */
function compareOneLiners({ actual, expected }, a, b, { green, red, plain }) {
  const quotes = [actual, expected].filter((value) => typeof value === 'string').length * 2;
  const areZeros = actual === 0 && expected === 0;
  if (a.length + b.length - quotes <= INLINE_LENGTH && !areZeros) return `\n\n${a} !== ${b}`;
  if (green && quotes === 4) {
    const chars = editScript(a.split(''), b.split('')).map(
      ([change, char]) => [red, plain, green][change + 1] + char + plain,
    );
    return `\n${green}actual${plain} ${red}expected${plain}\n\n${chars.join('')}`;
  }
  const legend = `${green}+ actual${plain} ${red}- expected${plain}`;
  return `\n${legend}\n\n${green}+${plain} ${a}\n${red}- ${plain}${b}${pointAtDifference(a, b)}`;
}

/**
 * @param {Failure} failure
 * @param {string | undefined} customHeading
 */
function describeDifference(failure, customHeading) {
  const { actual, expected, operator = '', isFull } = failure;
  const inks = chooseInks();
  const [a, b] = [show(actual), show(expected)];
  const [aLines, bLines] = [a.split('\n'), b.split('\n')];
  let heading = HEADINGS[operator];
  if (operator === 'strictEqual' && areReferences(actual, expected)) {
    heading = 'Expected "actual" to be reference-equal to "expected":';
  }
  let body;
  if (aLines.length === 1 && bLines.length === 1 && !(isObject(actual) && isObject(expected))) {
    body = compareOneLiners(failure, a, b, inks);
  } else if (a === b) {
    heading = 'Values have same structure but are not reference-equal:';
    const isCut = aLines.length > MOST_LINES && !isFull;
    body = isCut
      ? `\n\n... Skipped lines\n${aLines.slice(0, MOST_LINES).join('\n')}\n...}`
      : `\n\n${a}`;
  } else {
    const { green, red, gray, plain } = inks;
    const allowsExtra = operator === 'partialDeepStrictEqual';
    const first = allowsExtra && gray ? `${gray}actual` : `${green}+ actual`;
    const edits = editScript(aLines, bLines, isObject(actual) ? equalButForComma : undefined);
    body = `\n${first}${plain} ${red}- expected${plain}${renderLines(edits, inks, allowsExtra)}`;
  }
  return `${customHeading || heading}${body}\n`;
}

/** @param {Failure} failure */
function describeSameness({ actual, operator = '', isFull }) {
  let heading = HEADINGS[operator];
  if (operator === 'notStrictEqual' && areReferences(actual, actual)) {
    heading = 'Expected "actual" not to be reference-equal to "expected":';
  }
  const lines = show(actual).split('\n');
  if (lines.length === 1) return `${heading}${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
  if (lines.length > MOST_LINES && !isFull) {
    const { blue, plain } = chooseInks();
    lines.splice(MOST_LINES - 4, Infinity, `${blue}...${plain}`);
  }
  return `${heading}\n\n${lines.join('\n')}\n`;
}

/** @param {Failure} failure */
function describeLoose({ actual, expected, operator, isFull }) {
  /** @type {(text: string, limit: number) => string} */
  const cut = (text, limit) =>
    isFull || text.length <= limit ? text : `${text.slice(0, limit - 3)}...`;
  const [a, b] = [show(actual), show(expected)];
  if (operator === 'notDeepEqual' && a === b) {
    return cut(`Expected "actual" not to be loosely deep-equal to:\n\n${a}`, 1024);
  }
  if (operator !== 'deepEqual' && operator !== 'notDeepEqual') {
    return `${cut(a, 512)} ${operator} ${cut(b, 512)}`;
  }
  const not = operator === 'notDeepEqual' ? 'not ' : '';
  return (
    `Expected values ${not}to be loosely deep-equal:\n\n${cut(a, 512)}\n\n` +
    `should ${not}loosely deep-equal\n\n${cut(b, 512)}`
  );
}

/**
 * @param {Failure} given
 * @param {string | undefined} message The caller's own, which some operators follow with a diff.
 */
function describeFailure(given, message) {
  const { actual, expected, operator = '' } = given;
  if (message !== undefined && !DIFFED.includes(operator)) return message;
  const failure =
    isError(actual) && isError(expected)
      ? { ...given, actual: withoutStack(actual), expected: withoutStack(expected) }
      : given;
  if (DIFFED.includes(operator)) return describeDifference(failure, message);
  return Object.hasOwn(HEADINGS, operator) ? describeSameness(failure) : describeLoose(failure);
}

module.exports = { describeFailure };
