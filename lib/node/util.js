'use strict';

module.exports = require('../core/util/index.js');
