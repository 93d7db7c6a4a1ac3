'use strict';

// The process object. Its rarely used parts are in loader/process/ and load when read.

const { checkpoint } = require('../prelude/checkpoint.js');
const { now } = require('../prelude/clock.js');
const { fatalException } = require('../prelude/exceptions.js');
const { exit, exitCodeProperty, exitNow } = require('../prelude/exit.js');
const { nextTick } = require('../prelude/ticks.js');
const { EventEmitter } = require('../core/events/emitter.js');
const { defineLazyExports } = require('../base/lazy.js');
const { option, readCommandLine } = require('../base/options.js');
const { thread } = require('../base/thread.js');
const { chdir, cwd } = require('../loader/process/directory.js');
const { hrtime } = require('../loader/process/hrtime.js');

const native = binding('process');
const workers = binding('workers');

/** @type {[load: () => any, names: string[]][]} */
const LAZY_PROPERTIES = [
  [() => require('../loader/process/about.js'), [
    'versions', 'release', 'config', 'features', 'allowedNodeEnvironmentFlags',
  ]],
  [() => require('../loader/process/usage.js'), [
    'cpuUsage', 'threadCpuUsage', 'resourceUsage', 'memoryUsage', 'constrainedMemory',
    'availableMemory',
  ]],
  [() => require('../loader/process/credentials.js'), [
    'getuid', 'geteuid', 'getgid', 'getegid', 'getgroups', 'setuid', 'seteuid', 'setgid', 'setegid',
    'setgroups', 'initgroups', 'umask',
  ]],
  [() => require('../loader/process/resources.js'), [
    'getActiveResourcesInfo', '_getActiveHandles', '_getActiveRequests', 'ref', 'unref',
  ]],
  [() => require('../loader/process/capture.js'), [
    'setUncaughtExceptionCaptureCallback', 'addUncaughtExceptionCaptureCallback',
    'hasUncaughtExceptionCaptureCallback',
  ]],
  [() => require('../loader/process/control.js'), [
    'abort', 'execve', 'loadEnvFile', 'openStdin', '_rawDebug',
  ]],
  [() => require('../tools/inspector/listening.js'), ['_debugEnd', '_debugProcess']],
  [() => require('../loader/addons/index.js'), ['dlopen']],
  [() => require('../loader/process/legacy-bindings.js'), ['binding']],
  [() => require('../loader/process/report.js'), ['report']],
  [() => require('../loader/process/finalization.js'), ['finalization']],
  [() => require('../loader/process/warnings.js'), ['emitWarning']],
  [() => require('../base/signals.js'), ['kill', '_kill']],
  [() => require('../loader/modules/builtins.js'), ['getBuiltinModule', 'moduleLoadList']],
  [() => require('../loader/modules/source-maps.js'), ['setSourceMapsEnabled']],
];

// The properties that these flags set to true. A script may set them too.
const FLAG_PROPERTIES = [
  ['--no-deprecation', 'noDeprecation'],
  ['--throw-deprecation', 'throwDeprecation'],
  ['--trace-deprecation', 'traceDeprecation'],
  ['--no-warnings', 'noProcessWarnings'],
  ['--trace-warnings', 'traceProcessWarnings'],
];

/**
 * @param {() => unknown} get
 * @param {(value: any) => void} [set]
 */
const accessor = (get, set) => ({ get, set, enumerable: true, configurable: true });

/** @param {unknown} name @returns {name is string} */
const isSignalName = (name) => typeof name === 'string' && name[0] === 'S' && /^SIG/.test(name);

const { process: Process } = { process: function() {} };
Object.setPrototypeOf(Process.prototype, EventEmitter.prototype);
Object.setPrototypeOf(process, Process.prototype);
Reflect.apply(EventEmitter, process, []);

Object.assign(process, {
  version: `v${native.nodeVersion()}`,
  arch: 'x64',
  platform: 'linux',
  domain: null,
  _exiting: false,
  _fatalException: fatalException,
  _tickCallback: checkpoint,
  debugPort: 9229,
  reallyExit: (/** @type {number} */ status) => exitNow(status),
  uptime: () => now() / 1000,
  chdir, cwd, exit, hrtime, nextTick,
});
Object.defineProperties(process, {
  [Symbol.toStringTag]: { value: 'process', writable: true },
  exitCode: exitCodeProperty,
  title: accessor(native.title, (title) => native.setTitle(`${title}`)),
  ppid: accessor(native.parentPid),
  stdout: accessor(() => require('../io/stdio/streams.js').getStdout()),
  stdin: accessor(() => require('../io/stdio/streams.js').getStdin()),
  stderr: accessor(() => require('../io/stdio/streams.js').getStderr()),
  sourceMapsEnabled: accessor(
    () => require('../loader/modules/source-maps.js').getSourceMapsSupport().enabled),
});
defineLazyExports(process, LAZY_PROPERTIES);

process.on('newListener', function startWatchingSignal(/** @type {unknown} */ name) {
  if (isSignalName(name)) require('../base/signals.js').watchSignal(name);
});
process.on('removeListener', function stopWatchingSignal(/** @type {unknown} */ name) {
  if (isSignalName(name) && process.listenerCount(name) === 0) {
    require('../base/signals.js').unwatchSignal(name);
  }
});

/** @param {unknown} warning */
function onWarning(warning) {
  require('../loader/process/warnings.js').printWarning(warning);
}

/** Adds what differs from one run to the next. */
function startProcess() {
  thread.id = workers.ownId();
  const { argv0, execArgv, args } = readCommandLine();
  const execPath = native.execPath();
  const env = binding('environment').create(() => {
    require('../loader/process/warnings.js').warnOfEnvironmentValue();
  });
  Object.assign(process, { env, argv: [execPath, ...args], execArgv, execPath, argv0 });
  process.pid = native.pid();
  // Under --watch each child reads them afresh.
  if (['--env-file', '--env-file-if-exists'].some(option) && !['--run', '--watch'].some(option)) {
    require('../loader/process/control.js').loadEnvFilesOfFlags();
  }
  for (const [flag, name] of FLAG_PROPERTIES) {
    if (option(flag)) process[name] = true;
  }
  if (option('--title')) process.title = option('--title');
  if (!option('--no-warnings') && env.NODE_NO_WARNINGS !== '1') process.on('warning', onWarning);
  if (env.NODE_CHANNEL_FD && thread.id === 0) require('../io/child/channel.js').connectToParent();
}

module.exports = { startProcess };
