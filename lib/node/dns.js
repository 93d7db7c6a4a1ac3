'use strict';

module.exports = require('../io/dns/index.js');
