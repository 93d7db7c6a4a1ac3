'use strict';

module.exports = require('../core/async/index.js');
