'use strict';

module.exports = require('../../base/path/win32.js');
