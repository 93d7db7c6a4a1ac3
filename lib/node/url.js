'use strict';

module.exports = require('../core/url/index.js');
