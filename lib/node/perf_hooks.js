'use strict';

const { Performance, performance } = require('../internal/perf/performance.js');

module.exports = { Performance, performance };
