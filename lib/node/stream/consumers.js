'use strict';

module.exports = require('../../core/stream/consumers.js');
