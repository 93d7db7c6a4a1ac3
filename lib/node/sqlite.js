'use strict';

const { Session } = require('../io/sqlite/changes.js');
const { constants } = require('../io/sqlite/constants.js');
const { DatabaseSync, backup } = require('../io/sqlite/database.js');
const { StatementSync } = require('../io/sqlite/statement.js');

module.exports = { DatabaseSync, StatementSync, Session, constants, backup };
