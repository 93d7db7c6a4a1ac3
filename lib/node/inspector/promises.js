'use strict';

module.exports = require('../../tools/inspector/promises.js');
