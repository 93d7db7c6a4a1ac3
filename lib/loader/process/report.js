'use strict';

// process.report, on request only. Installers read its header to learn which C library is in use.

const { unsupported } = require('../../base/errors.js');
const { describeLoop } = require('../../core/async/loop-state.js');
const { validateObject, validateString } = require('../../base/validate.js');
const os = require('../../io/os/index.js');

const REPORT_VERSION = 5;

let reportsWritten = 0;

/** @param {string} trigger @param {string | null} filename */
function describeProcess(trigger, filename) {
  const now = new Date();
  return {
    reportVersion: REPORT_VERSION,
    event: 'JavaScript API',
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

const report = {
  compact: false,
  directory: '',
  filename: '',
  excludeEnv: false,
  excludeNetwork: false,

  /** @param {Error} [error] */
  getReport(error) {
    return gather(error, 'GetReport', null);
  },

  /** @param {any} [file] @param {Error} [error] */
  writeReport(file, error) {
    if (typeof file === 'object' && file !== null) [file, error] = [undefined, file];
    if (file !== undefined) validateString(file, 'file');
    const name = file || report.filename || defaultFilename();
    const text = JSON.stringify(gather(error, 'API', name), null, report.compact ? 0 : 2);
    const path = require('../../base/path/posix.js').resolve(report.directory, name);
    require('../../io/fs/index.js').writeFileSync(path, `${text}\n`);
    return name;
  },
};

for (const trigger of ['reportOnFatalError', 'reportOnSignal', 'reportOnUncaughtException']) {
  Object.defineProperty(report, trigger, {
    enumerable: true,
    get: () => false,
    set(on) {
      if (on) throw unsupported(`process.report.${trigger}`);
    },
  });
}

module.exports = { report };
