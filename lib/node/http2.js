'use strict';

const { unavailable } = require('../base/unavailable.js');

// Servers and clients that speak both versions read these as they load, by RFC 9113's names.
const HEADERS = [
  ':status', ':method', ':authority', ':scheme', ':path', ':protocol', 'accept', 'accept-encoding',
  'authorization', 'connection', 'content-encoding', 'content-length', 'content-type', 'cookie',
  'date', 'host', 'keep-alive', 'location', 'set-cookie', 'te', 'transfer-encoding', 'upgrade',
  'user-agent',
];
const METHODS = ['CONNECT', 'DELETE', 'GET', 'HEAD', 'OPTIONS', 'PATCH', 'POST', 'PUT', 'TRACE'];
const ERRORS_BY_CODE = [
  'NO_ERROR', 'PROTOCOL_ERROR', 'INTERNAL_ERROR', 'FLOW_CONTROL_ERROR', 'SETTINGS_TIMEOUT',
  'STREAM_CLOSED', 'FRAME_SIZE_ERROR', 'REFUSED_STREAM', 'CANCEL', 'COMPRESSION_ERROR',
  'CONNECT_ERROR', 'ENHANCE_YOUR_CALM', 'INADEQUATE_SECURITY', 'HTTP_1_1_REQUIRED',
];

module.exports = {
  ...unavailable('http2', [
    'connect', 'createServer', 'createSecureServer', 'performServerHandshake', 'getDefaultSettings',
    'getPackedSettings', 'getUnpackedSettings', 'Http2ServerRequest', 'Http2ServerResponse',
  ]),
  sensitiveHeaders: Symbol('sensitiveHeaders'),
  constants: Object.fromEntries([
    ...HEADERS.map((name) => {
      return [`HTTP2_HEADER_${name.replace(':', '').replaceAll('-', '_').toUpperCase()}`, name];
    }),
    ...METHODS.map((name) => [`HTTP2_METHOD_${name}`, name]),
    ...ERRORS_BY_CODE.map((name, code) => [`NGHTTP2_${name}`, code]),
  ]),
};
