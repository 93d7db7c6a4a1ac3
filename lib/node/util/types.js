'use strict';

module.exports = require('../../base/types.js');
