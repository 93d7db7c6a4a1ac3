'use strict';

// One opening of a database. It turns SQLite's codes into errors, and takes its callbacks. No
// exception may cross SQLite, so one from a callback is kept until SQLite has returned.

const { channel } = require('../../core/diagnostics/index.js');
const { sqliteError, wrongState } = require('./checks.js');
const { codes, constants } = require('./constants.js');

const native = binding('sqlite');

/** In the order of Connection::Call in src/modules/sqlite/connection.h. */
const CALLS = [
  'call', 'step', 'inverse', 'value', 'final', 'authorize', 'filter', 'conflict', 'trace',
];
const FIRST_HOOK = CALLS.indexOf('authorize');

/** Not a value of SQLite's, so the statement fails. */
const FAILED = Symbol('failed');

const queries = channel('sqlite.db.query');

/**
 * The file that a location names, or '' for memory.
 * @param {string | Uint8Array} location
 */
function fileOf(location) {
  if (typeof location !== 'string') return location;
  if (/^(file:)?:memory:(\?|$)|^file:.*[?&]mode=memory/.test(location)) return '';
  const path = /^file:(?:\/\/[^/]*)?([^?#]*)/.exec(location)?.[1];
  if (path === undefined) return location;
  return require('../../core/url/querystring.js').unescape(path).replace(/\0.*/s, '');
}

class Connection {
  isOpen = true;

  /** Raised to finalize every statement. */
  epoch = 0;

  /** By id. @type {InstanceType<typeof import('./functions.js').SqlFunction>[]} */
  functions = [];

  /** The program's callbacks, by their names in CALLS. @type {Record<string, Function | null>} */
  hooks = { authorize: null, filter: null, conflict: null, trace: null };

  /** The states of the aggregates that the running statement has begun. @type {Map<number, any>} */
  states = new Map();

  /** What the innermost callback is, if one is running. @type {string | null} */
  callback = null;

  /** @type {{ thrown: unknown } | null} */
  #failure = null;

  #owner;

  /** The binding holds it weakly. */
  #host = (/** @type {number} */ number, /** @type {any[]} */ ...args) => {
    const name = CALLS[number];
    if (this.#failure !== null) return FAILED;
    const outer = this.callback;
    this.callback = name;
    try {
      if (number >= FIRST_HOOK) return this.hooks[name]?.(...args);
      return this.functions[args[0]].answer(name, this.states, args[1], args.slice(2));
    } catch (thrown) {
      this.#failure = { thrown };
      return FAILED;
    } finally {
      this.callback = outer;
    }
  };

  handle = native.create(this.#host);

  /**
   * @param {object | null} owner
   * @param {string | Uint8Array} location
   * @param {boolean} readOnly
   */
  constructor(owner, location, readOnly) {
    this.#owner = owner;
    const status = native.open(this.handle, location, fileOf(location), readOnly);
    if (status === constants.SQLITE_OK) return;
    const error = this.lastError(status);
    this.close();
    throw error;
  }

  /** The native connection, if it can be used now. */
  use() {
    if (!this.isOpen) throw wrongState('database is not open');
    if (this.callback === 'authorize') {
      throw wrongState('database cannot be accessed from an authorizer callback');
    }
    if (queries.hasSubscribers !== (this.hooks.trace !== null)) this.#toggleTracing();
    return this.handle;
  }

  #toggleTracing() {
    const publish = (/** @type {string} */ sql, /** @type {number} */ duration) =>
      queries.publish({ sql, database: this.#owner, duration });
    this.hooks.trace = queries.hasSubscribers ? publish : null;
    native.setTracing(this.handle, queries.hasSubscribers);
  }

  /** @param {string} verb */
  requireIdle(verb) {
    if (this.callback !== null) throw wrongState(`database cannot be ${verb} while in a callback`);
  }

  /** @param {number} status */
  lastError(status) {
    const [code, message] = native.lastError(this.handle);
    const isCurrent =
      (code & 0xff) === (status & 0xff) || (status === codes.SQLITE_ERROR && code > 0);
    return isCurrent ? sqliteError(code, message) : sqliteError(status);
  }

  /**
   * Throws what a callback threw, or the error that a code stands for.
   * @template T
   * @param {T | number} result
   * @returns {T}
   */
  check(result) {
    const failure = this.#failure;
    this.#failure = null;
    if (failure !== null) throw failure.thrown;
    if (typeof result === 'number' && result !== constants.SQLITE_OK) throw this.lastError(result);
    return /** @type {T} */ (result);
  }

  close() {
    this.isOpen = false;
    this.epoch++;
    native.close(this.handle);
  }
}

module.exports = { Connection };
