'use strict';

// The assertions, as methods of `Assert`. Detached from an instance they use the default options.

const { codedError, invalidArgType, missingArgs } = require('../../base/errors.js');
const { format } = require('../../core/inspect/format.js');
const { inspect } = require('../../core/inspect/inspect.js');
const { isError } = require('../../base/kinds.js');
const { validateOneOf } = require('../../base/validate.js');
const { AssertionError } = require('./assertion-error.js');
const { isDeepEqual, isDeepStrictEqual, isPartialMatch } = require('../../core/util/equality.js');
const expectations = require('./expectations.js');

const { isRegExp } = binding('values');

/** @typedef {{ diff?: 'simple' | 'full', strict?: boolean, skipPrototype?: boolean }} Options */
/** @typedef {import('./assertion-error.js').AssertionOptions} AssertionOptions */

/** @type {WeakMap<object, Options>} */
const instanceOptions = new WeakMap();

/**
 * The caller's message: a format string and its values, a function of the two values, or an error
 * to throw instead.
 * @param {unknown[]} args
 * @param {AssertionOptions} failure
 * @returns {string | undefined}
 */
function resolveMessage(args, { actual, expected }) {
  const [message] = args;
  if (message === undefined) return undefined;
  if (typeof message === 'string') return format(...args);
  const isFunction = typeof message === 'function';
  if (!isFunction && !isError(message))
    throw invalidArgType('message', ['string', 'function'], message);
  if (args.length > 1) {
    const what = isFunction
      ? `with function "${message.name || 'anonymous'}"`
      : `was passed as error object "${message}"`;
    const reason = `The error message ${what} has trailing arguments that would be ignored.`;
    throw expectations.ambiguous('message', reason);
  }
  if (!isFunction) throw message;
  try {
    const text = message(actual, expected);
    return typeof text === 'string' ? text : undefined;
  } catch {
    // The failed assertion matters more than the fault in describing it.
    return undefined;
  }
}

/**
 * @param {any} receiver
 * @param {AssertionOptions} failure
 * @param {unknown[]} messageArgs
 * @param {() => string | undefined} [generate] The message if the caller gave none.
 */
function failureOf(receiver, failure, messageArgs, generate) {
  const given = resolveMessage(messageArgs, failure);
  const { diff } = instanceOptions.get(receiver) ?? {};
  const error = new AssertionError({ ...failure, message: given ?? generate?.(), diff });
  if (generate !== undefined) error.generatedMessage = given === undefined;
  return error;
}

/**
 * @param {unknown} receiver
 * @param {Function} method
 * @param {unknown[]} args
 */
function checkTruthy(receiver, method, args) {
  if (args[0]) return;
  const failure = { actual: args[0], expected: true, operator: '==', stackStartFn: method };
  throw failureOf(receiver, failure, args[1] === null ? [] : args.slice(1), () => {
    if (args.length === 0) return 'No value argument passed to `assert.ok()`';
    const source = require('./call-source.js').sourceOfCall(method);
    return source && `The expression evaluated to a falsy value:\n\n  ${source}\n`;
  });
}

/**
 * @param {string} name
 * @param {(actual: any, expected: any, skipPrototype?: boolean) => boolean} holds
 * @param {string} [operator]
 */
