'use strict';

module.exports = require('../tools/inspector/index.js');
