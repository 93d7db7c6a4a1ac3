'use strict';

// http2.constants: names from RFC 9113 and the registries of HTTP, with nghttp2's numbers.

/** @param {string} text */
const words = (text) => text.trim().split(/\s+/);

/** By code. */
const ERROR_NAMES = words(`NO_ERROR PROTOCOL_ERROR INTERNAL_ERROR FLOW_CONTROL_ERROR
  SETTINGS_TIMEOUT STREAM_CLOSED FRAME_SIZE_ERROR REFUSED_STREAM CANCEL COMPRESSION_ERROR
  CONNECT_ERROR ENHANCE_YOUR_CALM INADEQUATE_SECURITY HTTP_1_1_REQUIRED`)
  .map((name) => `NGHTTP2_${name}`);

const STREAM_STATES =
  words('IDLE OPEN RESERVED_LOCAL RESERVED_REMOTE HALF_CLOSED_LOCAL HALF_CLOSED_REMOTE CLOSED');

const HEADERS = words(`:status :method :authority :scheme :path :protocol accept accept-charset
  accept-encoding accept-language accept-ranges access-control-allow-credentials
  access-control-allow-headers access-control-allow-methods access-control-allow-origin
  access-control-expose-headers access-control-max-age access-control-request-headers
  access-control-request-method age allow alt-svc authorization cache-control connection
  content-disposition content-encoding content-language content-length content-location content-md5
  content-range content-security-policy content-type cookie date dnt early-data etag expect
  expect-ct expires forwarded from host http2-settings if-match if-modified-since if-none-match
  if-range if-unmodified-since keep-alive last-modified link location max-forwards origin prefer
  priority proxy-authenticate proxy-authorization proxy-connection purpose range referer refresh
  retry-after server set-cookie strict-transport-security te timing-allow-origin tk trailer
  transfer-encoding upgrade upgrade-insecure-requests user-agent vary via warning www-authenticate
  x-content-type-options x-forwarded-for x-frame-options x-xss-protection`);

const METHODS = words(`ACL BASELINE-CONTROL BIND CHECKIN CHECKOUT CONNECT COPY DELETE GET HEAD LABEL
  LINK LOCK MERGE MKACTIVITY MKCALENDAR MKCOL MKREDIRECTREF MKWORKSPACE MOVE OPTIONS ORDERPATCH
  PATCH POST PRI PROPFIND PROPPATCH PUT REBIND REPORT SEARCH TRACE UNBIND UNCHECKOUT UNLINK UNLOCK
  UPDATE UPDATEREDIRECTREF VERSION-CONTROL`);

/** @param {string} text */
const toName = (text) => text.replace(':', '').replace(/[ -]/g, '_').toUpperCase();

const STATUS_NAMES = Object.entries({
  ...require('../http/constants.js').STATUS_CODES,
  413: 'Payload Too Large',
  418: 'Teapot',
  422: 'Unprocessable Entity',
});

/** @type {Record<string, any>} */
const constants = {
  NGHTTP2_ERR_FRAME_SIZE_ERROR: -522,
  NGHTTP2_SESSION_SERVER: 0,
  NGHTTP2_SESSION_CLIENT: 1,
  NGHTTP2_FLAG_NONE: 0,
  NGHTTP2_FLAG_END_STREAM: 1,
  NGHTTP2_FLAG_END_HEADERS: 4,
  NGHTTP2_FLAG_ACK: 1,
  NGHTTP2_FLAG_PADDED: 8,
  NGHTTP2_FLAG_PRIORITY: 32,
  NGHTTP2_DEFAULT_WEIGHT: 16,
  DEFAULT_SETTINGS_HEADER_TABLE_SIZE: 4096,
  DEFAULT_SETTINGS_ENABLE_PUSH: 1,
  DEFAULT_SETTINGS_MAX_CONCURRENT_STREAMS: 2 ** 32 - 1,
  DEFAULT_SETTINGS_INITIAL_WINDOW_SIZE: 65535,
  DEFAULT_SETTINGS_MAX_FRAME_SIZE: 16384,
  DEFAULT_SETTINGS_MAX_HEADER_LIST_SIZE: 65535,
  DEFAULT_SETTINGS_ENABLE_CONNECT_PROTOCOL: 0,
  MAX_MAX_FRAME_SIZE: 2 ** 24 - 1,
  MIN_MAX_FRAME_SIZE: 16384,
  MAX_INITIAL_WINDOW_SIZE: 2 ** 31 - 1,
  NGHTTP2_SETTINGS_HEADER_TABLE_SIZE: 1,
  NGHTTP2_SETTINGS_ENABLE_PUSH: 2,
  NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS: 3,
  NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE: 4,
  NGHTTP2_SETTINGS_MAX_FRAME_SIZE: 5,
  NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE: 6,
  NGHTTP2_SETTINGS_ENABLE_CONNECT_PROTOCOL: 8,
  PADDING_STRATEGY_NONE: 0,
  PADDING_STRATEGY_ALIGNED: 1,
  PADDING_STRATEGY_MAX: 2,
  PADDING_STRATEGY_CALLBACK: 1,
  ...Object.fromEntries([
    ...STREAM_STATES.map((name, index) => [`NGHTTP2_STREAM_STATE_${name}`, index + 1]),
    ...ERROR_NAMES.map((name, code) => [name, code]),
    ...HEADERS.map((name) => [`HTTP2_HEADER_${toName(name)}`, name]),
    ...METHODS.map((name) => [`HTTP2_METHOD_${toName(name)}`, name]),
    ...STATUS_NAMES.map(([code, name]) => [`HTTP_STATUS_${toName(`${name}`)}`, Number(code)]),
  ]),
};

module.exports = {
  CANCEL: constants.NGHTTP2_CANCEL,
  END_STREAM: constants.NGHTTP2_FLAG_END_STREAM,
  ERROR_NAMES,
  INTERNAL_ERROR: constants.NGHTTP2_INTERNAL_ERROR,
  NO_ERROR: constants.NGHTTP2_NO_ERROR,
  constants,
  words,
};
