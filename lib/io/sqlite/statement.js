'use strict';

// The public faces of a prepared statement: StatementSync, its iterator and the tag store.

const { expect, notConstructible, sqliteError, wrongState, wrongType, wrongValue } =
  require('./checks.js');
const { codes } = require('./constants.js');
const { Prepared } = require('./prepared.js');

const native = binding('sqliteStatement');

/** @typedef {InstanceType<typeof Prepared>} Statement */

/** SQLite's numbers for them. */
const COUNTERS = new Map(Object.entries({
  fullscanStep: 1, sort: 2, autoindex: 3, vmStep: 4, reprepare: 5, run: 6, filterMiss: 7,
  filterHit: 8, memused: 99,
}));

/**
 * @param {boolean} done
 * @param {unknown} value
 * @returns {any}
 */
const iteration = (done, value) => ({ __proto__: null, done, value });

class StatementSyncIterator extends Iterator {
  #prepared;
  #turn;
  #isDone = false;

  /** @param {Statement} prepared */
  constructor(prepared) {
    super();
    this.#prepared = prepared;
    this.#turn = prepared.turn;
  }

  next() {
    const prepared = this.#prepared;
    if (!prepared.isOpen) throw wrongState('statement has been finalized');
    if (this.#isDone) return iteration(true, null);
    if (prepared.turn !== this.#turn) {
      throw wrongState('iterator was invalidated by calling get(), all(), run(), or iterate() on ' +
        'the backing statement');
    }
    // After a failure, another step would run the statement again from its start.
    this.#isDone = true;
    const [row] = prepared.rows(1, false);
    this.#isDone = row === undefined;
    return iteration(this.#isDone, row ?? null);
  }

  return() {
    if (this.#prepared.turn === this.#turn) this.#prepared.reset();
    this.#isDone = true;
    return iteration(true, null);
  }
}

class StatementSync {
  #prepared;

  /** @param {Statement} prepared */
  constructor(prepared) {
    if (!(prepared instanceof Prepared)) throw notConstructible();
    this.#prepared = prepared;
  }

  /** @param {...unknown} values */
  iterate(...values) {
    return new StatementSyncIterator(this.#prepared.bind(values));
  }

  /** @param {...unknown} values */
  all(...values) {
    return this.#prepared.bind(values).rows(Infinity, true);
  }

  /** @param {...unknown} values */
  get(...values) {
    return this.#prepared.bind(values).rows(1, true)[0];
  }

  /** @param {...unknown} values */
  run(...values) {
    return this.#prepared.bind(values).run();
  }

  columns() {
    return native.columns(this.#prepared.handle).map((texts) => {
      const [column, database, name, table, type] = texts.map((text) => text ?? null);
      return Object.setPrototypeOf({ column, database, name, table, type }, null);
    });
  }

  /** @param {string} counter */
  stat(counter) {
    const { handle } = this.#prepared;
    const number = COUNTERS.get(expect(counter, 'counter', 'a string'));
    if (number !== undefined) return native.counter(handle, number, false);
    throw wrongValue('The "counter" argument is not a valid statistic name.');
  }

  resetStats() {
    for (const number of COUNTERS.values()) native.counter(this.#prepared.handle, number, true);
  }

  /**
   * @param {keyof import('./prepared.js').Settings} setting
   * @param {boolean} value
   */
  #set(setting, value, name = String(setting)) {
    void this.#prepared.handle;
    this.#prepared.settings[setting] = expect(value, name, 'a boolean');
  }

  /** @param {boolean} enabled */
  setAllowBareNamedParameters(enabled) {
    this.#set('allowBareNamedParameters', enabled);
  }

  /** @param {boolean} enabled */
  setAllowUnknownNamedParameters(enabled) {
    this.#set('allowUnknownNamedParameters', enabled, 'enabled');
  }

  /** @param {boolean} enabled */
  setReadBigInts(enabled) {
    this.#set('readBigInts', enabled);
  }

  /** @param {boolean} enabled */
  setReturnArrays(enabled) {
    this.#set('returnArrays', enabled);
  }

  get sourceSQL() {
    return native.sql(this.#prepared.handle, false);
  }

  get expandedSQL() {
    const sql = native.sql(this.#prepared.handle, true);
    if (sql !== undefined) return sql;
    throw sqliteError(codes.SQLITE_ERROR, 'Expanded SQL text would exceed configured limits');
  }

  close() {
    this.#prepared.close();
  }

  [Symbol.dispose]() {
    if (this.#prepared.isOpen) this.close();
  }
}

/** Runs template literals, and keeps the statements of those most recently used. */
class SQLTagStore {
  #db;
  #capacity;
  #prepare;

  /** Least recently used first. @type {Map<string, Statement>} */
  #kept = new Map();

  /**
   * @param {object} db
   * @param {number} capacity
   * @param {(sql: string, kept?: Statement) => Statement} prepare
   */
  constructor(db, capacity, prepare) {
    this.#db = db;
    this.#capacity = capacity;
    this.#prepare = prepare;
  }

  /** @param {any[]} args */
  #bind([strings, ...values]) {
    if (!Array.isArray(strings)) {
      throw wrongType('First argument must be an array of strings (template literal).');
    }
    if (!strings.every((part) => typeof part === 'string')) {
      throw wrongType('Template literal parts must be strings.');
    }
    const sql = strings.join('?');
    const prepared = this.#prepare(sql, this.#kept.get(sql));
    if (prepared.parameterCount !== values.length) {
      throw wrongValue('SQLite parameters must be bound using template literal placeholders.');
    }
    this.#kept.delete(sql);
    this.#kept.set(sql, prepared);
    const [oldest] = this.#kept.keys();
    if (this.#kept.size > this.#capacity) this.#kept.delete(oldest);
    return prepared.bind(values, false);
  }

  /** @param {...unknown} args */
  get(...args) {
    return this.#bind(args).rows(1, true)[0];
  }

  /** @param {...unknown} args */
  all(...args) {
    return this.#bind(args).rows(Infinity, true);
  }

  /** @param {...unknown} args */
  iterate(...args) {
    return new StatementSyncIterator(this.#bind(args));
  }

  /** @param {...unknown} args */
  run(...args) {
    return this.#bind(args).run();
  }

  clear() {
    this.#kept.clear();
  }

  get capacity() {
    return this.#capacity;
  }

  get db() {
    return this.#db;
  }

  get size() {
    return this.#kept.size;
  }
}

module.exports = { SQLTagStore, StatementSync };
