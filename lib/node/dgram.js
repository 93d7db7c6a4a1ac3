'use strict';

const { unavailable } = require('../internal/unavailable.js');

module.exports = unavailable('dgram', ['createSocket', 'Socket']);
