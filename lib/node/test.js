'use strict';

module.exports = require('../tools/test/index.js');
