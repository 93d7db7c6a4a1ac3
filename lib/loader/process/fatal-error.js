'use strict';

// Prints the error that ends the process.

const { isObject } = require('../../base/kinds.js');
const { isNativeError } = require('../../base/types.js');
const { settings } = require('../modules/settings.js');
const { option } = require('../../base/options.js');

const engine = binding('engine');

/** @param {object} error */
function describeObject(error) {
  try {
    const { descriptorWantsColor } = require('../../core/inspect/color-support.js');
    const { inspect } = require('../../core/inspect/inspect.js');
    require('../../core/events/reports.js').appendEmission(error);
    const depth = Math.max(inspect.defaultOptions.depth, 5);
    return inspect(error, { colors: descriptorWantsColor(2), customInspect: false, depth });
  } catch {
    // Its getters threw, or the program broke what inspect relies on.
    return engine.describeValue(error);
  }
}

/**
 * A line of gyre's own source would explain nothing to the reader.
 * @param {unknown} error
 * @param {string | undefined} thrownAt
 */
function locate(error, thrownAt) {
  const stated = isObject(error) ? engine.errorLocation(error) : undefined;
  if (stated !== undefined) return stated;
  const candidates = [thrownAt, engine.throwLocation(error)];
  return candidates.find((location) => location && !location.startsWith('node:')) ?? '';
}

/** @param {unknown} error A primitive has no stack of its own. */
function describeThrow(error) {
  const stack = engine.throwStack();
  if (stack !== '') return `\nThrown at:\n${stack}`;
  if (isObject(error) || option('--trace-uncaught')) return '';
  return '\n(Use `gyre --trace-uncaught ...` to show where the exception was thrown)';
}

/**
 * @param {unknown} error
 * @param {string} [thrownAt]
 */
function printFatal(error, thrownAt) {
  const found = locate(error, thrownAt);
  const location = settings.mapLocation?.(found) ?? found;
  const description = isObject(error) ? describeObject(error) : engine.describeValue(error);
  const text = isNativeError(error)
    ? `${location}${location && '\n'}${description}`
    : `\n${location}${description}`;
  const isBrief = option('--no-extra-info-on-fatal-exception');
  const version = isBrief ? '' : `\nNode.js ${process.version}\n`;
  engine.printError(`${text}${describeThrow(error)}\n${version}`);
  binding('lacks').forgetThoseIn(text);
  if (option('--abort-on-uncaught-exception')) process.abort();
}

module.exports = { printFatal };
