'use strict';

module.exports = require('../io/child/index.js');
