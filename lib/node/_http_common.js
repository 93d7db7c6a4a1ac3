'use strict';

// An old name for part of node:http, which packages still load.

const { HTTPParser } = require('../protocols/accommodations/http-parser.js');
const { METHODS } = require('../protocols/http/constants.js');
const { hasForbiddenChar, isToken } = require('../protocols/http/fields.js');

module.exports = {
  _checkInvalidHeaderChar: hasForbiddenChar,
  _checkIsHttpToken: isToken,
  CRLF: '\r\n',
  HTTPParser,
  methods: [...METHODS],
};
