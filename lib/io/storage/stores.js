'use strict';

// Where a Storage keeps its items. Both have the methods of a Map that it needs, and `used`: the
// UTF-16 units of all keys and values.

const { Buffer } = require('../../core/buffer/index.js');

class MemoryStore {
  /** @type {Map<string, string>} */
  #items = new Map();
  used = 0;

  get size() {
    return this.#items.size;
  }

  keys() {
    return [...this.#items.keys()];
  }

  /** @param {string} key */
  get(key) {
    return this.#items.get(key);
  }

  /** @type {(key: string, value: string) => void} */
  set(key, value) {
    this.used += value.length - (this.#items.get(key)?.length ?? -key.length);
    this.#items.set(key, value);
  }

  /** @param {string} key */
  delete(key) {
    const value = this.#items.get(key);
    if (value !== undefined) this.used -= key.length + value.length;
    this.#items.delete(key);
  }

  clear() {
    this.#items.clear();
    this.used = 0;
  }
}

/** @param {string} text */
const toBlob = (text) => Buffer.from(text, 'utf16le');
/** @param {Uint8Array} blob */
const toText = (blob) => Buffer.from(blob).toString('utf16le');

/** An SQLite file, which Node and other processes may be using too. */
class FileStore {
  #database;
  /** @type {Map<string, any>} */
  #statements = new Map();
  #used = 0;
  /** What SQLite said when `#used` was counted. It changes when another process writes. */
  #version = NaN;

  /** @param {string} path */
  constructor(path) {
    const { DatabaseSync } = /** @type {any} */ (require('../sqlite/database.js'));
    this.#database = new DatabaseSync(path, { timeout: 3000 });
    this.#database.exec(`PRAGMA encoding = 'UTF-16le'; PRAGMA journal_mode = WAL;
      PRAGMA synchronous = NORMAL;
      CREATE TABLE IF NOT EXISTS nodejs_webstorage
        (key BLOB NOT NULL PRIMARY KEY, value BLOB NOT NULL) STRICT`);
  }

  /** @param {string} sql With `items` for the table. */
  #query(sql) {
    if (!this.#statements.has(sql)) {
      this.#statements.set(sql, this.#database.prepare(sql.replace('items', 'nodejs_webstorage')));
    }
    return this.#statements.get(sql);
  }

  get size() {
    return this.#query('SELECT count(*) AS count FROM items').get().count;
  }

  get used() {
    const version = this.#query('PRAGMA data_version').get().data_version;
    if (version !== this.#version) {
      this.#version = version;
      this.#used =
        this.#query('SELECT total(length(key) + length(value)) AS sum FROM items').get().sum / 2;
    }
    return this.#used;
  }

  /** @returns {string[]} */
  keys() {
    return this.#query('SELECT key FROM items')
      .all()
      .map((/** @type {any} */ row) => toText(row.key));
  }

  /** @param {string} key */
  get(key) {
    const row = this.#query('SELECT value FROM items WHERE key = ?').get(toBlob(key));
    return row && toText(row.value);
  }

  /** @type {(key: string, value: string) => void} */
  set(key, value) {
    const growth = value.length - (this.get(key)?.length ?? -key.length);
    this.#query('INSERT INTO items VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value')
      .run(toBlob(key), toBlob(value));
    this.#used += growth;
  }

  /** @param {string} key */
  delete(key) {
    const row = this.#query('DELETE FROM items WHERE key = ? RETURNING value').all(toBlob(key))[0];
    if (row) this.#used -= key.length + row.value.length / 2;
  }

  clear() {
    this.#query('DELETE FROM items').run();
    this.#used = 0;
  }
}

module.exports = { FileStore, MemoryStore };
