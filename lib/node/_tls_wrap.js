'use strict';

const { Server, TLSSocket, connect, createServer } = require('../protocols/tls/index.js');

const message = 'The _tls_wrap module is deprecated. Use `node:tls` instead.';
process.emitWarning(message, 'DeprecationWarning', 'DEP0192');

module.exports = { Server, TLSSocket, connect, createServer };
