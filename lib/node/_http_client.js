'use strict';

// An old name for part of node:http, which packages still load.

const { ClientRequest } = require('../protocols/http/index.js');

module.exports = { ClientRequest };
