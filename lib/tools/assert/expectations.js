'use strict';

// Judges what a function threw, or a promise rejected with, for `assert.throws` and its kin.

const {
  codedError, invalidArgType, invalidArgValue, invalidReturnValue,
} = require('../../base/errors.js');
const { inspect } = require('../../core/inspect/inspect.js');
const { isError } = require('../../base/kinds.js');
const { validateFunction } = require('../../base/validate.js');
const { AssertionError } = require('./assertion-error.js');
const { isDeepStrictEqual } = require('../../core/util/equality.js');

const { isPromise, isRegExp } = binding('values');

/** @typedef {{ thrown: any } | undefined} Outcome Undefined if nothing was thrown. */
/**
 * @typedef {object} Check
 * @property {Function} method The public function, whose name is the operator.
 * @property {'exception' | 'rejection'} noun
 * @property {'simple' | 'full' | undefined} diff
 */

const EXPECTATION_TYPES = ['Object', 'Error', 'Function', 'RegExp'];

/**
 * @param {() => unknown} fn
 * @returns {Outcome}
 */
function attempt(fn) {
  validateFunction(fn, 'fn');
  try {
    fn();
  } catch (thrown) {
    return { thrown };
  }
  return undefined;
}

/** @param {any} value */
function isThenable(value) {
  if (isPromise(value)) return true;
  return (
    typeof value === 'object' &&
    typeof value?.then === 'function' &&
    typeof value.catch === 'function'
  );
}

/**
 * @param {unknown} promiseFn
 * @returns {Promise<Outcome>}
 */
async function attemptAsync(promiseFn) {
  let promise = promiseFn;
  if (typeof promiseFn === 'function') {
    promise = promiseFn();
    if (!isThenable(promise)) throw invalidReturnValue('instance of Promise', 'promiseFn', promise);
  } else if (!isThenable(promise)) {
    throw invalidArgType('promiseFn', ['Function', 'Promise'], promiseFn);
  }
  try {
    await promise;
  } catch (thrown) {
    return { thrown };
  }
  return undefined;
}

/**
 * @param {string} argument
 * @param {string} reason
 */
