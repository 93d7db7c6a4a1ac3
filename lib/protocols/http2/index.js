'use strict';

const { defineLazyExports } = require('../../base/lazy.js');
const { constants } = require('./constants.js');
const { sensitiveHeaders } = require('./headers.js');

// Many packages import this module only for its constants.
const http2 = { constants, sensitiveHeaders };
defineLazyExports(http2, [
  [() => require('./client.js'), ['connect']],
  [() => require('./server.js'), ['createServer', 'createSecureServer', 'performServerHandshake']],
  [
    () => require('./settings.js'),
    ['getDefaultSettings', 'getPackedSettings', 'getUnpackedSettings'],
  ],
  [() => require('./request.js'), ['Http2ServerRequest']],
  [() => require('./response.js'), ['Http2ServerResponse']],
]);

module.exports = http2;
