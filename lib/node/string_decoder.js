'use strict';

module.exports = require('../core/text/string-decoder.js');
