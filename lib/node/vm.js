'use strict';

module.exports = require('../loader/vm/index.js');
