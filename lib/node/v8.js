'use strict';

module.exports = require('../io/v8/index.js');
