'use strict';

const { SecureContext, createSecureContext } = require('../protocols/tls/index.js');

const message = 'The _tls_common module is deprecated. Use `node:tls` instead.';
process.emitWarning(message, 'DeprecationWarning', 'DEP0192');

module.exports = { SecureContext, createSecureContext };
