'use strict';

module.exports = require('../base/path/posix.js');
