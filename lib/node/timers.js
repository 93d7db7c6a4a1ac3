'use strict';

module.exports = require('../core/timers/index.js');
