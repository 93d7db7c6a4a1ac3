'use strict';

// What went wrong in a run, as far as its output tells.

const ERROR_LINE = /^\s*(?:Uncaught )?(?:[A-Z]\w*)?(?:Error|Exception)(?: \[\w+\])?(?::|$)/;
const STACK_FRAME = /^\s*at (?:.*\()?(.+:\d+):\d+\)?(?: \{)?$/;
const COLOR = /\x1b\[[\d;]*m/g;
const LONGEST_LINE = 120;

/** @param {Explore.Run} run */
function hasFailed({ exitCode, hang }) {
  return exitCode !== 0 || hang !== undefined;
}

/** @param {string} line */
function shorten(line) {
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE).toWellFormed()}...` : line;
}

/** @param {Explore.Run} run */
function linesOf({ stderr, stdout }) {
  return `${stderr}\n${stdout}`.replace(COLOR, '').split(/\r?\n/);
}

/**
 * @param {Explore.Run} run
 * @param {Explore.Run} [passing] Errors that it prints too are not the cause.
 * @returns {{ lines: string[], site?: string }}
 */
function symptomOf(run, passing) {
  if (run.hang) return { lines: [`The program hangs: ${run.hang}.`] };
  const harmless = new Set(passing && linesOf(passing));
  const output = linesOf(run);
  const start = output.findIndex((line) => ERROR_LINE.test(line) && !harmless.has(line));
  if (start === -1) return { lines: [`The program exits with status ${run.exitCode}.`] };
  const rest = output.slice(start);
  const end = rest.findIndex((line) => /^\s*at |^Node\.js v/.test(line));
  const lines = rest.slice(0, end === -1 ? 1 : end)
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .filter((line) => line !== '' && line !== '^' && !/^\+ (actual|expected) - \w+$/.test(line));
  const site = rest.map((line) => STACK_FRAME.exec(line)?.[1])
    .find((place) => place && !place.startsWith('node:') && !place.includes('node_modules/'));
  const [headline, ...details] = lines;
  return { lines: [headline, details.join(' ')].filter(Boolean).map(shorten), site };
}

/**
 * Equal for runs that fail in the same way. Numbers in a message vary with the delays.
 * @param {Explore.Run} run
 * @param {Explore.Run} passing
 */
function signatureOf(run, passing) {
  if (!hasFailed(run)) return '';
  if (run.hang) return 'hang';
  const { lines, site } = symptomOf(run, passing);
  return `${run.exitCode} ${lines[0].replace(/\d+|\$TMPDIR\S*/g, '')} ${site}`;
}

module.exports = { hasFailed, signatureOf, symptomOf };
