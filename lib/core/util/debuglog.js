'use strict';

const { descriptorWantsColor } = require('../inspect/color-support.js');
const { formatWithOptions } = require('../inspect/format.js');
const { inspect } = require('../inspect/inspect.js');

/** @type {RegExp | undefined} */
let enabledSections;

/** @param {string} section */
function isEnabled(section) {
  if (enabledSections === undefined) {
    const patterns = (process.env.NODE_DEBUG ?? '')
      .split(',')
      .filter(Boolean)
      .map((pattern) => pattern.split('*').map(RegExp.escape).join('.*'));
    enabledSections = new RegExp(patterns.length > 0 ? `^(?:${patterns.join('|')})$` : '(?!)', 'i');
  }
  return enabledSections.test(section);
}

/**
 * @param {string} section
 * @returns {(...args: unknown[]) => void}
 */
function createLogger(section) {
  if (!isEnabled(section)) return () => {};
  if (section === 'HTTP' || section === 'HTTP2') {
    process.emitWarning(
      `Setting the NODE_DEBUG environment variable to '${section.toLowerCase()}' can expose ` +
        'sensitive data (such as passwords, tokens and authentication headers) ' +
        'in the resulting log.',
    );
  }
  return (...args) => {
    const options = { colors: descriptorWantsColor(2) };
    const text = formatWithOptions(options, ...args);
    process.stderr.write(`${section} ${inspect(process.pid, options)}: ${text}\n`);
  };
}

/**
 * @param {string} section
 * @param {(log: (...args: unknown[]) => void) => void} [onFirstUse] Given a faster function.
 */
function debuglog(section, onFirstUse) {
  /** @type {((...args: unknown[]) => void) | undefined} */
  let log;
  const enabled = { get: () => isEnabled(section), enumerable: true, configurable: true };
  /** @param {...unknown} args */
  const logger = (...args) => {
    if (log === undefined) {
      log = Object.defineProperty(createLogger(section.toUpperCase()), 'enabled', enabled);
      if (typeof onFirstUse === 'function') onFirstUse(log);
    }
    log(...args);
  };
  return Object.defineProperty(logger, 'enabled', enabled);
}

module.exports = { debuglog };
