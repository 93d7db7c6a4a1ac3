'use strict';

module.exports = require('../io/net/index.js');
