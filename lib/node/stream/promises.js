'use strict';

module.exports = require('../../core/stream/promises.js');
