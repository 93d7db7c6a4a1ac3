'use strict';

module.exports = require('../io/console/index.js');
