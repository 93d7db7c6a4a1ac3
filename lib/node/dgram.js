'use strict';

const { unavailable } = require('../base/unavailable.js');

module.exports = unavailable('dgram', ['createSocket', 'Socket']);
