'use strict';

// Errors with Node's codes and messages. Every function here returns its error for the caller to
// throw. Formatting a value loads `inspect`, so that happens only when a message needs it.

const { captureStackTrace } = Error;
const { defineProperty, setPrototypeOf } = Object;

/** @typedef {new (message?: string) => Error} ErrorClass */
/** @typedef {Error & { code: string } & Record<string, any>} CodedError */

const TYPE_NAMES = new Set([
  'string',
  'function',
  'number',
  'object',
  'Function',
  'Object',
  'boolean',
  'bigint',
  'symbol',
]);
const CLASS_NAME = /^[A-Z][a-zA-Z0-9]*$/;

/** @type {Map<ErrorClass, object>} */
const codedPrototypes = new Map();

/**
 * @param {unknown} value
 * @param {object} [options]
 * @returns {string}
 */
function show(value, options) {
  return require('../core/inspect/inspect.js').inspect(value, options);
}

/**
 * A `prepareStackTrace` hook may ask for this while the name holds the code already.
 * @param {{ name: string, code?: string, message: string }} error
 */
function codedHeading({ name, code, message }) {
  return `${/\]$/.test(name) ? name : `${name} [${code}]`}: ${message}`;
}

/**
 * A prototype that differs from `Base.prototype` only in naming the code in `toString()`.
 * @param {ErrorClass} Base
 */
function codedPrototype(Base) {
  let prototype = codedPrototypes.get(Base);
  if (prototype === undefined) {
    /** @this {CodedError} */
    const toString = function toString() {
      return codedHeading(this);
    };
    prototype = /** @type {object} */ (Object.create(Base.prototype));
    defineHidden(prototype, 'constructor', Base);
    defineHidden(prototype, 'toString', toString);
    codedPrototypes.set(Base, prototype);
  }
  return prototype;
}

/**
 * @param {object} target
 * @param {string} key
 * @param {unknown} value
 */
function defineHidden(target, key, value) {
  // With no prototype, so that an `Object.prototype.get` cannot spoil the descriptor.
  /** @type {object} */
  const descriptor = { __proto__: null, value, writable: true, configurable: true };
  defineProperty(target, key, descriptor);
}

/**
 * Gives `error` a stack that opens with `Name [code]:` and starts at the caller of `maker`.
 * @param {Error} error
 * @param {string} code
 * @param {Function} maker
 */
function captureCodedStack(error, code, maker) {
  const { name } = error;
  const hadOwnName = Object.hasOwn(error, 'name');
  defineHidden(error, 'name', `${name} [${code}]`);
  try {
    captureStackTrace(error, maker);
    // V8 writes the heading when the stack is first read.
    void error.stack;
  } finally {
    if (hadOwnName) error.name = name;
    else Reflect.deleteProperty(error, 'name');
  }
}

/**
 * @param {Function} maker
 * @param {ErrorClass} Base
 * @param {string} code
 * @param {string} message
 * @returns {CodedError}
 */
function make(maker, Base, code, message) {
  const error = /** @type {CodedError} */ (setPrototypeOf(new Base(message), codedPrototype(Base)));
  captureCodedStack(error, code, maker);
  error.code = code;
  return error;
}

/**
 * @param {ErrorClass} Base
 * @param {string} code
 * @param {string} message
 * @param {object} [properties] Copied onto the error.
 * @returns {CodedError}
 */
function codedError(Base, code, message, properties) {
  return Object.assign(make(codedError, Base, code, message), properties);
}

/**
 * "a", "a or b", "a, b, or c".
 * @param {string[]} items
 * @param {string} [conjunction]
 */
function formatList(items, conjunction = 'and') {
  if (items.length <= 2) return items.join(` ${conjunction} `);
  return `${items.slice(0, -1).join(', ')}, ${conjunction} ${items[items.length - 1]}`;
}

/**
 * What follows "Received" in a type error.
 * @param {any} value
 * @returns {string}
 */
function describeType(value) {
  if (value === null || value === undefined) return `${value}`;
  switch (typeof value) {
    case 'function':
      return `function ${value.name}`;
    case 'object':
      if (value.constructor && 'name' in Object(value.constructor)) {
        return `an instance of ${value.constructor.name}`;
      }
      return show(value, { depth: -1 });
    case 'string': {
      const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
      return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
    }
    case 'bigint':
      return `type bigint (${value}n)`;
    default:
      return `type ${typeof value} (${Object.is(value, -0) ? '-0' : String(value)})`;
  }
}

/** @param {string[]} expected */
function describeExpected(expected) {
  let types = expected.filter((name) => TYPE_NAMES.has(name)).map((name) => name.toLowerCase());
  const rest = expected.filter((name) => !TYPE_NAMES.has(name));
  const classes = rest.filter((name) => CLASS_NAME.test(name));
  const phrases = rest.filter((name) => !CLASS_NAME.test(name));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((name) => name !== 'object');
    classes.push('Object');
  }
  const parts = [];
  if (types.length > 0) {
    parts.push(`${types.length > 1 ? 'one of type' : 'of type'} ${formatList(types, 'or')}`);
  }
  if (classes.length > 0) parts.push(`an instance of ${formatList(classes, 'or')}`);
  if (phrases.length > 1) parts.push(`one of ${formatList(phrases, 'or')}`);
  if (phrases.length === 1) {
    parts.push(phrases[0] === phrases[0].toLowerCase() ? phrases[0] : `an ${phrases[0]}`);
  }
  return parts.join(' or ');
}

