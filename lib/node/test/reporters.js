'use strict';

module.exports = require('../../tools/test/reporters/index.js');
