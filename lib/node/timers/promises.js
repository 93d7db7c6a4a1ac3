'use strict';

module.exports = require('../../core/timers/promises.js');
