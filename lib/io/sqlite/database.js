'use strict';

const { codedError } = require('../../base/errors.js');
const { Session, applyChangeset, startBackup } = require('./changes.js');
const { expect, pastRange, readOptions, toLocation, wrongState, wrongType, wrongValue } =
  require('./checks.js');
const { Connection } = require('./connection.js');
const { codes, constants } = require('./constants.js');
const { defineAggregate, defineFunction } = require('./functions.js');
const { Prepared } = require('./prepared.js');
const { SQLTagStore, StatementSync } = require('./statement.js');

const native = binding('sqlite');

/** @typedef {InstanceType<typeof Connection>} Opened */

/** In the order of SQLite's numbers for them. */
const LIMITS = [
  'length', 'sqlLength', 'column', 'exprDepth', 'compoundSelect', 'vdbeOp', 'functionArg', 'attach',
  'likePatternLength', 'variableNumber', 'triggerDepth',
];
const MAX_LIMIT = 2 ** 31 - 1;
const DEFAULT_TAG_CAPACITY = 1000;

const STATEMENT_DEFAULTS = {
  readBigInts: false,
  returnArrays: false,
  allowBareNamedParameters: true,
  allowUnknownNamedParameters: false,
};
const DEFAULTS = {
  open: true,
  readOnly: false,
  enableForeignKeyConstraints: true,
  enableDoubleQuotedStringLiterals: false,
  allowExtension: false,
  defensive: true,
  ...STATEMENT_DEFAULTS,
};

/** @param {object} switches */
const asBooleans = (switches) =>
  Object.fromEntries(Object.keys(switches).map((name) => [name, 'a boolean']));

const STATEMENT_KINDS = asBooleans(STATEMENT_DEFAULTS);
const OPTION_KINDS = { ...asBooleans(DEFAULTS), timeout: 'an integer', limits: 'an object' };

/**
 * @param {Record<string, any>} given
 * @returns {number[]} By SQLite's number. -1 leaves a limit as it is.
 */
function readLimits(given) {
  return LIMITS.map((limit) => {
    const [name, value] = [`options.limits.${limit}`, given[limit]];
    if (value === undefined) return -1;
    if (expect(value, name, 'an integer') >= 0) return value;
    throw pastRange(`The "${name}" argument must be non-negative.`);
  });
}

/** @param {() => NativeDatabase} use */
function liveLimits(use) {
  const limits = {};
  LIMITS.forEach((name, number) => Object.defineProperty(limits, name, {
    enumerable: true,
    get: () => native.limit(use(), number, -1),
    set(value) {
      const handle = use();
      if (value !== Infinity && !Number.isInteger(value)) {
        throw wrongType('Limit value must be a non-negative integer or Infinity.');
      }
      if (value < 0) throw pastRange('Limit value must be non-negative.');
      native.limit(handle, number, Math.min(value, MAX_LIMIT));
    },
  }));
  return limits;
}

/**
 * @param {Function} callback
 * @returns {(action: number, ...texts: (string | undefined)[]) => number}
 */
const checkedAuthorizer = (callback) => (action, ...texts) => {
  const answer = callback(action, ...texts.map((text) => text ?? null));
  if (!Number.isInteger(answer)) {
    throw new TypeError('Authorizer callback must return an integer authorization code');
  }
  if (answer >= constants.SQLITE_OK && answer <= constants.SQLITE_IGNORE) return answer;
  throw new RangeError('Authorizer callback returned a invalid authorization code');
};

/** @type {(database: unknown) => Opened} */
let connectionOf;

class DatabaseSync {
  /** @type {Opened | null} */
  #connection = null;

  #location;

  /** @type {Record<string, any>} */
  #options;

  #loadsExtensions = false;

  /** @type {object | undefined} */
  #limits;

