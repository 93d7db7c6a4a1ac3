'use strict';

module.exports = require('../io/os/index.js');
