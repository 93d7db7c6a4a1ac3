'use strict';

// The flags that this process was given, by their long names. src/cli/flag_table.cc lists them.

/** @type {Record<string, (string | undefined)[]>} */
const given = /** @type {any} */ ({ __proto__: null });

/** Called once, as the process starts. */
function readCommandLine() {
  const [argv0, execArgv, args, flags] = binding('engine').commandLine();
  for (const [name, value] of flags) (given[name] ??= []).push(value);
  return { argv0, execArgv, args };
}

/**
 * @param {string} name
 * @returns {any} The flag's last value, true if it has none, or undefined if it was not given.
 */
function option(name) {
  const values = given[name];
  return values && (values[values.length - 1] ?? true);
}

/**
 * @param {string} name
 * @returns {string[]}
 */
function optionList(name) {
  return given[name] ?? [];
}

function wantsPendingDeprecations() {
  return Boolean(option('--pending-deprecation')) || process.env.NODE_PENDING_DEPRECATION === '1';
}

module.exports = { readCommandLine, option, optionList, wantsPendingDeprecations };
