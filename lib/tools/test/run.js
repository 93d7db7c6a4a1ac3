'use strict';

// Runs a set of test files, for `run()` and for `--test`.

const { clearImmediate, setImmediate } = require('../../prelude/immediates.js');
const { optionList } = require('../../base/options.js');
const { resolve } = require('../../base/path/posix.js');
const { invalidArgValue } = require('../../base/errors.js');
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
const { toTagFilters } = require('./tags.js');

/** @typedef {ReturnType<typeof resolveSettings>} Settings */

/** @param {Record<string, any>} options As documented for `run()`. */
function resolveSettings(options) {
  const {
    cwd = process.cwd(), env = process.env, isolation = 'process', only = false, forceExit = false,
    execArgv = [], argv = [], globPatterns = [], shard, timeout, signal, globalSetupPath,
    watch = false, coverage = false, rerunFailuresFilePath: rerunPath, inspectPort,
  } = options;
  validateString(cwd, 'options.cwd');
  validateOneOf(isolation, 'options.isolation', ['process', 'none']);
  validateBoolean(only, 'options.only');
  validateBoolean(forceExit, 'options.forceExit');
  validateBoolean(watch, 'options.watch');
  validateBoolean(coverage, 'options.coverage');
  if (rerunPath !== undefined) validateString(rerunPath, 'options.rerunFailuresFilePath');
  for (const [name, value] of Object.entries({ shard, forceExit })) {
    if (!watch || !value) continue;
    throw invalidArgValue(`options.${name}`, value, 'is not supported with watch mode');
  }
  const tagFilters = [options.testTagFilters ?? []].flat();
  toTagFilters(tagFilters);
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
    globalSetupPath, seed, watch, inspectPort, tagFilters,
    rerunPath: rerunPath && resolve(cwd, rerunPath),
    coverage: coverage ? new (require('./coverage/index.js').Coverage)(options) : undefined,
    findFiles: options.files ? undefined : () => findTestFiles(cwd, globPatterns),
    /** @type {((testFile: string, path: string) => void) | undefined} Set by a watch. */
    onLoading: undefined,
    /** @type {Set<string>} The files whose processes have not ended. */
    running: new Set(),
    include: toRegExps(options.testNamePatterns, 'options.testNamePatterns'),
    exclude: toRegExps(options.testSkipPatterns, 'options.testSkipPatterns'),
  };
}

/**
 * What the command line asks for, which may declare hooks for the whole run.
 * @param {string} cwd
 */
async function preload(cwd) {
  require('../../loader/modules/cjs.js').Module._preloadModules(optionList('--require'));
  for (const specifier of optionList('--import')) await importFrom(cwd, specifier);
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
  const filter = new Filter(include, exclude, only ? 'required' : 'honoured', settings.tagFilters);
  const session = new Session(report, filter, { timeout, forceExit, setsExitCode, seed });
  const { root } = session;
  session.loading = true;
  process.env.NODE_TEST_WORKER_ID = '1';
  if (setsExitCode) await preload(cwd);
  for (const name of settings.files) {
    const file = session.entryFile = resolve(cwd, name);
    const declared = root.children.length;
    const standIn = (/** @type {Function} */ fn) => {
      root.add('test', { name, options: {}, fn, location: { line: 1, column: 1, file } });
    };
    // Tests wait for the hooks of later files, unless this one is slow: it may be awaiting them.
    const release = setImmediate(() => {
      root.open = true;
      root.startChildren();
    });
    try {
      await importFrom(cwd, file);
      if (root.children.length === declared) standIn(() => {});
    } catch (error) {
      standIn(() => { throw testFailure(error, 'testCodeFailure'); });
    }
    clearImmediate(release);
  }
  session.start();
  await root.childrenFinished();
  await root.runAfterHooks();
  return session;
}

/**
 * @param {Settings} settings
 * @param {import('./report.js').Sink} sink
 */
function startReport(settings, sink) {
  const report = new Report(sink, settings);
  if (settings.seed !== undefined) report.diagnostics.push(describeSeed(settings.seed));
  return report;
}

/**
 * @param {Settings} settings
 * @param {import('./report.js').Sink} sink
 * @param {boolean} setsExitCode
 */
async function runFiles(settings, sink, setsExitCode) {
  const { cwd, globalSetupPath } = settings;
  const global = globalSetupPath ? await importFrom(cwd, resolve(cwd, globalSetupPath)) : {};
  await global.globalSetup?.();
  if (settings.watch) {
    await require('./watch.js').watchFiles(settings, sink, async (round, roundSink) => {
      const report = startReport(round, roundSink);
      await require('./processes.js').runInProcesses(round, report);
      await report.end();
    });
    await global.globalTeardown?.();
    await sink.end();
    return;
  }
  const report = startReport(settings, sink);
  if (settings.isolation === 'none') {
    const session = await runHere(settings, report, setsExitCode);
    await global.globalTeardown?.();
    // On the command line the run lasts as long as the process, so that late errors count.
    if (!setsExitCode) await session.end();
    return;
  }
  await require('./processes.js').runInProcesses(settings, report);
  await global.globalTeardown?.();
  const ended = report.end();
  if (setsExitCode && !report.success) process.exitCode = 1;
  await ended;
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
