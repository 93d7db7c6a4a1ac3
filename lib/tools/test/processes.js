'use strict';

// Runs each test file in a process of its own, and merges their reports in the files' order.

const { spawn } = require('../../io/child/index.js');
const { execArgvWithout, option } = require('../../base/options.js');
const { resolve } = require('../../base/path/posix.js');
const { now } = require('../../prelude/clock.js');
const { testFailure } = require('./failure.js');
const { roundDuration } = require('./report.js');
const { PARENT_VARIABLE, parseLine } = require('./wire.js');

/** @typedef {import('./report.js').Report} Report */
/** @typedef {import('./report.js').TestEvent} TestEvent */
/** @typedef {import('./run.js').Settings} Settings */

const RUNNER_FLAG = /^--(watch|(experimental-)?test($|-(?!update-snapshots|module-mocks)))/;
const DEBUGGER_LINE = /^(Debugger (listening|attached|ending)|Waiting for the debugger|For help, )/;

const isDebugged = () => ['--inspect', '--inspect-brk', '--inspect-wait'].some(option);

/** The flags for a test process: this one's, with the runner's own replaced by the settings. */
function childFlags(/** @type {Settings} */ settings) {
  const { inspectPort, rerunPath } = settings;
  const port = typeof inspectPort === 'function' ? inspectPort() : inspectPort;
  return [
    ...execArgvWithout(RUNNER_FLAG),
    ...(port === undefined ? [] : [`--inspect-port=${port}`]),
    ...(rerunPath ? [`--test-rerun-failures=${rerunPath}`] : []),
    ...settings.tagFilters.map((text) => `--experimental-test-tag-filter=${text}`),
    ...settings.include.map((pattern) => `--test-name-pattern=${pattern}`),
    ...settings.exclude.map((pattern) => `--test-skip-pattern=${pattern}`),
    ...(settings.only ? ['--test-only'] : []),
    ...(settings.forceExit ? ['--test-force-exit'] : []),
    ...(Number.isFinite(settings.timeout) ? [`--test-timeout=${settings.timeout}`] : []),
    ...(settings.seed === undefined ? [] : [`--test-random-seed=${settings.seed}`]),
    ...settings.execArgv,
  ];
}

/**
 * @param {AsyncIterable<string>} stream
 * @param {(line: string) => void} onLine
 */
async function readLines(stream, onLine) {
  let partial = '';
  for await (const text of stream) {
    const lines = (partial + text).split(/(?<=\n)/);
    partial = text.endsWith('\n') ? '' : lines.pop() ?? '';
    for (const line of lines) onLine(line);
  }
  if (partial) onLine(partial);
}

/**
 * @param {string} name
 * @param {number} workerId
 * @param {Settings} settings
 * @param {(type: string, data: TestEvent['data']) => void} emit
 */
async function runFile(name, workerId, settings, emit) {
  const { cwd, signal, env } = settings;
  const entryFile = resolve(cwd, name);
  const self = { name, nesting: 0, line: 1, column: 1, file: entryFile };
  const start = now();
  let results = 0;
  let explained = false;
  settings.running.add(name);
  emit('test:dequeue', { ...self, type: 'test' });

  // Only a watch comes here without isolation, and then one process runs all the files.
  const program = settings.isolation === 'none'
    ? ['--test', '--test-isolation=none', ...settings.files]
    : [entryFile, ...settings.argv];
  const args = [...childFlags(settings), ...program];
  const options = {
    cwd,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: {
      ...env, [PARENT_VARIABLE]: process.pid, NODE_TEST_CONTEXT: 'child',
      NODE_TEST_WORKER_ID: workerId,
    },
  };
  const { onLoading } = settings;
  const child = onLoading
    ? require('../watch/loaded-files.js')
      .spawnWatched(args, options, (path) => onLoading(name, path))
    : spawn(process.execPath, args, options);
  /** @type {Error | undefined} */
  let spawnError;
  child.on('error', (/** @type {Error} */ error) => { spawnError = error; });
  const [[exitCode, exitSignal]] = await Promise.all([
    new Promise((done) => child.on('close', (/** @type {unknown[]} */ ...how) => done(how))),
    readLines(child.stderr.setEncoding('utf8'), (message) => {
      if (isDebugged() && DEBUGGER_LINE.test(message)) process.stderr.write(message);
      else emit('test:stderr', { file: name, message, entryFile });
    }),
    readLines(child.stdout.setEncoding('utf8'), (line) => {
      const { text, event } = parseLine(line);
      if (text) emit('test:stdout', { file: name, message: text, entryFile });
      if (!event || (event.type === 'test:plan' && event.data.nesting === 0)) return;
      if (event.type === 'test:pass' || event.type === 'test:fail') results++;
      if (event.type === 'test:fail' && !event.data.todo) explained = true;
      emit(event.type, { ...event.data, entryFile });
    }),
  ]);

  settings.running.delete(name);
  const failed = exitCode !== 0;
  const failure = testFailure(spawnError ?? 'test failed',
    signal?.aborted ? 'testAborted' : 'testCodeFailure');
  const details = {
    duration_ms: roundDuration(now() - start),
    type: 'test',
    ...(failed && { error: Object.assign(failure, { exitCode, signal: exitSignal }) }),
  };
  emit('test:complete', { ...self, details: { ...details, passed: !failed } });
  // The file stands as a test itself only where its tests do not tell the whole story.
  if (results === 0 || (failed && (!explained || exitSignal))) {
    emit('test:start', self);
    emit(failed ? 'test:fail' : 'test:pass', { ...self, details });
  }
}

/**
 * @param {Settings} settings
 * @param {Report} report
 */
async function runInProcesses(settings, report) {
  const names = settings.isolation === 'none' ? settings.files.slice(0, 1) : settings.files;
  const files = names.map((name) => (
    { name, done: false, held: /** @type {TestEvent[]} */ ([]) }));
  let reporting = 0;
  function flush() {
    for (; reporting < files.length; reporting++) {
      for (const { type, data } of files[reporting].held.splice(0)) report.emit(type, data);
      if (!files[reporting].done) return;
    }
  }
  for (const { name } of files) {
    report.emit('test:enqueue',
      { name, nesting: 0, type: 'test', line: 1, column: 1, file: resolve(settings.cwd, name) });
  }
  const queue = files.values();
  const sharesPort = isDebugged() && settings.inspectPort === undefined;
  if (sharesPort) {
    process.emitWarning('Using the inspector with --test forces running at a concurrency of 1. ' +
      'Use the inspectPort option to run with concurrency');
  }
  const workers = Math.min(sharesPort ? 1 : settings.concurrency, files.length);
  await Promise.all(Array.from({ length: workers }, async (_, worker) => {
    for (const file of queue) {
      await runFile(file.name, worker + 1, settings, (type, data) => {
        file.held.push({ type, data });
        flush();
      });
      file.done = true;
      flush();
    }
  }));
}

module.exports = { runInProcesses };
