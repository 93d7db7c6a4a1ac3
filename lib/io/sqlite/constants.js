'use strict';

/**
 * @param {number} first
 * @param {string} names
 * @returns {[string, number][]}
 */
const counting = (first, names) =>
  names.split(/\s+/).map((name, index) => [`SQLITE_${name}`, first + index]);

/** The public ones. SQLite never changes their values. */
const constants = Object.freeze(Object.fromEntries([
  ...counting(0, 'CHANGESET_OMIT CHANGESET_REPLACE CHANGESET_ABORT'),
  ...counting(1, `CHANGESET_DATA CHANGESET_NOTFOUND CHANGESET_CONFLICT CHANGESET_CONSTRAINT
    CHANGESET_FOREIGN_KEY`),
  ...counting(0, 'OK DENY IGNORE'),
  ...counting(0, `COPY CREATE_INDEX CREATE_TABLE CREATE_TEMP_INDEX CREATE_TEMP_TABLE
    CREATE_TEMP_TRIGGER CREATE_TEMP_VIEW CREATE_TRIGGER CREATE_VIEW DELETE DROP_INDEX DROP_TABLE
    DROP_TEMP_INDEX DROP_TEMP_TABLE DROP_TEMP_TRIGGER DROP_TEMP_VIEW DROP_TRIGGER DROP_VIEW INSERT
    PRAGMA READ SELECT TRANSACTION UPDATE ATTACH DETACH ALTER_TABLE REINDEX ANALYZE CREATE_VTABLE
    DROP_VTABLE FUNCTION SAVEPOINT RECURSIVE`),
]));

/** Those that only the binding is told, or tells. */
const codes = Object.fromEntries(binding('sqlite').constants());

module.exports = { codes, constants };
