'use strict';

module.exports = require('../io/crypto/index.js');
