'use strict';

module.exports = require('../core/events/index.js');
