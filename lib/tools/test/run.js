'use strict';

// Runs a set of test files, for `run()` and for `--test`.

const { resolve } = require('../../base/path/posix.js');
const { invalidArgValue, unsupported } = require('../../base/errors.js');
const {
  validateArray, validateBoolean, validateFunction, validateInteger, validateObject, validateOneOf,
  validateString, validateUint32,
} = require('../../base/validate.js');
const { testFailure } = require('./failure.js');
const { findTestFiles, importFrom } = require('./files.js');
const { Filter, toRegExps } = require('./filter.js');
const { validateLimits } = require('./invoke.js');
const { RandomOrder, describeSeed, resolveSeed } = require('./random-order.js');
const { Report } = require('./report.js');

/** @typedef {ReturnType<typeof resolveSettings>} Settings */

const UNSUPPORTED_OPTIONS =
  ['watch', 'coverage', 'rerunFailuresFilePath', 'testTagFilters'];

/** @param {Record<string, any>} options As documented for `run()`. */
function resolveSettings(options) {
  const {
    cwd = process.cwd(), env = process.env, isolation = 'process', only = false, forceExit = false,
    execArgv = [], argv = [], globPatterns = [], shard, timeout, signal, globalSetupPath,
  } = options;
  for (const name of UNSUPPORTED_OPTIONS) {
    if (options[name]) throw unsupported(`The test runner's ${name} option`);
  }
  validateString(cwd, 'options.cwd');
  validateOneOf(isolation, 'options.isolation', ['process', 'none']);
  validateBoolean(only, 'options.only');
  validateBoolean(forceExit, 'options.forceExit');
  validateLimits({ timeout, signal });
  for (const [name, list] of Object.entries({ execArgv, argv, globPatterns })) {
    validateArray(list, `options.${name}`);
  }
  if (options.files && globPatterns.length > 0) {
    throw invalidArgValue('options.globPatterns', globPatterns,
      "is not supported when specifying 'options.files'");
  }
  /** @type {string[]} */
  let files = options.files ?? findTestFiles(cwd, globPatterns);
  validateArray(files, 'options.files');
  if (shard !== undefined) {
    validateObject(shard, 'options.shard');
    validateInteger(shard.total, 'options.shard.total', 1);
    validateInteger(shard.index, 'options.shard.index', 1, shard.total);
    files = files.filter((_, index) => index % shard.total === shard.index - 1);
  }
  const seed = resolveSeed(options);
  if (seed !== undefined) files = new RandomOrder(seed).shuffled(files);
  const concurrency = options.concurrency === true ?
    Math.max(require('../../io/os/index.js').availableParallelism() - 1, 1) :
    options.concurrency || 1;
  validateUint32(concurrency, 'options.concurrency', 1);
  return {
    files, cwd, env, isolation, only, forceExit, execArgv, argv, concurrency, timeout, signal,
    globalSetupPath, seed,
    include: toRegExps(options.testNamePatterns, 'options.testNamePatterns'),
    exclude: toRegExps(options.testSkipPatterns, 'options.testSkipPatterns'),
  };
}

/**
 * Loads every file into this process. Their tests then run as those of one file would.
 * @param {Settings} settings
 * @param {Report} report
 * @param {boolean} setsExitCode
 */
async function runHere(settings, report, setsExitCode) {
  const { Session } = require('./root.js');
  const { include, exclude, only, timeout, forceExit, cwd, seed } = settings;
  const filter = new Filter(include, exclude, only ? 'required' : 'honoured');
  const session = new Session(report, filter, { timeout, forceExit, setsExitCode, seed });
  const { root } = session;
  session.loading = true;
  for (const name of settings.files) {
    const file = session.entryFile = resolve(cwd, name);
    const declared = root.children.length;
    const standIn = (/** @type {Function} */ fn) => {
      root.add('test', { name, options: {}, fn, location: { line: 1, column: 1, file } });
    };
    // A file may await its own tests, so they cannot be held back until it has loaded.
    root.open = true;
    try {
      await importFrom(cwd, file);
      if (root.children.length === declared) standIn(() => {});
    } catch (error) {
      standIn(() => { throw testFailure(error, 'testCodeFailure'); });
    }
  }
  session.start();
  await root.childrenFinished();
  await root.runAfterHooks();
  return session;
}

/**
 * @param {Settings} settings
 * @param {import('./report.js').Sink} sink
 * @param {boolean} setsExitCode
 */
async function runFiles(settings, sink, setsExitCode) {
  const report = new Report(sink);
  const { cwd, globalSetupPath, seed } = settings;
  if (seed !== undefined) report.diagnostics.push(describeSeed(seed));
  const global = globalSetupPath ? await importFrom(cwd, resolve(cwd, globalSetupPath)) : {};
  await global.globalSetup?.();
  if (settings.isolation === 'none') {
    const session = await runHere(settings, report, setsExitCode);
    await global.globalTeardown?.();
    // On the command line the run lasts as long as the process, so that late errors count.
    if (!setsExitCode) await session.end();
    return;
  }
  await require('./processes.js').runInProcesses(settings, report);
  await global.globalTeardown?.();
  if (setsExitCode && !report.success) process.exitCode = 1;
  await report.end();
}

/** @param {Record<string, any>} [options] */
function run(options = {}) {
  validateObject(options, 'options');
  const { setup = () => {} } = options;
  validateFunction(setup, 'options.setup');
  const settings = resolveSettings(options);
  const streams = require('../../core/stream/index.js');
  const stream = new streams.Readable({ objectMode: true, read() {} });
  /** @type {import('./report.js').Sink} */
  const sink = {
    write(event) {
      stream.emit(event.type, event.data);
      stream.push(event);
    },
    end: () => void stream.push(null),
  };
  Promise.resolve(setup(stream))
    .then(() => runFiles(settings, sink, false))
    .catch((error) => stream.destroy(error));
  return stream;
}

module.exports = { resolveSettings, run, runFiles };
