'use strict';

// The process object. Its rarely used parts are in internal/process/ and load when read.

const { checkpoint } = require('./checkpoint.js');
const { now } = require('./clock.js');
const { fatalException } = require('./exceptions.js');
const { exit, exitCodeProperty, exitNow } = require('./exit.js');
const { nextTick } = require('./ticks.js');
const { EventEmitter } = require('../internal/events/emitter.js');
const { defineLazyExports } = require('../internal/lazy.js');
const { option, readCommandLine } = require('../internal/options.js');
const { chdir, cwd } = require('../internal/process/directory.js');
const { hrtime } = require('../internal/process/hrtime.js');

const native = binding('process');

/** @type {[load: () => any, names: string[]][]} */
const LAZY_PROPERTIES = [
  [() => require('../internal/process/about.js'), [
    'versions', 'release', 'config', 'features', 'allowedNodeEnvironmentFlags',
  ]],
  [() => require('../internal/process/usage.js'), [
    'cpuUsage', 'threadCpuUsage', 'resourceUsage', 'memoryUsage', 'constrainedMemory',
    'availableMemory',
  ]],
  [() => require('../internal/process/credentials.js'), [
    'getuid', 'geteuid', 'getgid', 'getegid', 'getgroups', 'setuid', 'seteuid', 'setgid', 'setegid',
    'setgroups', 'initgroups', 'umask',
  ]],
  [() => require('../internal/process/resources.js'), [
    'getActiveResourcesInfo', '_getActiveHandles', '_getActiveRequests', 'ref', 'unref',
  ]],
  [() => require('../internal/process/capture.js'), [
    'setUncaughtExceptionCaptureCallback', 'addUncaughtExceptionCaptureCallback',
    'hasUncaughtExceptionCaptureCallback',
  ]],
  [() => require('../internal/process/control.js'), [
    'abort', 'execve', 'loadEnvFile', 'openStdin', '_rawDebug', 'dlopen',
  ]],
  [() => require('../internal/process/legacy-bindings.js'), ['binding']],
  [() => require('../internal/process/report.js'), ['report']],
  [() => require('../internal/process/finalization.js'), ['finalization']],
  [() => require('../internal/process/warnings.js'), ['emitWarning']],
  [() => require('../internal/signals.js'), ['kill', '_kill']],
  [() => require('../internal/modules/builtins.js'), ['getBuiltinModule']],
  [() => require('../internal/modules/source-maps.js'), ['setSourceMapsEnabled']],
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
  stdout: accessor(() => require('../internal/stdio.js').getStdout()),
  stdin: accessor(() => require('../internal/stdio.js').getStdin()),
  stderr: accessor(() => require('../internal/stdio.js').getStderr()),
  sourceMapsEnabled: accessor(
    () => require('../internal/modules/source-maps.js').getSourceMapsSupport().enabled),
});
defineLazyExports(process, LAZY_PROPERTIES);

process.on('newListener', function startWatchingSignal(/** @type {unknown} */ name) {
  if (isSignalName(name)) require('../internal/signals.js').watchSignal(name);
});
process.on('removeListener', function stopWatchingSignal(/** @type {unknown} */ name) {
  if (isSignalName(name) && process.listenerCount(name) === 0) {
    require('../internal/signals.js').unwatchSignal(name);
  }
});

/** @param {unknown} warning */
function onWarning(warning) {
  require('../internal/process/warnings.js').printWarning(warning);
}

/** Adds what differs from one run to the next. */
function startProcess() {
  const { argv0, execArgv, args } = readCommandLine();
  const execPath = native.execPath();
  const env = binding('environment').create(() => {
    require('../internal/process/warnings.js').warnOfEnvironmentValue();
  });
  Object.assign(process, { env, argv: [execPath, ...args], execArgv, execPath, argv0 });
  process.pid = native.pid();
  if (option('--env-file') || option('--env-file-if-exists')) {
    require('../internal/process/control.js').loadEnvFilesOfFlags();
  }
  for (const [flag, name] of FLAG_PROPERTIES) {
    if (option(flag)) process[name] = true;
  }
  if (option('--title')) process.title = option('--title');
  if (!option('--no-warnings') && env.NODE_NO_WARNINGS !== '1') process.on('warning', onWarning);
  if (env.NODE_CHANNEL_FD) require('../internal/child/channel.js').connectToParent();
}

module.exports = { startProcess };
