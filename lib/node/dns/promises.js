'use strict';

module.exports = require('../../io/dns/promises.js');
