'use strict';

/** @type {Set<string>} */
const warned = new Set();

/** Warns once for each feature. @param {string} feature */
function warnExperimental(feature) {
  if (warned.has(feature)) return;
  warned.add(feature);
  const message = `${feature} is an experimental feature and might change at any time`;
  process.emitWarning(message, 'ExperimentalWarning');
}

module.exports = { warnExperimental };
