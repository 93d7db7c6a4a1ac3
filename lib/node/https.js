'use strict';

module.exports = require('../protocols/http/https.js');
