'use strict';

module.exports = require('../protocols/http2/index.js');
