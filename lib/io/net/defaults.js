'use strict';

// The process-wide defaults for choosing between a host's IPv4 and IPv6 addresses.

const { option } = require('../../base/options.js');
const { validateBoolean, validateInt32 } = require('../../base/validate.js');

const MIN_ATTEMPT_TIMEOUT = 10;

let autoSelectFamily = !option('--no-network-family-autoselection');
let attemptTimeout = Number(option('--network-family-autoselection-attempt-timeout') ?? 500);

/**
 * @param {number} value
 * @param {string} name
 */
function validateAttemptTimeout(value, name) {
  validateInt32(value, name, 1);
  return Math.max(value, MIN_ATTEMPT_TIMEOUT);
}

function getDefaultAutoSelectFamily() {
  return autoSelectFamily;
}

/** @param {boolean} value */
function setDefaultAutoSelectFamily(value) {
  validateBoolean(value, 'value');
  autoSelectFamily = value;
}

function getDefaultAutoSelectFamilyAttemptTimeout() {
  return attemptTimeout;
}

/** @param {number} value */
function setDefaultAutoSelectFamilyAttemptTimeout(value) {
  attemptTimeout = validateAttemptTimeout(value, 'value');
}

module.exports = {
  getDefaultAutoSelectFamily,
  setDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout,
  validateAttemptTimeout,
};
