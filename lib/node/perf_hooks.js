'use strict';

module.exports = require('../core/perf/index.js');