function comparison(name, holds, operator = name) {
  /**
   * @this {any}
   * @param {unknown} actual
   * @param {unknown} expected
   * @param {...unknown} message
   */
  function method(actual, expected, ...message) {
    if (arguments.length < 2) throw missingArgs('actual', 'expected');
    if (holds(actual, expected, instanceOptions.get(this)?.skipPrototype)) return;
    throw failureOf(this, { actual, expected, operator, stackStartFn: method }, message);
  }
  return Object.defineProperty(method, 'name', { value: name });
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
function isLooselyEqual(a, b) {
  // eslint-disable-next-line eqeqeq
  return a == b || Object.is(a, b);
}

/**
 * @param {unknown} receiver
 * @param {Function} method
 * @param {unknown} string
 * @param {unknown} regexp
 * @param {unknown[]} message
 */
function checkPattern(receiver, method, string, regexp, message) {
  if (!isRegExp(regexp)) throw invalidArgType('regexp', 'RegExp', regexp);
  const shouldMatch = method === methods.match;
  if (typeof string === 'string' && (regexp.exec(string) !== null) === shouldMatch) return;
  const failure = { actual: string, expected: regexp, operator: method.name, stackStartFn: method };
  throw failureOf(receiver, failure, message, () => {
    if (typeof string !== 'string') {
      const received = `type ${typeof string} (${inspect(string)})`;
      return `The "string" argument must be of type string. Received ${received}`;
    }
    const verb = shouldMatch ? 'did not match' : 'was expected to not match';
    return (
      `The input ${verb} the regular expression ${inspect(regexp)}. ` +
      `Input:\n\n${inspect(string)}\n`
    );
  });
}

/**
 * @param {any} receiver
 * @param {Function} method
 * @param {'exception' | 'rejection'} noun
 */
function checkFor(receiver, method, noun) {
  return { method, noun, diff: instanceOptions.get(receiver)?.diff };
}

/**
 * Continues `error`'s stack with the frames at which the unwanted error was made.
 * @param {Error} error
 * @param {unknown} originalStack
 */
function appendOrigin(error, originalStack) {
  const start = typeof originalStack === 'string' ? originalStack.indexOf('\n    at') : -1;
  if (start === -1 || typeof error.stack !== 'string') return;
  const frames = /** @type {string} */ (originalStack).slice(start + 1).split('\n');
  const lines = error.stack.split('\n');
  const shared = frames.find((frame) => lines.includes(frame));
  error.stack = [...lines.slice(0, shared ? lines.indexOf(shared) : undefined), ...frames].join(
    '\n',
  );
}

const methods = {
  /** @param {...unknown} args */
  ok(...args) {
    checkTruthy(this, methods.ok, args);
  },

  /** @param {unknown} [message] */
  fail(message) {
    if (isError(message)) throw message;
    const failure = { operator: 'fail', stackStartFn: methods.fail };
    throw failureOf(this, failure, message === undefined ? [] : [String(message)], () => 'Failed');
  },

  equal: comparison('equal', isLooselyEqual, '=='),
  notEqual: comparison('notEqual', (a, b) => !isLooselyEqual(a, b), '!='),
  deepEqual: comparison('deepEqual', isDeepEqual),
  notDeepEqual: comparison('notDeepEqual', (a, b) => !isDeepEqual(a, b)),
  deepStrictEqual: comparison('deepStrictEqual', isDeepStrictEqual),
  notDeepStrictEqual: comparison(
    'notDeepStrictEqual',
    (a, b, skip) => !isDeepStrictEqual(a, b, skip),
  ),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', (a, b) => !Object.is(a, b)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', isPartialMatch),

  /** @type {(string: unknown, regexp: unknown, ...message: unknown[]) => void} */
  match(string, regexp, ...message) {
    checkPattern(this, methods.match, string, regexp, message);
  },

  /** @type {(string: unknown, regexp: unknown, ...message: unknown[]) => void} */
  doesNotMatch(string, regexp, ...message) {
    checkPattern(this, methods.doesNotMatch, string, regexp, message);
  },

  /** @type {(fn: () => unknown, ...args: unknown[]) => void} */
  throws(fn, ...args) {
    const check = checkFor(this, methods.throws, 'exception');
    expectations.expectThrown(check, expectations.attempt(fn), args);
  },

  /** @type {(promiseFn: unknown, ...args: unknown[]) => Promise<void>} */
  async rejects(promiseFn, ...args) {
    const check = checkFor(this, methods.rejects, 'rejection');
    expectations.expectThrown(check, await expectations.attemptAsync(promiseFn), args);
  },

  /** @type {(fn: () => unknown, ...args: unknown[]) => void} */
  doesNotThrow(fn, ...args) {
    const check = checkFor(this, methods.doesNotThrow, 'exception');
    expectations.expectNothingThrown(check, expectations.attempt(fn), args);
  },

  /** @type {(promiseFn: unknown, ...args: unknown[]) => Promise<void>} */
  async doesNotReject(promiseFn, ...args) {
    const check = checkFor(this, methods.doesNotReject, 'rejection');
    expectations.expectNothingThrown(check, await expectations.attemptAsync(promiseFn), args);
  },

  /** @param {any} value */
  ifError(value) {
    if (value === null || value === undefined) return;
    const hasMessage = typeof value === 'object' && typeof value.message === 'string';
    const detail = hasMessage ? value.message || (value.constructor?.name ?? '') : inspect(value);
    const failure = {
      actual: value,
      expected: /** @type {unknown} */ (null),
      operator: 'ifError',
      stackStartFn: methods.ifError,
    };
    const error = failureOf(this, failure, [`ifError got unwanted exception: ${detail}`]);
    appendOrigin(error, value.stack);
    throw error;
  },
};

/** What the loose names mean in strict mode. */
const strictMethods = {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
};

/**
 * @constructor
 * @param {Options} [options]
 */
function Assert(options) {
  if (new.target === undefined) {
    const message = 'Class constructor Assert cannot be invoked without `new`';
    throw codedError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', message);
  }
  const { diff, strict = true, skipPrototype = false } = options ?? {};
  if (diff !== undefined) validateOneOf(diff, 'options.diff', ['simple', 'full']);
  instanceOptions.set(this, { diff, skipPrototype });
  Object.assign(this, { AssertionError }, strict ? strictMethods : {});
}
Object.assign(Assert.prototype, methods);

module.exports = { Assert, checkTruthy, methods, strictMethods };
