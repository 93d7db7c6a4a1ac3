'use strict';

// An old name for part of node:http, which packages still load.

const { Agent, globalAgent } = require('../protocols/http/index.js');

module.exports = { Agent, globalAgent };
