'use strict';

module.exports = require('../../tools/readline/promises.js');
