'use strict';

const { codedError, invalidArgType } = require('./errors.js');
const { signals } = require('./os-constants.js');
const { errnoError } = require('./system-errors.js');

const native = binding('signals');

/** @type {Record<string, number>} */
const numbers = signals;

/** @type {Map<string, NativeSignal>} */
const watchers = new Map();

/** @param {unknown} signal */
function unknownSignal(signal) {
  return codedError(TypeError, 'ERR_UNKNOWN_SIGNAL', `Unknown signal: ${String(signal)}`);
}

/**
 * @param {number} number
 * @returns {string | undefined}
 */
function signalName(number) {
  return Object.keys(numbers).find((name) => numbers[name] === number);
}

/** @param {number} number As a shell reports a process that the signal ended. */
const statusAfterSignal = (number) => 128 + number;

/** @param {unknown} signal A signal's number, or its name in any case. */
function toSignalNumber(signal) {
  if (typeof signal === 'number' && signalName(signal) !== undefined) return signal;
  const number = typeof signal === 'string' ? numbers[signal.toUpperCase()] : undefined;
  if (number === undefined) throw unknownSignal(signal);
  return number;
}

/** @param {string} name */
function watchSignal(name) {
  const number = numbers[name];
  if (number === undefined || watchers.has(name)) return;
  const watcher = native.watch(number, () => process.emit(name, name, number));
  if (typeof watcher === 'number') throw errnoError(watcher, 'uv_signal_start');
  watchers.set(name, watcher);
}

/** @param {string} name */
function unwatchSignal(name) {
  const watcher = watchers.get(name);
  if (watcher === undefined) return;
  watchers.delete(name);
  native.unwatch(watcher);
}

/**
 * `process._kill`, which packages replace to intercept `process.kill`.
 * @param {number | string} pid
 * @param {number} number
 */
function _kill(pid, number) {
  return native.send(Number(pid), number);
}

/**
 * @param {number} pid
 * @param {number} number
 */
function endsThisProcess(pid, number) {
  const name = signalName(number) ?? '';
  return (pid === 0 || Math.abs(pid) === process.pid) && !watchers.has(name) &&
    !/^$|^SIG(CHLD|CONT|PIPE|STOP|TSTP|TTIN|TTOU|URG|USR1|WINCH|XFSZ)$/.test(name);
}

/**
 * @param {number | string} pid
 * @param {number | string} [signal]
 */
function kill(pid, signal) {
  if (pid === null || Number(pid) !== (Number(pid) | 0)) throw invalidArgType('pid', 'number', pid);
  const isNumber = typeof signal === 'number' && signal === (signal | 0);
  const number = isNumber ? signal : numbers[signal || 'SIGTERM'];
  if (number === undefined) throw unknownSignal(signal);
  if (endsThisProcess(Number(pid), number)) binding('inspector').writeProfiles();
  const status = process._kill(pid, number);
  if (status) throw errnoError(status, 'kill');
  return true;
}

module.exports = {
  watchSignal, unwatchSignal, kill, _kill, signalName, statusAfterSignal, toSignalNumber,
};
