'use strict';

/** @type {Set<string>} */
const warned = new Set();

/**
 * `process.emitWarning`, unless the same message has been given before.
 * @param {string} message
 * @param {string} [type]
 * @param {string} [code]
 */
function warnOnce(message, type, code) {
  if (warned.has(message)) return;
  warned.add(message);
  process.emitWarning(message, type, code);
}

/** @param {string} feature */
function warnExperimental(feature) {
  const message = `${feature} is an experimental feature and might change at any time`;
  warnOnce(message, 'ExperimentalWarning');
}

module.exports = { warnExperimental, warnOnce };
