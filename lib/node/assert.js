'use strict';

module.exports = require('../tools/assert/index.js');
