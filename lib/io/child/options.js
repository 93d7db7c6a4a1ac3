'use strict';

// Checks the arguments that every way of starting a child shares, and settles what will be run.

const { Buffer } = require('../../core/buffer/index.js');
const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { fileURLToPath, isURL } = require('../../core/url/file-url.js');
const { toSignalNumber } = require('../../base/signals.js');
const validate = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');

const DEFAULT_MAX_BUFFER = 1024 * 1024;

/**
 * @param {unknown} value
 * @returns {value is undefined | null}
 */
const isAbsent = (value) => value === undefined || value === null;

/**
 * @param {unknown} value
 * @param {string} name
 */
function validateText(value, name) {
  validate.validateString(value, name);
  validate.refuseNullBytes(value, name);
}

/**
 * @param {unknown[]} values
 * @param {string} name
 */
function validateTexts(values, name) {
  values.forEach((value, index) => validate.refuseNullBytes(value, `${name}[${index}]`));
}

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {string}
 */
function toPath(value, name) {
  let path = isURL(value) ? fileURLToPath(value) : value;
  if (path instanceof Uint8Array) path = Buffer.from(path).toString();
  if (typeof path !== 'string') throw invalidArgType(name, ['string', 'Buffer', 'URL'], value);
  if (path.includes('\0')) {
    throw invalidArgValue(name, value, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

/** @param {ChildOptions} options */
function validateLimits({ timeout, maxBuffer }) {
  if (!isAbsent(timeout)) validate.validateInteger(timeout, 'timeout', 0);
  if (!isAbsent(maxBuffer)) validate.validateNumber(maxBuffer, 'options.maxBuffer', 0);
}

/** @param {ChildOptions} options */
function killSignalOf({ killSignal }) {
  if (isAbsent(killSignal)) return toSignalNumber('SIGTERM');
  if (typeof killSignal !== 'string' && typeof killSignal !== 'number') {
    throw invalidArgType('options.killSignal', ['string', 'number'], killSignal);
  }
  return toSignalNumber(killSignal);
}

/** @param {ChildOptions} options */
function validateOptions(options) {
  const { shell, argv0 } = options;
  for (const name of ['detached', 'windowsHide', 'windowsVerbatimArguments']) {
    if (!isAbsent(options[name])) validate.validateBoolean(options[name], `options.${name}`);
  }
  for (const name of ['uid', 'gid']) {
    if (!isAbsent(options[name])) validate.validateInt32(options[name], `options.${name}`);
  }
  if (!isAbsent(shell) && typeof shell !== 'boolean' && typeof shell !== 'string') {
    throw invalidArgType('options.shell', ['boolean', 'string'], shell);
  }
  validate.refuseNullBytes(shell, 'options.shell');
  if (!isAbsent(argv0)) validateText(argv0, 'options.argv0');
}

/** @param {Record<string, unknown>} env Inherited properties count too. */
function toEnvPairs(env) {
  const pairs = [];
  for (const name in env) {
    const value = env[name];
    if (value === undefined) continue;
    validate.refuseNullBytes(name, `options.env['${name}']`);
    validate.refuseNullBytes(value, `options.env['${name}']`);
    pairs.push(`${name}=${value}`);
  }
  // Coverage follows every child, unless the child's environment speaks of it.
  const coverage = process.env.NODE_V8_COVERAGE;
  if (coverage && !('NODE_V8_COVERAGE' in env)) pairs.push(`NODE_V8_COVERAGE=${coverage}`);
  return pairs;
}

function warnOfShellArgs() {
  warnOnce(
    'Passing args to a child process with shell option true can lead to security ' +
      'vulnerabilities, as the arguments are not escaped, only concatenated.',
    'DeprecationWarning',
    'DEP0190',
  );
}

/**
 * @param {string} file
 * @param {unknown} [givenArgs] May be left out, with the options in its place.
 * @param {unknown} [givenOptions]
 * @returns {LaunchOptions}
 */
function toLaunchOptions(file, givenArgs, givenOptions) {
  validateText(file, 'file');
  if (file === '') throw invalidArgValue('file', file, 'cannot be empty');
  const argsOmitted = !isAbsent(givenArgs) && !Array.isArray(givenArgs);
  if (argsOmitted && typeof givenArgs !== 'object') {
    throw invalidArgType('args', 'object', givenArgs);
  }
  const args = Array.isArray(givenArgs) ? givenArgs : [];
  validateTexts(args, 'args');
  const rawOptions = argsOmitted ? givenArgs : givenOptions;
  if (rawOptions !== undefined) validate.validateObject(rawOptions, 'options');

  /** @type {ChildOptions} */
  const options = Object.assign(Object.create(null), rawOptions);
  if (!isAbsent(options.cwd)) options.cwd = toPath(options.cwd, 'options.cwd');
  validateOptions(options);

  let command = [file, ...args];
  if (options.shell) {
    if (args.length > 0) warnOfShellArgs();
    command = [options.shell === true ? '/bin/sh' : options.shell, '-c', command.join(' ')];
  }
  return Object.assign(options, {
    file: command[0],
    args: [options.argv0 ?? command[0], ...command.slice(1)],
    envPairs: toEnvPairs(options.env || process.env),
  });
}

/**
 * @param {LaunchOptions} options
 * @param {string[]} [extraEnvPairs] These win over any of the same name.
 * @returns {NativeCommand}
 */
function toNativeCommand({ file, args, envPairs, cwd, uid, gid, detached }, extraEnvPairs = []) {
  const replaced = extraEnvPairs.map((pair) => pair.slice(0, pair.indexOf('=') + 1));
  const inherited = (envPairs ?? toEnvPairs(process.env))
    .map(String)
    .filter((pair) => !replaced.some((prefix) => pair.startsWith(prefix)));
  return [
    file,
    args?.length ? Array.from(args, (arg) => `${arg}`) : [file],
    [...inherited, ...extraEnvPairs],
    String(cwd ?? ''),
    isAbsent(uid) ? null : uid >>> 0,
    isAbsent(gid) ? null : gid >>> 0,
    Boolean(detached),
  ];
}

/**
 * Sorts out `(file[, args][, options][, callback])`.
 * @param {unknown[]} rest What follows the file.
 * @returns {{ args: string[], options: ChildOptions, callback?: ExecCallback }}
 */
function sortExecArgs([first, ...others]) {
  const hasArgs = Array.isArray(first) || isAbsent(first);
  if (!hasArgs && typeof first !== 'object' && typeof first !== 'function') {
    throw invalidArgType('args', 'object', first);
  }
  const args = Array.isArray(first) ? first : [];
  const [options, callback] = /** @type {any[]} */ (hasArgs ? others : [first, ...others]);
  if (typeof options === 'function') return { args, options: {}, callback: options };
  if (!isAbsent(options)) validate.validateObject(options, 'options');
  if (!isAbsent(callback)) validate.validateFunction(callback, 'callback');
  return { args, options: { ...options }, callback };
}

/**
 * The options that run a command line through a shell.
 * @param {string} command
 * @param {ChildOptions} [options]
 * @returns {ChildOptions}
 */
function shellOptions(command, options) {
  validateText(command, 'command');
  const own = { ...options };
  const shell = Object.hasOwn(own, 'shell') && typeof own.shell === 'string' ? own.shell : true;
  return { ...own, shell };
}

module.exports = {
  DEFAULT_MAX_BUFFER,
  isAbsent,
  killSignalOf,
  shellOptions,
  sortExecArgs,
  toLaunchOptions,
  toNativeCommand,
  toPath,
  validateLimits,
  validateTexts,
};
