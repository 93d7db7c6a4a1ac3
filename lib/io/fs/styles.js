'use strict';

// Derives the synchronous, callback and promise forms of an operation. The few operations whose
// forms differ in Node find the Style in `this`.

const { observer } = require('../../prelude/observer.js');
const { invalidArgType } = require('../../base/errors.js');
const { promiseOf } = require('./task.js');

/** @typedef {import('./task.js').Task} Task */
/** @typedef {{ sync: boolean, promises: boolean }} Style */
/** @typedef {(this: Style, ...args: any[]) => Task} Operation */

/** @type {Style} */
const SYNC = { sync: true, promises: false };
/** @type {Style} */
const CALLBACK = { sync: false, promises: false };
/** @type {Style} */
const PROMISES = { sync: false, promises: true };

/**
 * @template {Function} F
 * @param {F} fn
 * @param {string} name
 * @param {number} length
 */
function labelled(fn, name, length) {
  Object.defineProperty(fn, 'name', { value: name });
  return Object.defineProperty(fn, 'length', { value: length });
}

/**
 * @param {Operation} operation
 * @returns {(...args: any[]) => any}
 */
function syncForm(operation) {
  /** @param {unknown[]} args */
  const form = (...args) => operation.apply(SYNC, args).run();
  return labelled(form, `${operation.name}Sync`, operation.length);
}

/**
 * @param {Function} callback
 * @param {unknown} [subject]
 * @returns {import('./task.js').Done}
 */
function reportTo(callback, subject) {
  return (error, value) => {
    if (observer.on) observer.calling(callback);
    if (subject !== undefined) callback(error, value ?? 0, subject);
    else if (error) callback(error);
    else if (value === undefined) callback(null);
    else callback(null, value);
  };
}

/**
 * The callback may take the place of any optional argument, so `operation` must declare all its
 * parameters without defaults.
 * @param {Operation} operation
 * @param {string} [callbackName]
 * @returns {(...args: any[]) => void}
 */
function callbackForm(operation, callbackName = 'cb') {
  const arity = operation.length;
  /** @param {any[]} args */
  const form = (...args) => {
    let at = Math.min(args.length - 1, arity);
    while (at > 0 && typeof args[at] !== 'function') at--;
    // A fault in the other arguments is reported ahead of a missing callback.
    const task = operation.apply(CALLBACK, at > 0 ? args.slice(0, at) : args);
    if (at <= 0) throw invalidArgType(callbackName, 'function', args[arity]);
    task.start(reportTo(args[at], task.subject));
  };
  return labelled(form, operation.name, arity + 1);
}

/**
 * An error made in a completion has no callers. Capturing its stack again, after an await, lists
 * the async functions that are waiting for it.
 * @param {any} error
 */
function withAwaitingCallers(error) {
  if (error.errno < 0) Error.captureStackTrace(error, withAwaitingCallers);
  return error;
}

/**
 * @param {Operation} operation
 * @returns {(...args: any[]) => Promise<any>}
 */
function promiseForm(operation) {
  /** @param {unknown[]} args */
  const form = async (...args) => {
    const task = operation.apply(PROMISES, args);
    try {
      return await promiseOf(task);
    } catch (error) {
      throw withAwaitingCallers(error);
    }
  };
  return labelled(form, operation.name, operation.length);
}

/**
 * A step that Node takes through the exports of node:fs, where graceful-fs and mocks can see it.
 * @param {Style} style
 * @param {Operation} operation
 * @param {unknown[]} args
 * @returns {Task}
 */
function throughExports(style, operation, ...args) {
  if (style.promises) return operation.apply(style, args);
  /** @type {Record<string, any>} */
  const fs = require('./index.js');
  return {
    run: () => fs[`${operation.name}Sync`](...args),
    start: (done) => fs[operation.name](...args, done),
  };
}

/**
 * A result that needs no trip. A callback still must not run before its caller returns.
 * @param {Style} style
 * @param {unknown} value
 * @param {unknown} [subject]
 * @returns {Task}
 */
function known(style, value, subject) {
  return {
    subject,
    run: () => value,
    start: (done) => (style.promises ? done(null, value) : process.nextTick(done, null, value)),
  };
}

module.exports = {
  CALLBACK,
  PROMISES,
  SYNC,
  callbackForm,
  known,
  promiseForm,
  reportTo,
  syncForm,
  throughExports,
  withAwaitingCallers,
};
