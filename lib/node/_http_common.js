'use strict';

// An old name for part of node:http, which packages still load.

const { METHODS } = require('../internal/http/constants.js');
const { hasForbiddenChar, isToken } = require('../internal/http/fields.js');
const { HTTPParser } = require('../internal/http/legacy-parser.js');

module.exports = {
  _checkInvalidHeaderChar: hasForbiddenChar,
  _checkIsHttpToken: isToken,
  CRLF: '\r\n',
  HTTPParser,
  methods: [...METHODS],
};
