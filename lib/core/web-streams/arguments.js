'use strict';

// What the public classes of web streams share in checking their receivers and arguments.

const {
  illegalConstructor, invalidArgType, invalidArgValue, invalidState, invalidThis,
} = require('../../base/errors.js');
const { isObject } = require('../../base/kinds.js');
const { validateFunction } = require('../../base/validate.js');

/** A public object keeps its workings here. A symbol, so that it works behind a Proxy. */
const kInner = Symbol('state');
/** Passed to a constructor by gyre itself, with the workings next. */
const MADE_HERE = Symbol('madeHere');
const NO_MEMBERS = Object.freeze({ __proto__: null });

/**
 * @template T
 * @param {any} receiver
 * @param {abstract new (...args: any[]) => T} Inner
 * @param {string} name
 * @returns {T}
 */
function innerOf(receiver, Inner, name) {
  const inner = receiver?.[kInner];
  if (inner instanceof Inner) return inner;
  throw invalidThis(name);
}

/**
 * @template T
 * @param {any} value
 * @param {abstract new (...args: any[]) => T} Inner
 * @param {string} className
 * @param {string} name
 * @returns {T}
 */
function innerOfArgument(value, Inner, className, name) {
  const inner = value?.[kInner];
  if (inner instanceof Inner) return inner;
  throw invalidArgType(name, className, value);
}

/**
 * The constructor of a class that scripts may not make.
 * @param {any} object
 * @param {unknown} key
 * @param {object} inner
 */
function adopt(object, key, inner) {
  if (key !== MADE_HERE) throw illegalConstructor();
  object[kInner] = inner;
}

/** @param {string} message */
const badState = (message) => invalidState(message, TypeError);

/**
 * @param {unknown} value
 * @param {string} name
 * @returns {Record<string, any>}
 */
function toDictionary(value, name) {
  if (value === undefined || value === null) return NO_MEMBERS;
  if (!isObject(value)) throw invalidArgType(name, 'Object', value);
  return value;
}

/**
 * As toDictionary, for a source, sink or transformer, which may not be null.
 * @param {unknown} value
 * @param {string} name
 */
function toUnderlying(value, name) {
  if (value === null) throw invalidArgType(name, 'Object', value);
  return toDictionary(value, name);
}

/**
 * @param {any} method
 * @param {string} name
 * @returns {Function | undefined}
 */
function optionalMethod(method, name) {
  if (method !== undefined) validateFunction(method, name);
  return method;
}

/** @typedef {{highWaterMark: number | undefined, size: Function | undefined}} Strategy */

/**
 * @param {unknown} strategy
 * @returns {Strategy}
 */
function toStrategy(strategy) {
  const members = toDictionary(strategy, 'strategy');
  const mark = members.highWaterMark;
  const highWaterMark = mark === undefined ? undefined : +mark;
  return { highWaterMark, size: optionalMethod(members.size, 'strategy.size') };
}

/**
 * @param {Strategy} strategy
 * @param {number} usual
 */
function highWaterMarkOf({ highWaterMark }, usual) {
  if (highWaterMark === undefined) return usual;
  if (highWaterMark >= 0) return highWaterMark;
  throw invalidArgValue('strategy.highWaterMark', highWaterMark, 'is invalid', RangeError);
}

/** @param {any} size What a strategy says of a chunk. */
function checkedSize(size) {
  const number = +size;
  if (number >= 0 && number !== Infinity) return number;
  throw invalidArgValue('size', number, 'is invalid', RangeError);
}

/**
 * Web IDL's `[EnforceRange] unsigned long long`.
 * @param {any} value
 * @param {string} name
 */
function toCount(value, name) {
  const count = Math.trunc(+value);
  if (count >= 0 && count <= Number.MAX_SAFE_INTEGER) return count;
  throw invalidArgValue(name, value);
}

module.exports = {
  MADE_HERE, adopt, badState, checkedSize, highWaterMarkOf, innerOf, innerOfArgument, kInner,
  optionalMethod, toCount, toDictionary, toStrategy, toUnderlying,
};
