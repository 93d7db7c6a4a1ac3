'use strict';

module.exports = require('../core/url/querystring.js');
