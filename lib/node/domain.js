'use strict';

module.exports = require('../loader/process/domain.js');
