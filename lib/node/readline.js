'use strict';

module.exports = require('../tools/readline/index.js');
