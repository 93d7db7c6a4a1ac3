'use strict';

module.exports = require('../loader/worker/index.js');
