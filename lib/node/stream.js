'use strict';

module.exports = require('../core/stream/index.js');
