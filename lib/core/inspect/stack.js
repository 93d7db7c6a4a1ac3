'use strict';

// Shortens and colours the frames of a printed stack.

/** @typedef {import('./defaults.js').Settings['stylize']} Stylize */

const RUNTIME_FRAME = /^ {4}at (?:[^/\\(]+ \(|)node:.+:\d+:\d+\)?$/;
const PACKAGE_NAME = /(?<=[/\\]node_modules[/\\])(?:@[^/\\]+[/\\])?[^/\\]+/g;
/** Fewer frames than this are not worth replacing with a note. */
const SHORTEST_RUN = 4;

/**
 * @param {string[]} a
 * @param {number} aStart
 * @param {string[]} b
 * @param {number} bStart
 */
function matchingLength(a, aStart, b, bStart) {
  let length = 0;
  while (aStart + length < a.length && a[aStart + length] === b[bStart + length]) length++;
  return length;
}

/**
 * Replaces the inside of the first run of frames that the cause's stack also has.
 * @param {string[]} frames
 * @param {string[]} causeFrames
 * @param {Stylize} stylize
 */
function foldSharedFrames(frames, causeFrames, stylize) {
  for (let start = 0; start < frames.length; start++) {
    const other = causeFrames.indexOf(frames[start]);
    const length = other === -1 ? 0 : matchingLength(frames, start, causeFrames, other);
    if (length < SHORTEST_RUN) continue;
    const note = `    ... ${length - 2} lines matching cause stack trace ...`;
    return frames.toSpliced(start + 1, length - 2, stylize(note, 'undefined'));
  }
  return frames;
}

/**
 * The block of frames at `start` whose immediate repeats cover the most lines.
 * @param {string[]} frames
 * @param {number} start
 */
function findRepeats(frames, start) {
  let best = { period: 1, times: 0 };
  let next = frames.indexOf(frames[start], start + 1);
  while (next !== -1 && next - start <= frames.length - next) {
    const period = next - start;
    const times = Math.floor(matchingLength(frames, next, frames, start) / period);
    if (times * period > best.times * best.period) best = { period, times };
    next = frames.indexOf(frames[start], next + Math.max(times * period, 1));
  }
  return best;
}

/**
 * Replaces the repeats that recursion leaves in a long stack.
 * @param {string[]} frames
 * @param {Stylize} stylize
 */
function foldRecursion(frames, stylize) {
  if (frames.length <= 10) return frames;
  const kept = [];
  for (let start = 0; start < frames.length; ) {
    const { period, times } = findRepeats(frames, start);
    const hidden = period * times;
    if (hidden < SHORTEST_RUN - 1) {
      kept.push(frames[start++]);
      continue;
    }
    const what = times > 1 ? `${period} lines ${times} times` : 'lines ';
    const note = `    ... collapsed ${hidden} duplicate lines matching above ${what}...`;
    kept.push(...frames.slice(start, start + period), stylize(note, 'undefined'));
    start += period + hidden;
  }
  return kept;
}

/**
 * Dims the working directory in a frame, with the parentheses around its path.
 * @param {string} frame
 * @param {string} directory
 * @param {Stylize} stylize
 */
function dimDirectory(frame, directory, stylize) {
  const found = frame.indexOf(directory);
  if (found === -1) return frame;
  const end = found + directory.length + 1;
  let start = frame.endsWith('file://', found) ? found - 'file://'.length : found;
  const isEnclosed = frame[start - 1] === '(';
  if (isEnclosed) start--;
  const head = frame.slice(0, start) + stylize(frame.slice(start, end), 'undefined');
  if (!isEnclosed || !frame.endsWith(')')) return head + frame.slice(end);
  return head + frame.slice(end, -1) + stylize(')', 'undefined');
}

function workingDirectory() {
  try {
    return process.cwd();
  } catch {
    return undefined;
  }
}

/**
 * Dims what is not the user's own code and underlines package names.
 * @param {string[]} frames
 * @param {Stylize} stylize
 */
function colorFrames(frames, stylize) {
  const directory = workingDirectory();
  return frames.map((frame) => {
    if (RUNTIME_FRAME.test(frame)) return stylize(frame, 'undefined');
    const marked = frame.replace(PACKAGE_NAME, (name) => stylize(name, 'module'));
    if (directory === undefined) return marked;
    const dimmed = dimDirectory(marked, directory, stylize);
    if (dimmed !== marked) return dimmed;
    return dimDirectory(marked, require('../url/file-url.js').pathToFileHref(directory), stylize);
  });
}

module.exports = { colorFrames, foldRecursion, foldSharedFrames };
