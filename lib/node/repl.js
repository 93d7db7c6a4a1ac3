'use strict';

module.exports = require('../tools/repl/index.js');
