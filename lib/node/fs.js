'use strict';

module.exports = require('../io/fs/index.js');
