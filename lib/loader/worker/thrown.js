'use strict';

// Carries whatever was thrown to another thread. Unlike a structured clone this never fails, and an
// error keeps its own properties.

const { isNativeError } = require('../../base/types.js');
const { packValue, unpackValue } = require('../../core/web/structured-clone.js');

const kInspect = Symbol.for('nodejs.util.inspect.custom');
const { describeValue } = binding('engine');

/** The most particular first. */
const ERROR_CLASSES = [
  TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError, AggregateError, Error,
];
const DEEPEST = 16;

/** @typedef {[key: string, enumerable: boolean, value: any]} Property */
/**
 * @typedef {['error', number, Property[]] | ['list', any[]] | ['clone', any]
 *   | ['symbol' | 'printed', string]} Thrown
 */

/** @param {unknown} value */
function print(value) {
  try {
    return require('../../core/inspect/inspect.js').inspect(value);
  } catch {
    return describeValue(value);
  }
}

/** @param {unknown} value */
const isError = (value) => isNativeError(value) || value instanceof Error;

/**
 * Its own keys, and those of its prototypes that tell what kind of error it is.
 * @param {object} error
 */
function keysOf(error) {
  const keys = new Set([...Object.getOwnPropertyNames(error), 'name']);
  for (const key in error) if (key === 'code' || key === 'message') keys.add(key);
  return keys;
}

/**
 * @param {any} error
 * @param {unknown[]} ancestors
 * @returns {Thrown}
 */
function packError(error, ancestors) {
  /** @type {Property[]} */
  const properties = [];
  for (const key of keysOf(error)) {
    try {
      const value = error[key];
      if (typeof value === 'function' || ancestors.includes(value)) continue;
      const enumerable = Object.prototype.propertyIsEnumerable.call(error, key);
      properties.push([key, enumerable, packThrown(value, ancestors)]);
    } catch {
      // A getter threw, and the rest is still worth having.
    }
  }
  const index = ERROR_CLASSES.findIndex((Class) => error instanceof Class);
  return ['error', index, properties];
}

/**
 * @param {any} value
 * @param {unknown[]} [ancestors] The errors that hold it.
 * @returns {Thrown}
 */
function packThrown(value, ancestors = []) {
  if (typeof value === 'symbol') return ['symbol', value.description ?? ''];
  try {
    if (ancestors.length < DEEPEST) {
      if (isError(value)) return packError(value, [...ancestors, value]);
      if (Array.isArray(value) && value.length > 0 && value.every(isError)) {
        return ['list', Array.from(value, (error) => packThrown(error, [...ancestors, value]))];
      }
    }
    if (ancestors.length === 0 && typeof value?.[kInspect] === 'function') {
      return ['printed', print(value)];
    }
    return ['clone', packValue(value)];
  } catch {
    return ['clone', print(value)];
  }
}

/**
 * @param {Thrown} thrown
 * @returns {any}
 */
function unpackThrown(thrown) {
  switch (thrown[0]) {
    case 'symbol':
      return Symbol.for(thrown[1]);
    case 'printed':
      return { __proto__: null, [kInspect]: () => thrown[1] };
    case 'list':
      return thrown[1].map(unpackThrown);
    case 'clone':
      return unpackValue(thrown[1]);
  }
  const error = Reflect.construct(Error, [], ERROR_CLASSES[thrown[1]] ?? Error);
  delete error.stack;
  for (const [key, enumerable, packed] of thrown[2]) {
    const value = unpackThrown(packed);
    Object.defineProperty(error, key, { value, enumerable, writable: true, configurable: true });
  }
  return error;
}

module.exports = { packThrown, unpackThrown };