/** @param {string} name */
function roleOf(name) {
  return name.includes('.') ? 'property' : 'argument';
}

/**
 * @param {string} name
 * @param {string | string[]} expected Type names, class names or phrases.
 * @param {unknown} actual
 */
function invalidArgType(name, expected, actual) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  const wanted = describeExpected(typeof expected === 'string' ? [expected] : expected);
  const message = `The ${subject} must be ${wanted}. Received ${describeType(actual)}`;
  return make(invalidArgType, TypeError, 'ERR_INVALID_ARG_TYPE', message);
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} [reason]
 * @param {ErrorClass} [Base]
 */
function invalidArgValue(name, value, reason = 'is invalid', Base = TypeError) {
  const shown = show(value);
  const received = shown.length > 128 ? `${shown.slice(0, 128)}...` : shown;
  const message = `The ${roleOf(name)} '${name}' ${reason}. Received ${received}`;
  return make(invalidArgValue, Base, 'ERR_INVALID_ARG_VALUE', message);
}

/** @param {unknown} value */
function describeMagnitude(value) {
  const isWhole = typeof value === 'bigint' || Number.isInteger(value);
  if (!isWhole) return show(value);
  let text = String(value);
  if (Math.abs(Number(value)) > 2 ** 32) text = text.replace(/(?<=[^-])(?=(?:.{3})+$)/g, '_');
  if (typeof value === 'bigint') return `${text}n`;
  return Object.is(value, -0) ? '-0' : text;
}

/**
 * @param {string} name
 * @param {string} range
 * @param {unknown} value
 */
function outOfRange(name, range, value) {
  const message =
    `The value of "${name}" is out of range. It must be ${range}. ` +
    `Received ${describeMagnitude(value)}`;
  return make(outOfRange, RangeError, 'ERR_OUT_OF_RANGE', message);
}

/** @param {...(string | string[])} names An inner array lists alternatives. */
function missingArgs(...names) {
  const quoted = names.map((name) =>
    [name]
      .flat()
      .map((each) => `"${each}"`)
      .join(' or '),
  );
  const noun = names.length > 1 ? 'arguments' : 'argument';
  const message = `The ${formatList(quoted)} ${noun} must be specified`;
  return make(missingArgs, TypeError, 'ERR_MISSING_ARGS', message);
}

/** @param {string} type */
function invalidThis(type) {
  const message = `Value of "this" must be of type ${type}`;
  return make(invalidThis, TypeError, 'ERR_INVALID_THIS', message);
}

/**
 * @param {string} message
 * @param {ErrorClass} [Base]
 */
function invalidState(message, Base = Error) {
  return make(invalidState, Base, 'ERR_INVALID_STATE', `Invalid state: ${message}`);
}

/**
 * @param {string} expected
 * @param {string} name
 * @param {unknown} value
 */
function invalidReturnValue(expected, name, value) {
  const message =
    `Expected ${expected} to be returned from the "${name}" function ` +
    `but got ${describeType(value)}.`;
  return make(invalidReturnValue, TypeError, 'ERR_INVALID_RETURN_VALUE', message);
}

function illegalConstructor() {
  return make(illegalConstructor, TypeError, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');
}

/** @param {unknown} name */
function unknownEncoding(name) {
  const message = `Unknown encoding: ${typeof name === 'string' ? name : show(name)}`;
  return make(unknownEncoding, TypeError, 'ERR_UNKNOWN_ENCODING', message);
}

/**
 * @param {string} first
 * @param {string} second
 */
function incompatibleOptions(first, second) {
  const message = `Option "${first}" cannot be used in combination with option "${second}"`;
  return make(incompatibleOptions, TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
}

/**
 * A callback cannot tell a falsy reason from success, so such a reason is wrapped.
 * @param {unknown} reason
 */
function falsyRejection(reason) {
  const message = 'Promise was rejected with falsy value';
  return codedError(Error, 'ERR_FALSY_VALUE_REJECTION', message, { reason });
}

/**
 * The one error for a Node API that gyre lacks.
 * @param {string} api
 */
function unsupported(api) {
  const message = `${api} is not supported by gyre`;
  binding('lacks').note(message);
  return make(unsupported, Error, 'ERR_GYRE_UNSUPPORTED', message);
}

class AbortError extends Error {
  /**
   * @param {string} [message]
   * @param {{ cause?: unknown }} [options]
   */
  constructor(message = 'The operation was aborted', options = undefined) {
    if (options !== undefined && typeof options !== 'object') {
      throw invalidArgType('options', 'Object', options);
    }
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/** @param {{ reason?: unknown } | undefined} signal */
function abortError(signal) {
  return new AbortError(undefined, { cause: signal?.reason });
}

module.exports = {
  AbortError,
  abortError,
  captureCodedStack,
  codedError,
  codedHeading,
  defineHidden,
  describeType,
  falsyRejection,
  illegalConstructor,
  incompatibleOptions,
  invalidArgType,
  invalidArgValue,
  invalidReturnValue,
  invalidState,
  invalidThis,
  missingArgs,
  outOfRange,
  unknownEncoding,
  unsupported,
};
