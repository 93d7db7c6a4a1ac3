'use strict';

module.exports = require('../internal/modules/cjs.js').Module;
