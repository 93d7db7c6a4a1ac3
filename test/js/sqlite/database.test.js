'use strict';

const assert = require('node:assert/strict');
const { DatabaseSync, backup, constants } = require('node:sqlite');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { folder } = require('../folder.js');
const { runAlone } = require('../run.js');

function open(t, path = ':memory:') {
  const db = new DatabaseSync(path, { returnArrays: true });
  t.after(() => db[Symbol.dispose]());
  db.exec('CREATE TABLE IF NOT EXISTS t (id INTEGER PRIMARY KEY, value)');
  return db;
}

const rowsOf = (db) => db.prepare('SELECT * FROM t').all();

test('each kind of value comes back as it went in', (t) => {
  const echo = open(t).prepare('SELECT ?');
  for (const value of [null, 1.5, '', 'a\0\u{1f600}', new Uint8Array(0), new Uint8Array([0, 1])]) {
    assert.deepEqual(echo.get(value), [value]);
  }
  assert.throws(() => echo.get(2n ** 53n), { code: 'ERR_OUT_OF_RANGE' });
  echo.setReadBigInts(true);
  assert.deepEqual(echo.get(-(2n ** 63n)), [-(2n ** 63n)]);
  assert.throws(() => echo.get(2n ** 63n), { code: 'ERR_INVALID_ARG_VALUE' });
});

test('parameters are bound by name and by place, and rows can be objects', (t) => {
  const statement = open(t).prepare('SELECT :a AS a, ? AS __proto__', { returnArrays: false });
  assert.deepEqual(Object.entries(statement.get({ a: 1 }, 2)), [['a', 1], ['__proto__', 2]]);
  assert.throws(() => statement.get({ b: 1 }), /Unknown named parameter 'b'/);
});

test('a failure has the message and codes of SQLite, also when it comes at the commit', (t) => {
  const db = open(t);
  db.exec('CREATE TABLE child (parent REFERENCES t DEFERRABLE INITIALLY DEFERRED)');
  const insert = db.prepare('INSERT INTO child VALUES (7) RETURNING parent');
  const error = { code: 'ERR_SQLITE_ERROR', errcode: 787, message: /FOREIGN KEY/ };
  for (const method of ['run', 'get', 'all']) assert.throws(() => insert[method](), error);
});

test('a new use of a statement ends its iterator, and so does a failure', (t) => {
  const db = open(t);
  const statement = db.prepare("SELECT abs(value) FROM json_each('[1, -9223372036854775808]')");
  const stale = statement.iterate();
  const rows = statement.iterate();
  assert.throws(() => stale.next(), /iterator was invalidated/);
  assert.deepEqual(rows.next().value, [1]);
  assert.throws(() => rows.next(), /integer overflow/);
  assert.equal(rows.next().done, true);
});

test('functions, aggregates and windows run in JavaScript', (t) => {
  const db = open(t);
  db.function('twice', (n) => n * 2);
  db.aggregate('total2', { start: 0, step: (sum, n) => sum + n, inverse: (sum, n) => sum - n });
  const from = "FROM json_each('[1, 2, 3]')";
  assert.deepEqual(db.prepare(`SELECT total2(twice(value)) ${from}`).get(), [12]);
  assert.deepEqual(
    db.prepare(`SELECT total2(value) OVER (ROWS 1 PRECEDING) ${from}`).all(), [[1], [3], [5]]);
});

test('a callback cannot pull the database from under SQLite, and its throw rolls back', (t) => {
  const db = open(t);
  let mischief;
  db.function('act', () => mischief());
  const statement = db.prepare('INSERT INTO t VALUES (1, 1), (2, act())');
  const image = db.serialize();
  const acts = [() => db.close(), () => statement.run(), () => statement.close()];
  for (mischief of [...acts, () => db.deserialize(image)]) {
    assert.throws(() => statement.run(), { code: 'ERR_INVALID_STATE' });
  }
  assert.deepEqual(rowsOf(db), []);
  db.close();
  assert.throws(() => statement.run(), /statement has been finalized/);
});

test('an authorizer can hide a column', (t) => {
  const db = open(t);
  db.exec("INSERT INTO t VALUES (1, 'secret')");
  db.setAuthorizer((_action, _table, column) =>
    (column === 'value' ? constants.SQLITE_IGNORE : constants.SQLITE_OK));
  assert.deepEqual(rowsOf(db), [[1, null]]);
});

test('a tag store binds its values, and keeps its latest statements', (t) => {
  const sql = open(t).createTagStore(1);
  sql.run`INSERT INTO t VALUES (1, ${"'); DROP TABLE t; --"})`;
  assert.deepEqual(sql.all`SELECT length(value) FROM t`, [[20]]);
  assert.equal(sql.size, 1);
});

test('changes move between databases as changesets, images and backups', async (t) => {
  const [source, replica, clone] = [open(t), open(t), open(t)];
  const session = source.createSession();
  source.exec("INSERT INTO t VALUES (1, 'a')");
  assert.equal(replica.applyChangeset(session.changeset()), true);
  assert.equal(replica.applyChangeset(session.changeset()), false);
  clone.deserialize(source.serialize());
  const file = folder(t)('a b#.db');
  assert.equal(await backup(source, pathToFileURL(file), { rate: 1 }), 2);
  for (const db of [replica, clone, open(t, file)]) assert.deepEqual(rowsOf(db), [[1, 'a']]);
});

test("SQL's clock and random numbers are those of the run", () => {
  const program = () => setTimeout(() => {
    const db = new (require('node:sqlite').DatabaseSync)(':memory:', { returnArrays: true });
    const [seconds, random] = db.prepare('SELECT unixepoch(), hex(randomblob(8))').get();
    console.log(`${Math.abs(seconds - Date.now() / 1000) < 2}\n${random}`);
  }, 1e9);
  const [first, second] = [1, 2].map(() => runAlone(program, ['--seed=1']).lines);
  assert.equal(first[0], 'true');
  assert.deepEqual(first, second);
});
