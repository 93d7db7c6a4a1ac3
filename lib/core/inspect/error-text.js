'use strict';

// The part of a printed error that comes before its properties. Any property of an error may be
// replaced by something odd or by a getter that throws.

const { isError } = require('../../base/kinds.js');
const { describeOwn, errorText, isArray, objectTag } = require('./intrinsics.js');
const { colorFrames, foldRecursion, foldSharedFrames } = require('./stack.js');

/** @typedef {import('./printer.js').Printer} Printer */
/** @typedef {import('./naming.js').Identity} Identity */

const FRAME_START = '\n    at';
const THREW = Symbol('threw');

/**
 * @param {any} error
 * @param {string} key
 */
function read(error, key) {
  try {
    return error[key];
  } catch {
    return THREW;
  }
}

/**
 * @param {Printer} printer
 * @param {Error} error
 * @returns {string}
 */
function stackOf(printer, error) {
  const stack = read(error, 'stack');
  if (!stack || stack === THREW) return errorText(error);
  if (typeof stack === 'string') return stack;
  printer.ancestors.push(error);
  const shown = printer.printIndented(stack, 0, 4);
  printer.ancestors.pop();
  return `${errorText(error)}\n    ${shown}`;
}

/**
 * Puts the error's class into the heading of its stack, when the heading has only a base class.
 * @param {string} stack
 * @param {unknown} errorName
 * @param {Identity} identity
 */
function nameClass(stack, errorName, identity) {
  let name = errorName ?? identity.name ?? 'Error';
  if (typeof name !== 'string') {
    const label = identity.label('Error');
    return stack.replace(`${name}`, () => `${name} [${label}]`);
  }
  let kind = 'Error';
  if (identity.name === null) {
    const heading = /^([A-Z][\w [\]()-]+)(?::|\n {4}at)|^([\w-]*Error)$/.exec(stack);
    name = heading?.[1] ?? heading?.[2] ?? '';
    kind = /** @type {string} */ (name) || kind;
  } else {
    const follower = stack[name.length] ?? ':';
    const isHeading = stack.startsWith(name) && (follower === ':' || follower === '\n');
    if (!isHeading || !name.endsWith('Error')) return stack;
  }
  const label = identity.label(kind);
  const shown = /** @type {string} */ (name);
  if (shown === '') return `${label}: ${stack}`;
  return (label.includes(shown) ? label : `${label} [${shown}]`) + stack.slice(shown.length);
}

/**
 * @param {Printer} printer
 * @param {Error} error
 * @param {string[]} frames
 */
function tidyFrames(printer, error, frames) {
  const { stylize, colors } = printer.settings;
  const cause = read(error, 'cause');
  let result = frames;
  const causeStack = isError(cause) ? read(cause, 'stack') : undefined;
  if (typeof causeStack === 'string' && causeStack.includes(FRAME_START)) {
    const causeFrames = causeStack.slice(causeStack.indexOf(FRAME_START) + 1).split('\n');
    result = foldSharedFrames(result, causeFrames, stylize);
  }
  result = foldRecursion(result, stylize);
  return colors ? colorFrames(result, stylize) : result;
}

/**
 * Drops the keys that the stack already shows and adds the hidden ones that explain an error.
 * @param {Error} error
 * @param {PropertyKey[]} keys
 * @param {string} stack
 * @param {boolean} showHidden
 */
function chooseKeys(error, keys, stack, showHidden) {
  const chosen = keys.filter((key) => {
    if (showHidden || (key !== 'name' && key !== 'message' && key !== 'stack')) return true;
    const value = read(error, key);
    return value === THREW || (typeof value === 'string' && !stack.includes(value));
  });
  if (!chosen.includes('cause') && describeOwn(error, 'cause') !== undefined) chosen.push('cause');
  if (!chosen.includes('errors') && isArray(describeOwn(error, 'errors')?.value)) {
    chosen.push('errors');
  }
  return chosen;
}

/**
 * @param {Printer} printer
 * @param {Error} error
 * @param {Identity} identity
 * @param {PropertyKey[]} ownKeys
 * @returns {{ text: string, keys: PropertyKey[] }}
 */
function describeError(printer, error, identity, ownKeys) {
  let text;
  try {
    text = stackOf(printer, error);
  } catch {
    return { text: objectTag(error), keys: ownKeys };
  }
  const keys = chooseKeys(error, ownKeys, text, printer.settings.showHidden);
  const name = read(error, 'name');
  text = nameClass(text, typeof name === 'symbol' ? undefined : name, identity);

  // The message may itself quote a stack.
  const message = read(error, 'message');
  const messageStart = typeof message === 'string' && message ? text.indexOf(message) : -1;
  const framesStart = text.indexOf(
    FRAME_START,
    messageStart > 0 ? messageStart + message.length : 0,
  );
  if (framesStart === -1) {
    text = `[${text}]`;
  } else {
    const frames = tidyFrames(printer, error, text.slice(framesStart + 1).split('\n'));
    text = `${text.slice(0, framesStart)}\n${frames.join('\n')}`;
  }
  return { text: printer.reindent(text), keys };
}

module.exports = { describeError };
