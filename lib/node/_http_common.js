'use strict';

// An old name for part of node:http, which packages still load.

const { METHODS } = require('../protocols/http/constants.js');
const { hasForbiddenChar, isToken } = require('../protocols/http/fields.js');
const { HTTPParser } = require('../protocols/http/legacy-parser.js');

module.exports = {
  _checkInvalidHeaderChar: hasForbiddenChar,
  _checkIsHttpToken: isToken,
  CRLF: '\r\n',
  HTTPParser,
  methods: [...METHODS],
};
