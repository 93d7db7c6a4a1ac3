'use strict';

module.exports = require('../core/buffer/index.js');
