'use strict';

// A prepared statement, as StatementSync, its iterators and a tag store all use it.

const { isAnyArrayBuffer } = require('../../base/types.js');
const { tooLarge, wrongState, wrongType, wrongValue } = require('./checks.js');

const native = binding('sqliteStatement');

/** @typedef {InstanceType<typeof import('./connection.js').Connection>} Connection */

/**
 * @typedef {object} Settings
 * @property {boolean} readBigInts
 * @property {boolean} returnArrays
 * @property {boolean} allowBareNamedParameters
 * @property {boolean} allowUnknownNamedParameters
 */

/** @param {unknown} value */
const isBytes = (value) => ArrayBuffer.isView(value) || isAnyArrayBuffer(value);

/**
 * @param {unknown} value
 * @param {number} index
 */
function toSql(value, index) {
  switch (typeof value) {
    case 'number':
    case 'string':
    case 'undefined':
      return value;
    case 'boolean':
      return BigInt(value);
    case 'bigint':
      if (BigInt.asIntN(64, value) === value) return value;
      throw wrongValue('BigInt value is too large to bind.');
    default:
      if (value === null || isBytes(value)) return value;
      throw wrongType(`Provided value cannot be bound to SQLite parameter ${index}.`);
  }
}

class Prepared {
  /** Raised by each new use, which ends the iterators of the last. */
  turn = 0;

  #connection;
  #epoch;
  #handle;
  #isRunning = false;

  /** Undefined for `?`. */
  #names;

  /** @type {Map<string, number> | undefined} */
  #indexes;

  /** @type {Map<string, number> | undefined} */
  #bareIndexes;

  /** @type {Map<number, any> | undefined} */
  #states;

  /**
   * @param {Connection} connection
   * @param {string} sql
   * @param {Settings} settings
   */
  constructor(connection, sql, settings) {
    const handle = connection.check(native.prepare(connection.use(), sql));
    if (handle === undefined) throw wrongValue('The SQL query contains no statements.');
    this.settings = settings;
    this.#connection = connection;
    this.#epoch = connection.epoch;
    this.#handle = handle;
    this.#names = native.parameterNames(handle);
  }

  get isOpen() {
    return this.#epoch === this.#connection.epoch;
  }

  get parameterCount() {
    return this.#names.length;
  }

  /** The native statement, to look at. */
  get handle() {
    if (!this.isOpen) throw wrongState('statement has been finalized');
    return this.#handle;
  }

  /** The native statement, to change. */
  #use() {
    const { handle } = this;
    if (this.#isRunning) throw wrongState('statement is already being executed');
    this.#connection.use();
    return handle;
  }

  close() {
    native.close(this.#use());
    this.#epoch = -1;
  }

  /** @param {boolean} isBare */
  #indexNames(isBare) {
    /** @type {Map<string, number>} */
    const indexes = new Map();
    this.#names.forEach((full, position) => {
      if (full === undefined) return;
      const name = isBare ? full.slice(1) : full;
      const earlier = this.#names[(indexes.get(name) ?? 0) - 1];
      if (earlier !== undefined) {
        throw wrongState(`Cannot create bare named parameter '${name}' because of ` +
          `conflicting names '${earlier}' and '${full}'.`);
      }
      indexes.set(name, position + 1);
    });
    return indexes;
  }

  /** @param {Record<string, unknown>} values */
  #bindNamed(values) {
    const { allowBareNamedParameters, allowUnknownNamedParameters } = this.settings;
    const full = (this.#indexes ??= this.#indexNames(false));
    const bare = allowBareNamedParameters ? (this.#bareIndexes ??= this.#indexNames(true)) : full;
    for (const name of Object.keys(values)) {
      const index = full.get(name) ?? bare.get(name);
      if (index !== undefined) this.#bindOne(index, values[name]);
      else if (!allowUnknownNamedParameters) throw wrongState(`Unknown named parameter '${name}'`);
    }
  }

  /**
   * @param {number} index
   * @param {unknown} value
   */
  #bindOne(index, value) {
    this.#connection.check(native.bind(this.handle, index, toSql(value, index)));
  }

  /**
   * Starts a new use.
   * @param {any[]} values
   * @param {boolean} [takesNames] Whether the first may be an object of named ones.
   */
  bind(values, takesNames = true) {
    this.reset(true);
    this.turn++;
    const first = values[0];
    const hasNamed = takesNames && Object(first) === first && !isBytes(first);
    if (hasNamed) this.#bindNamed(first);
    let index = 1;
    for (let i = hasNamed ? 1 : 0; i < values.length; i++) {
      while (this.#names[index - 1] !== undefined && this.#names[index - 1]?.[0] !== '?') index++;
      this.#bindOne(index++, values[i]);
    }
    return this;
  }

  /**
   * @template T
   * @param {(handle: NativeStatement) => T | number} work A call that may reach a callback.
   * @returns {T}
   */
  #execute(work) {
    const handle = this.#use();
    const connection = this.#connection;
    const outerStates = connection.states;
    if (connection.functions.length > 0) connection.states = this.#states ??= new Map();
    this.#isRunning = true;
    try {
      return connection.check(work(handle));
    } finally {
      this.#isRunning = false;
      connection.states = outerStates;
    }
  }

  /** The code of a reset repeats that of the last step, so it is not heeded. */
  reset(unbind = false) {
    this.#execute((handle) => {
      native.reset(handle, unbind);
    });
    this.#states = undefined;
  }

  /**
   * @param {number} most
   * @param {boolean} isLast Whether the statement then lets go of the database.
   */
  rows(most, isLast) {
    const { readBigInts, returnArrays } = this.settings;
    let rows;
    try {
      rows = this.#execute((handle) => native.rows(handle, most, readBigInts, returnArrays));
      if (typeof rows === 'bigint') throw tooLarge(rows);
    } catch (error) {
      if (this.isOpen && !this.#isRunning) this.reset();
      throw error;
    }
    // A statement that writes and returns rows commits here, and that can fail.
    if (isLast || rows.length < most) this.#execute((handle) => native.reset(handle, false));
    return rows;
  }

  run() {
    const [changes, lastInsertRowid] = this.#execute(native.run);
    if (this.settings.readBigInts) return { changes, lastInsertRowid };
    return { changes: Number(changes), lastInsertRowid: Number(lastInsertRowid) };
  }
}

module.exports = { Prepared };
