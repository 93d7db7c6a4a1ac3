'use strict';

module.exports = require('../protocols/tls/index.js');
