'use strict';

// process.report. Installers read its header to learn which C library is in use.

const { unsupported } = require('../../base/errors.js');
const { describeLoop } = require('../../core/async/loop-state.js');
const { option } = require('../../base/options.js');
const { toSignalNumber } = require('../../base/signals.js');
const { thread } = require('../../base/thread.js');
const { validateBoolean, validateObject, validateString } = require('../../base/validate.js');
const os = require('../../io/os/index.js');

const REPORT_VERSION = 5;

let reportsWritten = 0;
let signal = 'SIGUSR2';

/** @param {string} trigger @param {string | null} filename */
function describeProcess(trigger, filename) {
  const now = new Date();
  return {
    reportVersion: REPORT_VERSION,
    event: { Signal: signal, Exception: 'Exception' }[trigger] ?? 'JavaScript API',
    trigger,
    filename,
    dumpEventTime: now.toISOString(),
    dumpEventTimeStamp: `${+now}`,
    processId: process.pid,
    threadId: 0,
    cwd: process.cwd(),
    commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
    nodejsVersion: process.version,
    glibcVersionRuntime: binding('process').libcVersion(),
    wordSize: 64,
    arch: process.arch,
    platform: process.platform,
    componentVersions: { ...process.versions },
    release: { ...process.release },
    osName: os.type(),
    osRelease: os.release(),
    osVersion: os.version(),
    osMachine: os.machine(),
    host: os.hostname(),
  };
}

/** @param {Error | undefined} error @param {string} trigger @param {string | null} filename */
function gather(error, trigger, filename) {
  if (error !== undefined) validateObject(error, 'err');
  const [message, ...frames] = `${(error ?? new Error('JavaScript Callstack')).stack}`.split('\n');
  const { heapTotal, heapUsed, external } = process.memoryUsage();
  return {
    header: describeProcess(trigger, filename),
    javascriptStack: { message, stack: frames.map((frame) => frame.trim()) },
    javascriptHeap: { totalMemory: heapTotal, usedMemory: heapUsed, externalMemory: external },
    libuv: describeLoop().handles.map(({ type, active, ref }) => (
      { type, is_active: active, is_referenced: ref })),
    workers: /** @type {object[]} */ ([]),
    ...(!report.excludeEnv && { environmentVariables: { ...process.env } }),
    sharedObjects: binding('process').sharedObjects(),
  };
}

function defaultFilename() {
  const [date, time] = new Date().toISOString().replace(/[-:]/g, '').split(/[T.]/);
  return `report.${date}.${time}.${process.pid}.0.${`${++reportsWritten}`.padStart(3, '0')}.json`;
}

/**
 * @param {string} trigger
 * @param {string | undefined} file
 * @param {Error} [error]
 */
function write(trigger, file, error) {
  const { printError } = binding('engine');
  const name = file || report.filename || defaultFilename();
  const text = `${JSON.stringify(gather(error, trigger, name), null, report.compact ? 0 : 2)}\n`;
  const fs = require('../../io/fs/index.js');
  if (name === 'stdout' || name === 'stderr') {
    fs.writeFileSync(name === 'stdout' ? 1 : 2, text);
    return name;
  }
  printError(`\nWriting Node.js report to file: ${name}\n`);
  fs.writeFileSync(require('../../base/path/posix.js').resolve(report.directory, name), text);
  printError('Node.js report completed\n');
  return name;
}

function reportSignal() {
  write('Signal', undefined);
}

/** @param {unknown} error */
function reportException(error) {
  if (process.listenerCount('uncaughtException') > 0) return;
  if (process.hasUncaughtExceptionCaptureCallback()) return;
  write('Exception', undefined, error instanceof Error ? error : new Error(String(error)));
}

/**
 * @param {string} event
 * @param {Function} listener
 * @param {unknown} wanted
 */
function listenIf(event, listener, wanted) {
  validateBoolean(wanted, 'trigger');
  process.off(event, listener);
  if (wanted) process.on(event, listener);
}

const report = {
  compact: Boolean(option('--report-compact')),
  directory: option('--report-dir') ?? option('--diagnostic-dir') ?? '',
  filename: option('--report-filename') ?? '',
  excludeEnv: Boolean(option('--report-exclude-env')),
  excludeNetwork: Boolean(option('--report-exclude-network')),

  get signal() { return signal; },
  set signal(name) {
    validateString(name, 'signal');
    toSignalNumber(name);
    const wasOn = report.reportOnSignal;
    report.reportOnSignal = false;
    signal = name;
    report.reportOnSignal = wasOn;
  },

  /** @returns {boolean} */
  get reportOnSignal() { return process.listenerCount(signal, reportSignal) > 0; },
  set reportOnSignal(wanted) { listenIf(signal, reportSignal, wanted); },

  get reportOnUncaughtException() {
    return process.listenerCount('uncaughtExceptionMonitor', reportException) > 0;
  },
  set reportOnUncaughtException(wanted) {
    listenIf('uncaughtExceptionMonitor', reportException, wanted);
  },

  /** @returns {boolean} */
  get reportOnFatalError() { return false; },
  set reportOnFatalError(wanted) {
    if (wanted) throw unsupported('process.report.reportOnFatalError');
  },

  /** @param {Error} [error] */
  getReport(error) {
    return gather(error, 'GetReport', null);
  },

  /** @param {any} [file] @param {Error} [error] */
  writeReport(file, error) {
    if (typeof file === 'object' && file !== null) [file, error] = [undefined, file];
    if (file !== undefined) validateString(file, 'file');
    return write('API', file, error);
  },
};

report.signal = option('--report-signal') ?? signal;
report.reportOnSignal = Boolean(option('--report-on-signal')) && thread.id === 0;
report.reportOnUncaughtException = Boolean(option('--report-uncaught-exception'));

module.exports = { report };
