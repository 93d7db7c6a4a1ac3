'use strict';

module.exports = require('../protocols/http/index.js');
