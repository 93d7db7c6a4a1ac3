'use strict';

// What becomes of a rejection that nothing handled, under each --unhandled-rejections mode.

const { reportUncaught } = require('../../prelude/exceptions.js');
const { option } = require('../../base/options.js');

const { describeValue } = binding('engine');

/** @typedef {import('../../prelude/rejections.js').Rejection} Rejection */

const WARNING_TYPE = 'UnhandledPromiseRejectionWarning';
const ORIGIN = 'This error originated either by throwing inside of an async function without a ' +
  'catch block, or by rejecting a promise which was not handled with .catch().';

class UnhandledPromiseRejection extends Error {
  code = 'ERR_UNHANDLED_REJECTION';
  name = 'UnhandledPromiseRejection';
}

/** @type {WeakMap<Error, unknown>} Each such error, to the reason that it stands for. */
const reasons = new WeakMap();

/**
 * What was thrown or rejected with, given an uncaught exception.
 * @param {any} error
 */
function reasonBehind(error) {
  return reasons.has(error) ? reasons.get(error) : error;
}

/** @param {unknown} reason @returns {reason is Error} */
function isErrorLike(reason) {
  return typeof reason === 'object' && reason !== null && Object.hasOwn(reason, 'stack');
}

/** @param {Rejection} rejection */
function raise({ reason }) {
  const error = isErrorLike(reason) ? reason : new UnhandledPromiseRejection(
    `${ORIGIN} The promise rejected with the reason "${describeValue(reason)}".`);
  if (error !== reason) reasons.set(error, reason);
  reportUncaught(error, 'unhandledRejection');
}

/** @param {unknown} reason */
function describeReason(reason) {
  try {
    if (isErrorLike(reason) && typeof reason.stack === 'string') return reason.stack;
  } catch {
    // A getter or a proxy threw.
  }
  return describeValue(reason);
}

/** @param {Rejection} rejection */
function warn({ reason, id }) {
  const text = describeReason(reason);
  process.emitWarning(text, WARNING_TYPE);
  const advice = new Error(
    `Unhandled promise rejection. ${ORIGIN} To terminate the node process on unhandled promise ` +
    'rejection, use the CLI flag `--unhandled-rejections=strict` (see ' +
    `https://nodejs.org/api/cli.html#cli_unhandled_rejections_mode). (rejection id: ${id})`);
  advice.name = WARNING_TYPE;
  if (text !== describeValue(reason)) advice.stack = text;
  process.emitWarning(advice);
}

/** @param {Rejection} rejection */
function reportUnhandled(rejection) {
  const mode = option('--unhandled-rejections') ?? 'throw';
  if (mode === 'strict') raise(rejection);
  const heard = process.emit('unhandledRejection', rejection.reason, rejection.promise);
  if (mode === 'none' || (heard && mode !== 'warn')) return;
  if (mode === 'throw') raise(rejection);
  else warn(rejection);
  if (mode === 'warn-with-error-code') process.exitCode = 1;
}

/** @param {Rejection} rejection */
function reportHandledLate({ promise, id }) {
  if (process.emit('rejectionHandled', promise)) return;
  const warning = new Error(`Promise rejection was handled asynchronously (rejection id: ${id})`);
  process.emitWarning(Object.assign(warning, { name: 'PromiseRejectionHandledWarning', id }));
}

module.exports = { reasonBehind, reportHandledLate, reportUnhandled };
