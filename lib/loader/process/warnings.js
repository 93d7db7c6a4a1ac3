'use strict';

// process.emitWarning, and the listener that prints warnings.

const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgType } = require('../../base/errors.js');
const { option, optionList, wantsPendingDeprecations } = require('../../base/options.js');
const { thread } = require('../../base/thread.js');
const { basename } = require('../../base/path/posix.js');
const { writeDirect } = require('../../base/stdio-write.js');
const { validateString } = require('../../base/validate.js');
const { warnOnce } = require('../../base/warn-once.js');

/** @typedef {Error & { code?: string, detail?: string }} Warning */
/** @typedef {{ type?: string, code?: string, ctor?: Function, detail?: string }} Description */

let hintShown = false;

/**
 * After the message come an options object, or any leading part of (type, code) and then a ctor.
 * @param {any} type
 * @param {any} code
 * @param {any} ctor
 * @returns {Description}
 */
function readDescription(type, code, ctor) {
  if (typeof type === 'function') return { ctor: type };
  if (type !== null && typeof type === 'object' && !Array.isArray(type)) {
    const detail = typeof type.detail === 'string' ? type.detail : undefined;
    return { type: type.type || undefined, code: type.code, ctor: type.ctor, detail };
  }
  return typeof code === 'function' ? { type, ctor: code } : { type, code, ctor };
}

/**
 * @param {string} message
 * @param {Description} description
 */
function createWarning(message, { type, code, ctor, detail }) {
  /** @type {Warning} */
  const warning = new Error(message);
  warning.name = type || 'Warning';
  if (code !== undefined) warning.code = code;
  if (detail !== undefined) warning.detail = detail;
  Error.captureStackTrace(warning, typeof ctor === 'function' ? ctor : emitWarning);
  return warning;
}

/**
 * @param {string | Error} warning
 * @param {string | Description | Function} [type]
 * @param {string | Function} [code]
 * @param {Function} [ctor]
 */
function emitWarning(warning, type, code, ctor) {
  const description = readDescription(type, code, ctor);
  if (description.type !== undefined) validateString(description.type, 'type');
  if (description.code !== undefined) validateString(description.code, 'code');
  if (typeof warning !== 'string' && !(warning instanceof Error)) {
    throw invalidArgType('warning', ['Error', 'string'], warning);
  }
  const error = typeof warning === 'string' ? createWarning(warning, description) : warning;
  const deprecation = error.name === 'DeprecationWarning';
  if (deprecation && process.noDeprecation) return;
  const fatal = deprecation && process.throwDeprecation;
  nextTick(() => {
    if (fatal) throw error;
    process.emit('warning', error);
  });
}

/** @param {string} text */
function write(text) {
  const file = option('--redirect-warnings') ?? process.env.NODE_REDIRECT_WARNINGS;
  if (file) {
    try {
      require('../../io/fs/index.js').appendFileSync(file, text);
      return;
    } catch {
      // The warning goes to stderr rather than being lost.
    }
  }
  if (!writeDirect(2, text)) process.stderr.write(text);
}

/** @param {unknown} value */
function printWarning(value) {
  if (!(value instanceof Error)) return;
  const warning = /** @type {Warning} */ (value);
  const deprecation = warning.name === 'DeprecationWarning';
  if (deprecation && process.noDeprecation) return;
  const disabled = optionList('--disable-warning');
  if (disabled.includes(warning.code) || disabled.includes(warning.name)) return;

  const traced = process.traceProcessWarnings || (deprecation && process.traceDeprecation);
  const toText = (typeof warning.toString === 'function' ? warning : Error.prototype).toString;
  let text = `(node:${process.pid}) ${warning.code ? `[${warning.code}] ` : ''}`;
  text += traced && warning.stack ? warning.stack : toText.call(warning);
  if (typeof warning.detail === 'string') text += `\n${warning.detail}`;
  if (!traced && !hintShown) {
    hintShown = true;
    const flag = deprecation ? '--trace-deprecation' : '--trace-warnings';
    const command = `${basename(process.argv0)} ${flag} ...`;
    text += `\n(Use \`${command}\` to show where the warning was created)`;
  }
  write(`${text}\n`);
}

function warnOfEnvironmentValue() {
  if (!wantsPendingDeprecations()) return;
  warnOnce(
    'Assigning any value other than a string, number, or boolean to a process.env property is ' +
    'deprecated. Please make sure to convert the value to a string before setting process.env ' +
    'with it.', 'DeprecationWarning', 'DEP0104');
}

/** For --trace-exit. @param {number} status */
function traceExit(status) {
  const worker = thread.id === 0 ? '' : `, thread:${thread.id}`;
  const holder = { name: `(node:${process.pid}${worker}) WARNING`, stack: '' };
  Object.assign(holder, { message: `Exited the environment with code ${status}` });
  Error.captureStackTrace(holder, traceExit);
  binding('engine').printError(`${holder.stack}\n`);
}

module.exports = { traceExit, emitWarning, printWarning, warnOfEnvironmentValue };
