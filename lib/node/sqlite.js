'use strict';

const { unavailable } = require('../base/unavailable.js');

module.exports = {
  ...unavailable('sqlite', ['DatabaseSync', 'StatementSync', 'Session', 'backup']),
  constants: { SQLITE_CHANGESET_OMIT: 0, SQLITE_CHANGESET_REPLACE: 1, SQLITE_CHANGESET_ABORT: 2 },
};
