'use strict';

// `util.format`. Plain strings and numbers are joined without loading `inspect`.

const { defaults } = require('./defaults.js');
const { describeOwn, hasOwn, indexIn, prototypeOf } = require('./intrinsics.js');
const { invalidArgType } = require('../../base/errors.js');

/** @typedef {Record<string, unknown> | undefined} Options */

/** @type {typeof import('./inspect.js') | undefined} */
let inspector;

/**
 * @param {unknown} value
 * @param {Options} options
 */
function inspect(value, options) {
  inspector ??= require('./inspect.js');
  return inspector.inspect(value, options);
}

/**
 * @param {number | bigint} value
 * @param {Options} options
 */
function numberText(value, options) {
  if (options?.numericSeparator ?? defaults.numericSeparator) {
    return require('./primitives.js').numberText(value, true);
  }
  if (typeof value === 'bigint') return `${value}n`;
  return value === 0 && 1 / value < 0 ? '-0' : `${value}`;
}

/**
 * An argument that no specifier consumed.
 * @param {unknown} value
 * @param {Options} options
 */
function argumentText(value, options) {
  if (typeof value === 'string') return value;
  if ((options?.colors ?? defaults.colors) || options?.stylize) return inspect(value, options);
  if (typeof value === 'number' || typeof value === 'bigint') return numberText(value, options);
  if (typeof value === 'boolean' || value === undefined || value === null) return `${value}`;
  return inspect(value, options);
}

/**
 * Whether the object, or a user's class, says how to turn it into a string.
 * @param {any} object
 * @returns {boolean}
 */
function convertsItself(object) {
  const parts = binding('values').proxyParts(object);
  if (parts !== undefined) return parts[0] !== null && convertsItself(parts[0]);
  const keys = ['toString', Symbol.toPrimitive].filter((key) => typeof object[key] === 'function');
  let holder = object;
  while (holder !== null && !keys.some((key) => hasOwn(holder, key))) holder = prototypeOf(holder);
  if (holder === null || holder === object) return holder === object;
  const constructor = describeOwn(holder, 'constructor')?.value;
  return !require('./naming.js').STANDARD_CLASSES.has(constructor?.name);
}

/**
 * @param {unknown} value
 * @param {Options} options
 */
function asString(value, options) {
  if (typeof value === 'number' || typeof value === 'bigint') return numberText(value, options);
  if (typeof value !== 'object' || value === null || convertsItself(value)) return String(value);
  return inspect(value, { ...options, depth: 0, colors: false, compact: 3 });
}

/** @param {unknown} value */
function asJson(value) {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && error.message.startsWith('Converting circular structure')) {
      return '[Circular]';
    }
    throw error;
  }
}

/**
 * @param {(value: any) => number} convert
 * @param {boolean} keepsBigInt
 * @returns {(value: unknown, options: Options) => string}
 */
function asNumber(convert, keepsBigInt) {
  return (value, options) => {
    if (typeof value === 'symbol') return 'NaN';
    return numberText(keepsBigInt && typeof value === 'bigint' ? value : convert(value), options);
  };
}

/** @type {Map<string, (value: unknown, options: Options) => string>} */
const SPECIFIERS = new Map([
  ['s', asString],
  ['d', asNumber(Number, true)],
  ['i', asNumber(parseInt, true)],
  ['f', asNumber(parseFloat, false)],
  ['j', asJson],
  ['O', inspect],
  [
    'o',
    (value, options) => inspect(value, { ...options, showHidden: true, showProxy: true, depth: 4 }),
  ],
  ['c', () => ''],
]);

/**
 * @param {Options} options
 * @param {unknown[]} args
 */
function formatArguments(options, args) {
  if (args.length === 0) return '';
  const template = args[0];
  let next = 1;
  let text = '';
  if (typeof template !== 'string') {
    text = argumentText(template, options);
  } else {
    if (args.length === 1) return template;
    let copied = 0;
    for (let at = indexIn(template, '%'); at !== -1; at = indexIn(template, '%', at + 2)) {
      const letter = template[at + 1];
      const convert = next < args.length ? SPECIFIERS.get(letter) : undefined;
      if (convert === undefined && letter !== '%') continue;
      text += template.slice(copied, at) + (convert ? convert(args[next++], options) : '%');
      copied = at + 2;
    }
    text += template.slice(copied);
  }
  while (next < args.length) text += ` ${argumentText(args[next++], options)}`;
  return text;
}

/** @param {...unknown} args */
function format(...args) {
  return formatArguments(undefined, args);
}

/**
 * @param {Record<string, unknown>} inspectOptions
 * @param {...unknown} args
 */
function formatWithOptions(inspectOptions, ...args) {
  if (typeof inspectOptions !== 'object' || inspectOptions === null) {
    throw invalidArgType('inspectOptions', 'object', inspectOptions);
  }
  return formatArguments(inspectOptions, args);
}

module.exports = { format, formatArguments, formatWithOptions };
