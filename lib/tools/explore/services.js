'use strict';

// A server that the run did not start remembers what earlier runs told it.

const { option } = require('../../base/options.js');
const { Refusal } = require('./flags.js');

const native = binding('explore');

function resetServices() {
  const [succeeded, output] = native.runShell(option('--explore-before-each'));
  if (succeeded) return;
  throw new Refusal(`the command of --explore-before-each failed\n${output}`.trim());
}

/** So that an id which is random, or made from the date, is new to the server. */
function freshChance() {
  const nowMs = native.realTimeMs();
  return { seed: nowMs, epochMs: nowMs };
}

module.exports = { freshChance, resetServices };
