'use strict';

// --run: runs a script of the nearest package.json.

const { dirname, join } = require('../base/path/posix.js');
const { spawn } = require('../io/child/index.js');
const { fileKind } = require('../io/fs/loader-files.js');
const { readFields } = require('../loader/modules/package-json.js');

/**
 * @param {string} folder
 * @returns {string[]} It, and every folder above it.
 */
function upwardsFrom(folder) {
  return folder === '/' ? [folder] : [folder, ...upwardsFrom(dirname(folder))];
}

/**
 * @param {string} path
 * @param {string} name
 * @returns {string}
 */
function readCommand(path, name) {
  const scripts = /** @type {any} */ (readFields(path).scripts);
  if (typeof scripts !== 'object' || scripts === null) {
    throw new Error(`Can't find "scripts" field in ${path}`);
  }
  if (!Object.hasOwn(scripts, name)) {
    const list = Object.entries(scripts).map(([each, command]) => `\n  ${each}: ${command}`);
    throw new Error(
      `Missing script: "${name}" for ${path}\n\nAvailable scripts are:${list.join('')}`);
  }
  if (typeof scripts[name] !== 'string') {
    throw new Error(`Script "${name}" is unexpectedly not a string for ${path}`);
  }
  return scripts[name];
}

/** @param {string} word */
const quote = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/**
 * @param {string} name
 * @param {string[]} args
 */
function start(name, args) {
  const folders = upwardsFrom(process.cwd());
  const path = folders.map((folder) => join(folder, 'package.json'))
    .find((file) => fileKind(file) === 'file');
  if (path === undefined) throw new Error(`Can't find package.json for directory ${folders[0]}`);
  const command = [readCommand(path, name), ...args.map(quote)].join(' ');
  const programs = folders.map((folder) => join(folder, 'node_modules/.bin'))
    .filter((folder) => fileKind(folder) === 'directory');
  const env = {
    ...process.env,
    PATH: [...programs, process.env.PATH].filter(Boolean).join(':'),
    NODE_RUN_SCRIPT_NAME: name,
    NODE_RUN_PACKAGE_JSON_PATH: path,
  };
  return spawn('/bin/sh', ['-c', command], { cwd: dirname(path), env, stdio: 'inherit' });
}

/** @param {any} error */
function fail(error) {
  process._rawDebug('%s', error.message);
  process.exitCode = 1;
}

/**
 * @param {string} name
 * @param {string[]} args Appended to the script's command.
 */
function runScript(name, args) {
  try {
    start(name, args).on('error', fail).on('exit', (/** @type {number | null} */ status) => {
      process.exitCode = status === 0 ? 0 : 1;
    });
  } catch (error) {
    fail(error);
  }
}

module.exports = { runScript };
