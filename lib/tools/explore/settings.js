'use strict';

// What the command line asks of a search, checked before anything runs.

const { option, optionList } = require('../../base/options.js');
const { dirname } = require('../../base/path/posix.js');
const { fileKind } = require('../../io/fs/loader-files.js');
const { Refusal, seedFromFlags, wholeNumber } = require('./flags.js');

const DEFAULT_RUNS = 1000;
const DEFAULT_MAX_DELAY_MS = 250;
const DEFAULT_TIMEOUT_MS = 30_000;
/** A command may run a whole suite. */
const DEFAULT_COMMAND_TIMEOUT_MS = 600_000;

/** @type {Record<string, number>} */
const MS_PER_UNIT = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

function readTimeBudget() {
  const text = option('--explore-time');
  if (text === undefined) return undefined;
  const [, amount, unit] = /^(\d+(?:\.\d+)?)(ms|s|m|h)$/.exec(text) ?? [];
  const ms = Number(amount) * MS_PER_UNIT[unit];
  if (!(ms > 0)) {
    throw new Refusal(`--explore-time needs a duration such as 90s, 10m or 1.5h, not '${text}'`);
  }
  return ms;
}

function readShard() {
  const text = option('--shard') ?? '1/1';
  const [, index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (!(index >= 1 && index <= count)) {
    throw new Refusal(`--shard needs I/N, with I from 1 to N, not '${text}'`);
  }
  return { index: index - 1, count };
}

/**
 * @param {string} name
 * @param {string | undefined} [path]
 */
function outputPath(name, path = option(name)) {
  if (path === undefined) return undefined;
  if (fileKind(path) === 'directory') throw new Refusal(`${name}: ${path} is a folder`);
  if (fileKind(dirname(path)) !== 'directory') {
    throw new Refusal(`${name}: the folder ${dirname(path)} does not exist`);
  }
  return path;
}

/** @param {string} name */
function isCommand(name) {
  const folders = (process.env.PATH ?? '').split(':');
  return folders.some((folder) => fileKind(`${folder}/${name}`) === 'file');
}

/** @returns {(string | undefined)[]} Each test file, or one `undefined` for a script. */
function findPrograms() {
  const given = process.argv.slice(1);
  if (option('--test')) {
    if (option('--test-global-setup')) throw new Refusal('--explore cannot run a global setup');
    const files = require('../test/files.js').findTestFiles(process.cwd(), given);
    if (files.length === 0) throw new Refusal(`found no test files ${given.join(', ')}`.trim());
    return files;
  }
  if (option('--eval') || option('--exec')) return [undefined];
  if (given.length === 0 || given[0] === '-') {
    throw new Refusal('--explore needs a script, --eval, --test or --exec');
  }
  const { Module } = require('../../loader/modules/cjs.js');
  const script = require('../../base/path/posix.js').resolve(given[0]);
  if (!option('--entry-url') && !Module._findPath(script, null, true)) {
    const hint = isCommand(given[0]) ? `. To explore a command, use --exec ${given.join(' ')}` : '';
    throw new Refusal(`cannot find the script ${given[0]}${hint}`);
  }
  return [undefined];
}

function readReportPaths() {
  return optionList('--explore-report').map((path) => {
    if (!/\.(json|xml|html)$/i.test(path)) {
      throw new Refusal(
        `--explore-report needs a name that ends in .xml, .json or .html, not '${path}'`);
    }
    return outputPath('--explore-report', path);
  });
}

function readSettings() {
  if (option('--replay')) throw new Refusal('either --explore or --replay can be used, not both');
  const timeMs = readTimeBudget();
  const runs = wholeNumber('--explore', 1);
  const maxDelayMs = wholeNumber('--explore-max-delay', 0);
  return {
    ...seedFromFlags(),
    runs: runs ?? (timeMs === undefined ? DEFAULT_RUNS : Infinity),
    timeMs,
    /** When one program's search must pause. */
    deadline: Infinity,
    usesAllRuns: runs !== undefined,
    shard: readShard(),
    maxDelay: (maxDelayMs ?? DEFAULT_MAX_DELAY_MS) * 1000,
    sparesTimeouts: maxDelayMs === undefined,
    timeoutMs: wholeNumber('--explore-timeout', 1) ??
      (option('--exec') ? DEFAULT_COMMAND_TIMEOUT_MS : DEFAULT_TIMEOUT_MS),
    remotePeers: Boolean(option('--explore-remote-peers')),
    goesOn: Boolean(option('--explore-all')),
    scheduleOut: outputPath('--schedule-out'),
    reports: readReportPaths(),
    programs: findPrograms(),
  };
}

/** @typedef {ReturnType<typeof readSettings>} Settings */

module.exports = { readReportPaths, readSettings };
