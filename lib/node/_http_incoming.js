'use strict';

// An old name for part of node:http, which packages still load.

const { IncomingMessage } = require('../protocols/http/index.js');

module.exports = { IncomingMessage };
