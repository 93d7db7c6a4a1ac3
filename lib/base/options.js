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

/** @param {[name: string, value?: string][]} flags Those typed still have the last word. */
function addEarlierFlags(flags) {
  for (const [name, value] of flags.toReversed()) (given[name] ??= []).unshift(value);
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

/**
 * The flags as they were typed, for a child.
 * @param {RegExp} pattern Of the flags to leave out, with their values.
 */
function execArgvWithout(pattern) {
  let isLeftOut = false;
  return process.execArgv.filter((/** @type {string} */ word) => {
    if (word[0] === '-') isLeftOut = pattern.test(word.replaceAll('_', '-'));
    return !isLeftOut;
  });
}

function wantsPendingDeprecations() {
  return Boolean(option('--pending-deprecation')) || process.env.NODE_PENDING_DEPRECATION === '1';
}

module.exports = {
  readCommandLine, addEarlierFlags, option, optionList, execArgvWithout, wantsPendingDeprecations,
};
