'use strict';

module.exports = require('../loader/modules/cjs.js').Module;
