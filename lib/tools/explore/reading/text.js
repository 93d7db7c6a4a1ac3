'use strict';

// The parts that any printed failure is made of: a message, a stack, quoted source, and timings.

const ESCAPES = /\x1b\[[\d;?]*[A-Za-z]/g;
const ERROR_LINE = /^\s*(?:Uncaught )?(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?(?::|$)/;
const PASSED = /^\s*(?:[\u2713\u2714\u221a] |PASS )/;
const FRAME = /^\s*(?:at|\u276f|\u203a) /;
const PLACE = /:\d+:\d+\)?(?: \{)?$/;
const QUOTED_SOURCE = /^\s*(?:(?:> +)?\d+ ?\||\d+:(?: |$)|\||\^+$|\S+\.\w+:\d+$)/;
const DIFF_LEGEND = /^(?:[-+]+ (?:actual|expected|received)\b[-+ a-z]*$|@@ |Difference:$)/i;
const DURATION = /(?: \(| # time=| )?(?<![\w.])\d+(?:\.\d+)? ?(?:ms|s|m)\b\)?/g;
const TIMING_LINE = /^\W*(?:duration_ms|Duration|Start at|Time:|Isolate|Finished in)|faster with/;
const LONGEST_LINE_READ = 1000;
const LONGEST_LINE_SHOWN = 120;

/** @typedef {{ test?: string, file?: string, lines: string[], site?: string }} Account */

/** @param {string} text */
function linesOf(text) {
  return text.replace(ESCAPES, '').split(/\r?\n/)
    .map((line) => line.slice(0, LONGEST_LINE_READ).trimEnd());
}

/** @param {string} line */
function indentOf(line) {
  return line.length - line.trimStart().length;
}

/** @param {string} line */
function shorten(line) {
  if (line.length <= LONGEST_LINE_SHOWN) return line;
  return `${line.slice(0, LONGEST_LINE_SHOWN).toWellFormed()}...`;
}

/**
 * @param {string} frame Such as `at f (file:1:2)`, `f file:1:2` or `file:1:2`.
 * @returns {string | undefined} `file:1`, if that is the user's code.
 */
function placeOf(frame) {
  if (!PLACE.test(frame)) return undefined;
  const text = frame.replace(FRAME, '').trim().replace(/ \{$/, '');
  const bare = text.endsWith(')')
    ? text.slice(text.indexOf(' (') + 2, -1)
    : text.replace(/^(?:[^/ ]+ )+/, '');
  // AVA prints a relative path as a URL.
  const place = bare.replace(/:\d+$/, '').replace(/^file:\/\/(?!\/)/, '');
  return /^node:|node_modules\//.test(place) ? undefined : place;
}

/** @param {string[]} lines */
function siteIn(lines) {
  return lines.values().filter((line) => FRAME.test(line)).map(placeOf).find(Boolean);
}

/**
 * @param {string[]} lines A message, perhaps among quoted source and followed by a stack.
 * @returns {string[]} Its first line, and one more for the rest.
 */
function messageIn(lines) {
  const end = lines.findIndex((line) => FRAME.test(line) || /^Node\.js v|^\s*Stack:$/.test(line));
  const [headline, ...rest] = lines.slice(0, end === -1 ? undefined : end)
    .filter((line) => !QUOTED_SOURCE.test(line))
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .filter((line) => line !== '' && !DIFF_LEGEND.test(line));
  const changes = rest.filter((line) => /^[-+]/.test(line));
  const isLongDiff = changes.length > 0 && rest.join(' ').length > LONGEST_LINE_SHOWN;
  const details = (isLongDiff ? changes : rest).filter((line) => line !== headline).join(' ');
  return [headline, details].filter(Boolean).map(shorten);
}

/** @param {string} title */
function withoutDuration(title) {
  return title.replace(/(?: \(\d[\d.]* ?m?s\)| \d+ms)$/, '');
}

/**
 * Runners list some passing tests only when they are slow, so none of those is kept.
 * @param {string} output
 */
function withoutTimings(output) {
  return output.replace(ESCAPES, '').split('\n')
    .filter((line) => !PASSED.test(line) && !TIMING_LINE.test(line))
    .map((line) => line.replace(DURATION, ''))
    .filter((line) => line !== '')
    .join('\n');
}

module.exports = {
  ERROR_LINE, PASSED, indentOf, linesOf, messageIn, placeOf, shorten, siteIn, withoutDuration,
  withoutTimings,
};
