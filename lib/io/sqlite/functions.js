'use strict';

// Functions and aggregates that a program defines for SQL to call.

const { isPromise } = require('../../base/types.js');
const { expect, pastRange, readOptions, sqliteError, tooLarge, wrongType } = require('./checks.js');
const { codes } = require('./constants.js');

const native = binding('sqlite');

/** @typedef {InstanceType<typeof import('./connection.js').Connection>} Connection */

const OPTION_KINDS = {
  useBigIntArguments: 'a boolean',
  varargs: 'a boolean',
  deterministic: 'a boolean',
  directOnly: 'a boolean',
};
const [PLAIN, AGGREGATE, WINDOW] = [0, 1, 2];
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

/** @param {unknown} value */
function toResult(value) {
  if (typeof value === 'bigint' && (value > MAX_SAFE || value < -MAX_SAFE)) {
    throw pastRange('BigInt value is too large for SQLite');
  }
  if (value == null || ArrayBuffer.isView(value)) return value;
  if (typeof value === 'number' || typeof value === 'string' || typeof value === 'bigint') {
    return value;
  }
  throw sqliteError(codes.SQLITE_ERROR, isPromise(value)
    ? 'Asynchronous user-defined functions are not supported'
    : 'Returned JavaScript value cannot be converted to a SQLite value');
}

class SqlFunction {
  #parts;
  #takesBigInts;

  /**
   * @param {string} signature A later function with the same one replaces this.
   * @param {Record<string, any>} parts `call`, or `start`, `step`, `result` and `inverse`.
   * @param {boolean} takesBigInts
   */
  constructor(signature, parts, takesBigInts) {
    this.signature = signature;
    this.#parts = parts;
    this.#takesBigInts = takesBigInts;
  }

  /**
   * @param {string} call
   * @param {Map<number, any>} states
   * @param {number} id Of an aggregate's state.
   * @param {unknown[]} args
   */
  answer(call, states, id, args) {
    for (const value of args) {
      if (typeof value === 'bigint' && !this.#takesBigInts) throw tooLarge(value);
    }
    const { [call]: part, start, result, inverse } = this.#parts;
    if (call === 'call') return toResult(part(...args));
    if (!states.has(id)) states.set(id, typeof start === 'function' ? start() : start);
    const state = states.get(id);
    if (part !== undefined) return void states.set(id, part(state, ...args));
    if (call === 'final') states.delete(id);
    // A window has given each row its value already.
    if (call === 'final' && inverse !== undefined && states.delete(-id)) return null;
    if (call === 'value') states.set(-id, true);
    return toResult(result ? result(state) : state);
  }
}

/**
 * @param {Connection} connection
 * @param {string} name
 * @param {Record<string, any>} options
 * @param {{ kind: number, arity: number, parts: Record<string, any> }} definition
 */
function define(connection, name, options, { kind, arity, parts }) {
  const count = options.varargs ? -1 : Math.max(arity | 0, 0);
  const flags = (options.deterministic ? codes.SQLITE_DETERMINISTIC : 0) |
    (options.directOnly ? codes.SQLITE_DIRECTONLY : 0);
  const big = options.useBigIntArguments === true;
  const signature = `${name}/${count}`;
  const { functions } = connection;
  const replaced = functions.findIndex((each) => each.signature === signature);
  const id = replaced < 0 ? functions.length : replaced;
  connection.check(native.define(connection.use(), name, count, flags, kind, id, big));
  functions[id] = new SqlFunction(signature, { __proto__: null, ...parts }, big);
}

/**
 * @param {Connection} connection
 * @param {any[]} args A name, options if any, and the function.
 */
function defineFunction(connection, args) {
  const name = expect(args[0], 'name', 'a string');
  const options = readOptions(args.length > 2 ? args[1] ?? null : undefined, OPTION_KINDS);
  const call = expect(args[args.length > 2 ? 2 : 1], 'function', 'a function');
  define(connection, name, options, { kind: PLAIN, arity: call.length, parts: { call } });
}

/**
 * @param {Connection} connection
 * @param {string} name
 * @param {Record<string, any>} given
 */
function defineAggregate(connection, name, given) {
  const { start, step, result } = expect(given, 'options', 'an object');
  if (start === undefined) {
    throw wrongType('The "options.start" argument must be a function or a primitive value.');
  }
  expect(step, 'options.step', 'a function');
  expect(name, 'name', 'a string');
  const options = readOptions(given, { ...OPTION_KINDS, inverse: 'a function' });
  const { inverse } = options;
  define(connection, name, options, {
    kind: inverse ? WINDOW : AGGREGATE,
    arity: Math.max(step.length, inverse?.length ?? 0) - 1,
    parts: { start, step, inverse, result: typeof result === 'function' ? result : undefined },
  });
}

module.exports = { SqlFunction, defineAggregate, defineFunction };