  static {
    connectionOf = (database) => {
      if (#connection in Object(database)) return /** @type {DatabaseSync} */ (database).#opened();
      throw wrongType('The "sourceDb" argument must be an object.');
    };
  }

  /**
   * @param {unknown} path
   * @param {...unknown} rest Options, if any.
   */
  constructor(path, ...rest) {
    this.#location = toLocation(path);
    const given = readOptions(rest.length > 0 ? rest[0] ?? null : undefined, OPTION_KINDS);
    this.#options = { ...DEFAULTS, timeout: 0, ...given, limits: readLimits(given.limits ?? {}) };
    Object.defineProperty(this, Symbol.for('sqlite-type'), { value: 'node:sqlite' });
    if (this.#options.open) this.#open();
  }

  #open() {
    const options = this.#options;
    const connection = new Connection(this, this.#location, options.readOnly);
    const { handle } = connection;
    const switches = {
      ENABLE_FKEY: options.enableForeignKeyConstraints,
      DQS_DML: options.enableDoubleQuotedStringLiterals,
      DQS_DDL: options.enableDoubleQuotedStringLiterals,
      DEFENSIVE: options.defensive,
      ENABLE_LOAD_EXTENSION: options.allowExtension,
    };
    for (const [name, on] of Object.entries(switches)) {
      native.configure(handle, codes[`SQLITE_DBCONFIG_${name}`], on);
    }
    native.setTimeout(handle, options.timeout);
    for (const [number, value] of options.limits.entries()) native.limit(handle, number, value);
    this.#loadsExtensions = options.allowExtension;
    this.#connection = connection;
  }

  #opened() {
    if (this.#connection === null) throw wrongState('database is not open');
    return this.#connection;
  }

  #use() {
    return this.#opened().use();
  }

  get isOpen() {
    return this.#connection !== null;
  }

  get isTransaction() {
    return native.inTransaction(this.#opened().handle);
  }

  get limits() {
    return (this.#limits ??= liveLimits(() => this.#opened().handle));
  }

  open() {
    if (this.#connection !== null) throw wrongState('database is already open');
    this.#open();
  }

  close() {
    this.#opened().requireIdle('closed');
    this.#opened().close();
    this.#connection = null;
  }

  [Symbol.dispose]() {
    if (this.#connection !== null) this.close();
  }

  /**
   * @param {string} sql
   * @param {unknown} [options]
   */
  #prepare(sql, options) {
    const { readBigInts, returnArrays, allowBareNamedParameters, allowUnknownNamedParameters } =
      options === undefined
        ? this.#options
        : { ...this.#options, ...readOptions(options, STATEMENT_KINDS) };
    return new Prepared(this.#opened(), sql,
      { readBigInts, returnArrays, allowBareNamedParameters, allowUnknownNamedParameters });
  }

  /**
   * @param {string} sql
   * @param {unknown} [options]
   */
  prepare(sql, options) {
    this.#opened();
    return new StatementSync(this.#prepare(expect(sql, 'sql', 'a string'), options));
  }

  /** @param {string} sql */
  exec(sql) {
    const connection = this.#opened();
    connection.check(native.exec(connection.use(), expect(sql, 'sql', 'a string')));
  }

  /** @param {...unknown} args */
  function(...args) {
    defineFunction(this.#opened(), args);
  }

  /**
   * @param {string} name
   * @param {Record<string, any>} options
   */
  aggregate(name, options) {
    defineAggregate(this.#opened(), name, options);
  }

  createTagStore(maxSize = DEFAULT_TAG_CAPACITY) {
    this.#opened();
    const message = 'The "maxSize" argument must be a positive integer.';
    if (!Number.isInteger(maxSize)) throw wrongType(message);
    if (maxSize <= 0) throw pastRange(message);
    return new SQLTagStore(
      this, maxSize, (sql, kept) => (kept?.isOpen ? kept : this.#prepare(sql)));
  }

  location(dbName = 'main') {
    return native.location(this.#opened().handle, expect(dbName, 'dbName', 'a string')) || null;
  }

  /** @param {unknown} [options] */
  createSession(options) {
    return new Session(this.#opened(), options);
  }

  /**
   * @param {Uint8Array} changeset
   * @param {unknown} [options]
   */
  applyChangeset(changeset, options) {
    return applyChangeset(this.#opened(), changeset, options);
  }

  /** @param {boolean} allow */
  enableLoadExtension(allow) {
    if (expect(allow, 'allow', 'a boolean') && !this.#options.allowExtension) {
      throw wrongState(
        'Cannot enable extension loading because it was disabled at database creation.');
    }
    native.configure(this.#use(), codes.SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, allow);
    this.#loadsExtensions = allow;
  }

  /** @param {boolean} active */
  enableDefensive(active) {
    const option = codes.SQLITE_DBCONFIG_DEFENSIVE;
    native.configure(this.#use(), option, expect(active, 'active', 'a boolean'));
  }

  /**
   * @param {string} path
   * @param {string} [entryPoint]
   */
  loadExtension(path, entryPoint) {
    const handle = this.#use();
    if (!this.#loadsExtensions) throw wrongState('extension loading is not allowed');
    toLocation(expect(path, 'path', 'a string'));
    if (entryPoint !== undefined) expect(entryPoint, 'entryPoint', 'a string');
    const failure = this.#opened().check(native.loadExtension(handle, path, entryPoint));
    if (failure !== undefined) throw codedError(Error, 'ERR_LOAD_SQLITE_EXTENSION', failure);
  }

  serialize(dbName = 'main') {
    const image = native.serialize(this.#use(), expect(dbName, 'dbName', 'a string'));
    return this.#opened().check(image);
  }

  /**
   * @param {Uint8Array} buffer
   * @param {unknown} [options]
   */
  deserialize(buffer, options) {
    this.#opened().requireIdle('deserialized');
    expect(buffer, 'buffer', 'a Uint8Array');
    if (buffer.length === 0) throw wrongValue('The "buffer" argument must not be empty.');
    const { dbName = 'main' } = readOptions(options, { dbName: 'a string' });
    const connection = this.#opened();
    connection.epoch++;
    connection.check(native.deserialize(connection.use(), dbName, buffer));
  }

  /** @param {Function | null} callback */
  setAuthorizer(callback) {
    const handle = this.#use();
    if (callback !== null && typeof callback !== 'function') {
      throw wrongType('The "callback" argument must be a function or null.');
    }
    this.#opened().hooks.authorize = callback && checkedAuthorizer(callback);
    native.setAuthorizing(handle, callback !== null);
  }
}

/**
 * @param {unknown} sourceDb
 * @param {unknown} path
 * @param {unknown} [options]
 */
function backup(sourceDb, path, options = undefined) {
  return startBackup(connectionOf(sourceDb), path, options);
}

module.exports = { DatabaseSync, backup };
