'use strict';

const { createSocket, Socket } = require('../io/dgram/socket.js');

module.exports = { createSocket, Socket };
