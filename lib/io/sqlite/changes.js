'use strict';

// Moving data between databases: sessions with their changesets, and backups.

const { expect, notConstructible, pastRange, readOptions, sqliteError, toLocation, wrongState } =
  require('./checks.js');
const { Connection } = require('./connection.js');
const { codes, constants } = require('./constants.js');

const native = binding('sqlite');

/** @typedef {InstanceType<typeof Connection>} Opened */

const DEFAULT_BACKUP_RATE = 100;
const NO_ANSWER = -1;

class Session {
  #connection;

  /** @type {NativeSqlSession | null} */
  #handle;

  /**
   * @param {Opened} connection
   * @param {unknown} options
   */
  constructor(connection, options) {
    if (!(connection instanceof Connection)) throw notConstructible();
    const { db = 'main', table } = readOptions(options, { table: 'a string', db: 'a string' });
    this.#connection = connection;
    this.#handle = connection.check(native.createSession(connection.use(), db, table || undefined));
  }

  #use() {
    this.#connection.use();
    if (this.#handle === null) throw wrongState('session is not open');
    return this.#handle;
  }

  changeset() {
    return this.#connection.check(native.changes(this.#use(), false));
  }

  patchset() {
    return this.#connection.check(native.changes(this.#use(), true));
  }

  close() {
    native.closeSession(this.#use());
    this.#handle = null;
  }

  [Symbol.dispose]() {
    if (this.#handle !== null && this.#connection.isOpen) this.close();
  }
}

/**
 * @param {Opened} connection
 * @param {Uint8Array} changeset
 * @param {unknown} options
 * @returns {boolean} False if a conflict aborted it.
 */
function applyChangeset(connection, changeset, options) {
  expect(changeset, 'changeset', 'a Uint8Array');
  const { filter = () => true, onConflict = () => constants.SQLITE_CHANGESET_ABORT } =
    readOptions(options, { onConflict: 'a function', filter: 'a function' });
  const handle = connection.use();
  const { hooks } = connection;
  const outer = { filter: hooks.filter, conflict: hooks.conflict };
  hooks.filter = (/** @type {string} */ table) => (filter(table) ? 1 : 0);
  hooks.conflict = (/** @type {number} */ kind) => {
    const answer = onConflict(kind);
    return Number.isInteger(answer) ? answer : NO_ANSWER;
  };
  const status = native.applyChanges(handle, changeset);
  Object.assign(hooks, outer);
  connection.check(status === codes.SQLITE_ABORT ? constants.SQLITE_OK : status);
  return status === constants.SQLITE_OK;
}

/**
 * @param {Opened} source
 * @param {string | Uint8Array} location
 * @param {Record<string, any>} options
 * @returns {Promise<number>} How many pages there were.
 */
async function copy(source, location, options) {
  const { rate = DEFAULT_BACKUP_RATE, source: from = 'main', target: to = 'main' } = options;
  const target = new Connection(null, location, false);
  let backup;
  try {
    const started = (backup = native.startBackup(target.handle, to, source.use(), from));
    if (started === undefined) throw target.lastError(codes.SQLITE_ERROR);
    for (;;) {
      const [status, totalPages, remainingPages] =
        await new Promise((resolve) => native.stepBackup(started, rate, resolve));
      if (status === codes.SQLITE_DONE) return totalPages;
      const canGoOn = [constants.SQLITE_OK, codes.SQLITE_BUSY, codes.SQLITE_LOCKED];
      if (!canGoOn.includes(status)) throw sqliteError(status);
      if (remainingPages > 0) options.progress?.call(undefined, { totalPages, remainingPages });
      source.use();
    }
  } finally {
    if (backup !== undefined) native.finishBackup(backup);
    target.close();
  }
}

/**
 * @param {Opened} source
 * @param {unknown} path
 * @param {unknown} given
 */
function startBackup(source, path, given) {
  const location = toLocation(path);
  const options = readOptions(
    given, { rate: 'an integer', source: 'a string', target: 'a string', progress: 'a function' });
  if (options.rate <= 0) throw pastRange('The "options.rate" argument must be a positive integer.');
  return copy(source, location, options);
}

module.exports = { Session, applyChangeset, startBackup };
