'use strict';

module.exports = require('../io/cluster/index.js');
