'use strict';

// An old name for part of node:http, which packages still load.

const {
  OutgoingMessage, validateHeaderName, validateHeaderValue,
} = require('../protocols/http/index.js');

module.exports = { OutgoingMessage, validateHeaderName, validateHeaderValue };
