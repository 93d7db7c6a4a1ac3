'use strict';

// An old name for part of node:http, which packages still load.

const {
  STATUS_CODES, Server, ServerResponse, _connectionListener,
} = require('../protocols/http/index.js');
const { kWatch } = require('../protocols/http/server.js');

module.exports = {
  STATUS_CODES, Server, ServerResponse, _connectionListener, kConnectionsCheckingInterval: kWatch,
};
