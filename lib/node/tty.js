'use strict';

module.exports = require('../io/tty/index.js');
