'use strict';

// node:sqlite's errors and argument checks, whose wording differs from that of other modules.

const { codedError } = require('../../base/errors.js');

const native = binding('sqlite');

/** @type {Record<string, (value: any) => boolean>} */
const KINDS = {
  'a boolean': (value) => typeof value === 'boolean',
  'a function': (value) => typeof value === 'function',
  'a string': (value) => typeof value === 'string',
  'a Uint8Array': (value) => ArrayBuffer.isView(value) &&
    Reflect.get(value, Symbol.toStringTag) === 'Uint8Array',
  'an integer': (value) => typeof value === 'number' && value === (value | 0),
  'an object': (value) => Object(value) === value,
};

/** @param {string} message */
const wrongType = (message) => codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);

/** @param {string} message */
const wrongValue = (message) => codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);

/** @param {string} message */
const wrongState = (message) => codedError(Error, 'ERR_INVALID_STATE', message);

/** @param {string} message */
const pastRange = (message) => codedError(RangeError, 'ERR_OUT_OF_RANGE', message);

/** @param {bigint} value */
const tooLarge = (value) =>
  pastRange(`Value is too large to be represented as a JavaScript number: ${value}`);

const notConstructible = () => codedError(Error, 'ERR_ILLEGAL_CONSTRUCTOR', 'Illegal constructor');

/**
 * @param {number} errcode
 * @param {string} [message]
 */
function sqliteError(errcode, message) {
  const errstr = native.describeCode(errcode);
  return codedError(Error, 'ERR_SQLITE_ERROR', message ?? errstr, { errcode, errstr });
}

/**
 * @template T
 * @param {T} value
 * @param {string} name
 * @param {string} kind A key of KINDS.
 * @returns {T}
 */
function expect(value, name, kind) {
  if (!KINDS[kind](value)) throw wrongType(`The "${name}" argument must be ${kind}.`);
  return value;
}

/**
 * The options that were given, each read once.
 * @param {any} options
 * @param {Record<string, string>} kinds By the option's name.
 * @returns {Record<string, any>}
 */
function readOptions(options, kinds) {
  /** @type {Record<string, any>} */
  const given = { __proto__: null };
  if (options === undefined) return given;
  expect(options, 'options', 'an object');
  for (const [name, kind] of Object.entries(kinds)) {
    const value = options[name];
    if (value !== undefined) given[name] = expect(value, `options.${name}`, kind);
  }
  return given;
}

/**
 * @param {any} path
 * @returns {string | Uint8Array} What SQLite opens. A URL's query has options for it.
 */
function toLocation(path) {
  const location = typeof path?.href === 'string' ? path.href : path;
  if (location !== path && !location.startsWith('file:')) {
    throw codedError(TypeError, 'ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file:');
  }
  if (typeof location === 'string' && !location.includes('\0')) return location;
  if (KINDS['a Uint8Array'](location) && !location.includes(0)) return new Uint8Array(location);
  throw wrongType('The "path" argument must be a string, Uint8Array, or URL without null bytes.');
}

module.exports = {
  expect, notConstructible, pastRange, readOptions, sqliteError, toLocation, tooLarge, wrongState,
  wrongType, wrongValue,
};
