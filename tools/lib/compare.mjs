// Judges a run by its transcript, and shows where that differs from the expected one.
import { diff } from 'node:util';

import { describeEnding, transcript } from './subprocess.mjs';

const CONTEXT_LINES = 2;
/** A diff costs the square of its length, so it covers this many lines from the first change. */
const DIFF_WINDOW = 1000;
const MARKS = new Map([[1, '-'], [0, ' '], [-1, '+']]);

export function formatDiff(expectedText, actualText) {
  const [expected, actual] = [expectedText, actualText].map((text) => text.split('\n'));
  const firstChange = expected.findIndex((line, i) => line !== actual[i]);
  const start = Math.max(0, (firstChange < 0 ? expected.length : firstChange) - CONTEXT_LINES);
  const window = (lines) => lines.slice(start, start + DIFF_WINDOW);
  const edits = diff(window(expected), window(actual));

  const lines = [`- expected, + actual, from line ${start + 1}`];
  edits.forEach(([kind, text], i) => {
    const nearby = edits.slice(Math.max(0, i - CONTEXT_LINES), i + CONTEXT_LINES + 1);
    if (nearby.some(([other]) => other !== 0)) lines.push(`${MARKS.get(kind)} ${text}`);
    else if (lines.at(-1) !== '  ...') lines.push('  ...');
  });
  return lines.join('\n').trimEnd();
}

export function compareTranscript(expected, run) {
  const actual = transcript(run);
  if (actual === expected) return { status: 'pass' };
  return {
    status: run.timedOut ? 'timeout' : 'fail',
    reason: run.code === null ? describeEnding(run) : 'output differs',
    details: [formatDiff(expected, actual), run.stderr],
  };
}
