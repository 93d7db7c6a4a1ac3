'use strict';

module.exports = require('../../io/fs/promises.js');