function ambiguous(argument, reason) {
  const message = `The "${argument}" argument is ambiguous. ${reason}`;
  return codedError(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', message);
}

/** Holds, for a diff, only the properties that the expectation names. */
class Comparison {}

/**
 * @param {any} actual
 * @param {any} expected
 * @param {Check} check
 * @returns {string | undefined} Why they do not match.
 */
function mismatchOfProperties(actual, expected, { diff }) {
  /** @type {(a: unknown, b: unknown) => string} */
  const describe = (a, b) =>
    new AssertionError({ actual: a, expected: b, operator: 'deepStrictEqual', diff }).message;
  if (typeof actual !== 'object' || actual === null) return describe(actual, expected);

  const keys = Object.keys(expected);
  if (expected instanceof Error) keys.push('name', 'message');
  if (keys.length === 0) throw invalidArgValue('error', expected, 'may not be an empty object');
  /** @param {string} key */
  const matchesPattern = (key) =>
    typeof actual[key] === 'string' && isRegExp(expected[key]) && expected[key].test(actual[key]);
  /** @param {string} key */
  const matches = (key) =>
    matchesPattern(key) || (key in actual && isDeepStrictEqual(actual[key], expected[key]));
  if (keys.every(matches)) return undefined;

  const [got, wanted] = /** @type {any[]} */ ([new Comparison(), new Comparison()]);
  for (const key of keys) {
    if (key in actual) got[key] = actual[key];
    wanted[key] = matchesPattern(key) ? actual[key] : expected[key];
  }
  return describe(got, wanted);
}

/**
 * @param {any} actual
 * @param {Function} expected An error class or a validation function.
 * @returns {string | undefined} Why they do not match.
 */
function mismatchOfFunction(actual, expected) {
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (expected === Error || Object.prototype.isPrototypeOf.call(Error, expected)) {
    const opening = `The error is expected to be an instance of "${expected.name}". Received`;
    if (!isError(actual)) return `${opening} "${inspect(actual, { depth: -1 })}"`;
    const name = actual.constructor?.name || actual.name;
    const received =
      name === expected.name
        ? 'an error with identical name but a different prototype.'
        : `"${name}"`;
    const detail = actual.message ? `\n\nError message:\n\n${actual.message}` : '';
    return `${opening} ${received}${detail}`;
  }
  const verdict = Reflect.apply(expected, {}, [actual]);
  if (verdict === true) return undefined;
  return (
    `The ${expected.name ? `"${expected.name}" ` : ''}validation function is expected to return ` +
    `"true". Received ${inspect(verdict)}${isError(actual) ? `\n\nCaught error:\n\n${actual}` : ''}`
  );
}

/**
 * @param {unknown} actual
 * @param {any} expected
 * @param {Check} check
 */
function mismatchOf(actual, expected, check) {
  if (typeof expected === 'function') return mismatchOfFunction(actual, expected);
  if (!isRegExp(expected)) return mismatchOfProperties(actual, expected, check);
  const text = String(actual);
  if (expected.exec(text) !== null) return undefined;
  return (
    `The input did not match the regular expression ${inspect(expected)}. ` +
    `Input:\n\n${inspect(text)}\n`
  );
}

/**
 * @param {Check} check
 * @param {unknown} actual
 * @param {unknown} expected
 * @param {unknown} message
 */
function failure({ method, diff }, actual, expected, message) {
  const operator = method.name;
  return new AssertionError({ actual, expected, message, operator, stackStartFn: method, diff });
}

/**
 * @param {Check} check
 * @param {Outcome} outcome
 * @param {any[]} args `(expected, message)` or `(message)`.
 */
function expectThrown(check, outcome, args) {
  let [expected, message] = args;
  if (typeof expected === 'string' && args.length === 1) {
    [expected, message] = [undefined, expected];
    // The likely intent is to match the message, which a string does not do.
    if (outcome?.thrown === message) {
      throw ambiguous('error/message', `The error "${message}" is identical to the message.`);
    }
    if (typeof outcome?.thrown === 'object' && outcome.thrown?.message === message) {
      throw ambiguous(
        'error/message',
        `The error message "${message}" is identical to the message.`,
      );
    }
  } else if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    throw invalidArgType('error', EXPECTATION_TYPES, expected);
  }
  if (outcome === undefined) {
    const detail = (expected?.name ? ` (${expected.name})` : '') + (message ? `: ${message}` : '.');
    throw failure(check, undefined, expected, `Missing expected ${check.noun}${detail}`);
  }
  const reason = expected ? mismatchOf(outcome.thrown, expected, check) : undefined;
  if (reason === undefined) return;
  const error = failure(check, outcome.thrown, expected, message || reason);
  error.generatedMessage = !message;
  throw error;
}

/**
 * @param {unknown} actual
 * @param {any} expected
 */
function isDescribedBy(actual, expected) {
  if (isRegExp(expected)) return expected.exec(String(actual)) !== null;
  if (typeof expected !== 'function')
    throw invalidArgType('expected', ['Function', 'RegExp'], expected);
  return mismatchOfFunction(actual, expected) === undefined;
}

/**
 * @param {Check} check
 * @param {Outcome} outcome
 * @param {any[]} args `(expected, message)` or `(message)`.
 */
function expectNothingThrown(check, outcome, args) {
  if (outcome === undefined) return;
  const [expected, message] = typeof args[0] === 'string' ? [undefined, args[0]] : args;
  const { thrown } = outcome;
  if (expected && !isDescribedBy(thrown, expected)) throw thrown;
  const text = `Got unwanted ${check.noun}${message ? `: ${message}` : '.'}`;
  throw failure(check, thrown, expected, `${text}\nActual message: "${thrown?.message}"`);
}

module.exports = { ambiguous, attempt, attemptAsync, expectNothingThrown, expectThrown };
