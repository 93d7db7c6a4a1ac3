'use strict';

// Rarely used ways to steer the process: replace it, abort it, or add to its environment.

const { exitNow, shutDown } = require('../../prelude/exit.js');
const { invalidArgValue } = require('../../base/errors.js');
const { addEarlierFlags, optionList } = require('../../base/options.js');
const { errnoError } = require('../../base/system-errors.js');
const { validateArray, validateObject, validateString } = require('../../base/validate.js');

const native = binding('process');
const { printError } = binding('engine');

const BAD_USAGE_STATUS = 9;

/** @param {unknown} value */
const isCString = (value) => typeof value === 'string' && !value.includes('\0');

function abort() {
  native.abort();
}

/**
 * @param {string} execPath
 * @param {string[]} [args]
 * @param {Record<string, string>} [env]
 */
function execve(execPath, args = [], env = process.env) {
  validateString(execPath, 'execPath');
  validateArray(args, 'args');
  for (const [i, arg] of args.entries()) {
    if (isCString(arg)) continue;
    throw invalidArgValue(`args[${i}]`, arg, 'must be a string without null bytes');
  }
  validateObject(env, 'env');
  if (!Object.entries(env).flat().every(isCString)) {
    const rule = 'must be an object with string keys and values without null bytes';
    throw invalidArgValue('env', env, rule);
  }
  shutDown();
  const pairs = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const error = errnoError(native.execve(execPath, [...args], pairs), 'execve', execPath);
  throw Object.assign(error, { path: execPath });
}

/** @param {unknown} path */
function readEnvFile(path) {
  const text = require('../../io/fs/index.js').readFileSync(path, 'utf8');
  return require('../../core/util/parse-env.js').parseEnv(text);
}

/** @param {Record<string, string>} variables Those already in the environment win. */
function addToEnvironment(variables) {
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
}

/** @param {unknown} [path] */
function loadEnvFile(path) {
  addToEnvironment(readEnvFile(require('../../io/fs/arguments.js').toPath(path ?? '.env')));
}

/** A later file overrides an earlier one. */
function loadEnvFilesOfFlags() {
  const required = optionList('--env-file');
  /** @type {Record<string, string>} */
  const variables = {};
  for (const file of [...required, ...optionList('--env-file-if-exists')]) {
    try {
      Object.assign(variables, readEnvFile(file));
    } catch (error) {
      if (required.includes(file)) {
        const cause = error.code === 'ENOENT' ? 'not found' : error.message;
        printError(`${process.argv0}: ${file}: ${cause}\n`);
        exitNow(BAD_USAGE_STATUS);
      }
      printError(`${file} not found. Continuing without it.\n`);
    }
  }
  const bringsFlags = variables.NODE_OPTIONS && process.env.NODE_OPTIONS === undefined;
  addToEnvironment(variables);
  if (bringsFlags) obeyLateFlags(variables.NODE_OPTIONS);
}

/** @param {string} text A NODE_OPTIONS that the process did not start with. */
function obeyLateFlags(text) {
  const parsed = binding('workerFlags').parse([], text);
  if (typeof parsed === 'string') {
    printError(`${process.argv0}: ${parsed}\n`);
    exitNow(BAD_USAGE_STATUS);
    return;
  }
  const [flags, engineFlags] = parsed;
  addEarlierFlags(flags);
  if (engineFlags.length === 0) return;
  // V8 reads its flags only as it starts. A parent's channel would not survive a new start.
  const { argv, argv0, env, execArgv, execPath } = process;
  if (!env.NODE_CHANNEL_FD) execve(execPath, [argv0, ...execArgv, ...argv.slice(1)]);
  printError(`${argv0}: a forked process cannot take ${engineFlags.join(' ')} from an env file\n`);
}

function openStdin() {
  return process.stdin.resume();
}

/** @param {...unknown} args */
function _rawDebug(...args) {
  printError(`${require('../../core/inspect/format.js').format(...args)}\n`);
}

module.exports = { abort, execve, loadEnvFile, loadEnvFilesOfFlags, openStdin, _rawDebug };
