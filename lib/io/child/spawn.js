'use strict';

const { nextTick } = require('../../prelude/ticks.js');
const { setTimeout, clearTimeout } = require('../../prelude/timers.js');
const { abortError } = require('../../base/errors.js');
const { addAbortListener } = require('../../core/events/abort-listener.js');
const {
  refuseNullBytes, validateAbortSignal, validateArray, validateObject,
} = require('../../base/validate.js');
const { ChildProcess } = require('./child-process.js');
const { channelRequired } = require('./errors.js');
const checks = require('./options.js');
const { toStdioList } = require('./stdio.js');

const EVAL_FLAGS = ['-e', '--eval', '-p', '--print', '-pe'];

/**
 * @param {ChildProcessObject} child
 * @param {InstanceType<typeof import('../../core/web/abort.js').AbortSignal>} signal
 * @param {number} killSignal
 */
function killOnAbort(child, signal, killSignal) {
  const abort = () => {
    if (!child.kill(killSignal)) return;
    child.emit('error', abortError(signal));
  };
  if (signal.aborted) {
    nextTick(abort);
    return;
  }
  const listener = addAbortListener(signal, abort);
  child.once('exit', () => listener[Symbol.dispose]());
}

/**
 * @param {string} file
 * @param {string[] | ChildOptions} [args]
 * @param {ChildOptions} [givenOptions]
 */
function spawn(file, args, givenOptions) {
  const options = checks.toLaunchOptions(file, args, givenOptions);
  const { timeout, signal } = options;
  checks.validateLimits({ timeout });
  if (signal !== undefined) validateAbortSignal(signal, 'options.signal');
  const killSignal = checks.killSignalOf(options);

  const child = new ChildProcess();
  child.spawn(options);
  if (child.pid === undefined) return child;
  if (timeout) {
    const timer = setTimeout(() => child.kill(killSignal), timeout);
    child.once('exit', () => clearTimeout(timer));
  }
  if (signal) killOnAbort(child, signal, killSignal);
  return child;
}

/** This process's own flags, less any script given as a flag: the child would run it again. */
function inheritedFlags() {
  /** @type {string[]} */
  const flags = process.execArgv;
  /** @param {number} index */
  const isEval = (index) => EVAL_FLAGS.includes(flags[index]);
  return flags.filter(
    (flag, index) => !isEval(index) && !isEval(index - 1) && !/^--(eval|print)=/.test(flag),
  );
}

/**
 * @param {string | object} modulePath A path or a URL.
 * @param {string[] | ChildOptions | null} [givenArgs]
 * @param {ChildOptions} [givenOptions]
 */
function fork(modulePath, givenArgs, givenOptions) {
  const script = checks.toPath(modulePath, 'modulePath');
  const argsOmitted =
    typeof givenArgs === 'object' && givenArgs !== null && !Array.isArray(givenArgs);
  const args = /** @type {string[]} */ (argsOmitted ? [] : (givenArgs ?? []));
  validateArray(args, 'args');
  const rawOptions = argsOmitted ? givenArgs : givenOptions;
  if (!checks.isAbsent(rawOptions)) validateObject(rawOptions, 'options');

  /** @type {ChildOptions} */
  const options = Object.assign(Object.create(null), rawOptions, { shell: false });
  const execPath = options.execPath || process.execPath;
  refuseNullBytes(execPath, 'options.execPath');
  const flags = options.execArgv || inheritedFlags();
  checks.validateTexts(flags, 'options.execArgv');
  if (!Array.isArray(options.stdio)) {
    const usual = options.silent ? 'pipe' : 'inherit';
    const standard = toStdioList(typeof options.stdio === 'string' ? options.stdio : usual);
    options.stdio = [...standard, 'ipc'];
  } else if (!options.stdio.includes('ipc')) {
    throw channelRequired();
  }
  return spawn(execPath, [...flags, script, ...args], options);
}

module.exports = { spawn, fork };
