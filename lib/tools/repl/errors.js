'use strict';

// The errors that pass between a REPL and its `eval`, and how any error is shown.

const { isNativeError } = binding('values');

const FRAMES = /(?:\n {4}at .*)+$/;
const OWN_FRAME = /[ (]node:/;
const PLUMBING = /node:internal\/repl\/(evaluator|session)/;
/** The path and line, the source, and a mark under the fault, ahead of a stack's heading. */
const LOCATION = /^(.*:\d+\n)(.*\n[ \t]*\^*\n)\n?(?=\w*Error)/;
const HEADING_WIDTH = 80;

/** Tells a REPL that an entry needs more lines. */
class Recoverable extends SyntaxError {
  /** @param {unknown} err */
  constructor(err) {
    super();
    this.err = err;
  }
}

/** Carries `throw null` and the like through a callback, to which they would mean success. */
class Thrown {
  /** @param {unknown} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {unknown} value */
  static wrap(value) {
    return value || new Thrown(value);
  }
}

/**
 * @param {Error} error
 * @param {(stack: string) => string} edit
 */
function editStack(error, edit) {
  const { stack } = error;
  if (typeof stack === 'string') Reflect.set(error, 'stack', edit(stack));
  return error;
}

/** @param {Error} error */
function withoutFrames(error) {
  return editStack(error, (stack) => stack.replace(FRAMES, ''));
}

function interruption() {
  const error = withoutFrames(new Error('Script execution was interrupted by `SIGINT`'));
  return Object.defineProperty(error, 'code', { value: 'ERR_SCRIPT_EXECUTION_INTERRUPTED' });
}

/**
 * Drops the frames of the REPL itself, and those within gyre but for the calls that the user made.
 * @param {Error} error
 * @param {RegExp} [needless] Matches a last frame that says nothing.
 */
function trimFrames(error, needless) {
  /** @param {string} text */
  const trim = (text) => {
    const all = text.split('\n').slice(1);
    const plumbing = all.findIndex((frame) => PLUMBING.test(frame));
    const frames = plumbing === -1 ? all : all.slice(0, plumbing);
    const kept = frames.filter((frame, i) => {
      return !OWN_FRAME.test(frame) || !OWN_FRAME.test(frames[i + 1] ?? frame);
    });
    if (kept.length === 0) return frames.length === 0 ? '' : `\n${frames[0]}`;
    if (needless?.test(kept[kept.length - 1])) kept.pop();
    return kept.map((frame) => `\n${frame}`).join('');
  };
  editStack(error, (stack) => stack.replace(FRAMES, trim));
}

/**
 * The call sites above an entry's top level.
 * @param {{ getFileName(): string }[]} sites
 */
function sitesWithinEntry(sites) {
  const plumbing = sites.findIndex((site) => PLUMBING.test(site.getFileName()));
  return plumbing === -1 ? sites : sites.slice(0, Math.max(plumbing - 1, 0));
}

/**
 * @param {unknown} error
 * @param {(value: unknown) => string} writer
 * @param {RegExp} needlessFrame
 */
function describeUncaught(error, writer, needlessFrame) {
  if (!isNativeError(error)) {
    const text = `${writer(error)}`;
    return `Uncaught${text.includes('\n') ? ':\n' : ' '}${text}\n`;
  }
  let location = '';
  editStack(error, (stack) =>
    stack.replace(LOCATION, (_all, place, excerpt) => {
      if (excerpt.trim() !== '') location = `${/^REPL\d+:/.test(place) ? '' : place}${excerpt}\n`;
      return '';
    }),
  );
  trimFrames(error, needlessFrame);
  // `inspect` puts an error with no frames in brackets.
  const text = `${writer(error)}`.replace(/^\[([^]*)\]$|^\[([^]*?\n)\](?= \{\n)/, '$1$2');
  const isLong = text.split('\n', 1)[0].length > HEADING_WIDTH;
  return `${location}Uncaught${isLong ? ':\n' : ' '}${text}\n`;
}

module.exports = {
  Recoverable,
  Thrown,
  describeUncaught,
  interruption,
  sitesWithinEntry,
  trimFrames,
  withoutFrames,
};
