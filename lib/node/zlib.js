'use strict';

module.exports = require('../io/zlib/index.js');
