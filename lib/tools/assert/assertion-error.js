'use strict';

const { captureCodedStack, codedHeading } = require('../../base/errors.js');
const { validateObject } = require('../../base/validate.js');

/**
 * @typedef {object} AssertionOptions
 * @property {unknown} [message]
 * @property {unknown} [actual]
 * @property {unknown} [expected]
 * @property {string} [operator]
 * @property {Function} [stackStartFn] The stack starts at its caller.
 * @property {Function} [stackStartFunction] The old name of `stackStartFn`.
 * @property {Record<string, unknown>[]} [details] Several failures in place of one.
 * @property {'simple' | 'full'} [diff]
 */

const DETAIL_LABELS = Object.entries({
  message: 'message',
  actual: 'actual',
  expected: 'expected',
  operator: 'operator',
  stack: 'stack trace',
});

/**
 * The message shows the compared strings already.
 * @param {unknown} value
 */
function abridge(value) {
  if (typeof value !== 'string') return value;
  const lines = value.split('\n', 11);
  if (lines.length > 10) return `${lines.slice(0, 10).join('\n')}\n...`;
  return value.length > 512 ? `${value.slice(512)}...` : value;
}

class AssertionError extends Error {
  /** @param {AssertionOptions} options */
  constructor(options) {
    validateObject(options, 'options');
    const { message, actual, expected, operator, details, diff = 'simple' } = options;
    const failure = { actual, expected, operator, isFull: diff === 'full' };
    const given = message === undefined || message === null ? undefined : String(message);
    super(require('./messages.js').describeFailure(failure, given));

    this.generatedMessage = !message;
    /** @type {object} */
    const name = { __proto__: null, value: 'AssertionError', writable: true, configurable: true };
    Object.defineProperty(this, 'name', name);
    this.code = 'ERR_ASSERTION';
    this.actual = details ? undefined : actual;
    this.expected = details ? undefined : expected;
    this.operator = details ? undefined : operator;
    details?.forEach((detail, i) => {
      for (const [key, label] of DETAIL_LABELS) Reflect.set(this, `${label} ${i}`, detail[key]);
    });
    const stackStart = options.stackStartFn ?? options.stackStartFunction ?? new.target;
    captureCodedStack(this, this.code, stackStart);
    this.diff = diff;
  }

  toString() {
    return codedHeading(this);
  }

  /**
   * @param {number} depth
   * @param {object} options
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options) {
    const { actual, expected } = this;
    const { inspect } = require('../../core/inspect/inspect.js');
    Reflect.set(this, 'actual', abridge(actual));
    Reflect.set(this, 'expected', abridge(expected));
    try {
      return inspect(this, { ...options, customInspect: false, depth: 0 });
    } finally {
      Reflect.set(this, 'actual', actual);
      Reflect.set(this, 'expected', expected);
    }
  }
}

module.exports = { AssertionError };
