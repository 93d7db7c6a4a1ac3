'use strict';

// The settings of a context or server that gives none. Programs change them on node:tls.

const { option } = require('../../base/options.js');

const CIPHERS = `TLS_AES_256_GCM_SHA384 TLS_CHACHA20_POLY1305_SHA256 TLS_AES_128_GCM_SHA256
  ECDHE-RSA-AES128-GCM-SHA256 ECDHE-ECDSA-AES128-GCM-SHA256 ECDHE-RSA-AES256-GCM-SHA384
  ECDHE-ECDSA-AES256-GCM-SHA384 DHE-RSA-AES128-GCM-SHA256 ECDHE-RSA-AES128-SHA256
  DHE-RSA-AES128-SHA256 ECDHE-RSA-AES256-SHA384 DHE-RSA-AES256-SHA384 ECDHE-RSA-AES256-SHA256
  DHE-RSA-AES256-SHA256 HIGH !aNULL !eNULL !EXPORT !DES !RC4 !MD5 !PSK !SRP !CAMELLIA`;

const lowest = ['1.0', '1.1', '1.2', '1.3'].find((version) => option(`--tls-min-v${version}`));
const highest = ['1.3', '1.2'].find((version) => option(`--tls-max-v${version}`));

const defaults = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  /** @type {string} */
  DEFAULT_CIPHERS: option('--tls-cipher-list') ?? CIPHERS.replace(/\s+/g, ':'),
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: `TLSv${lowest ?? '1.2'}`.replace('.0', ''),
  DEFAULT_MAX_VERSION: `TLSv${highest ?? '1.3'}`,
};

module.exports = { defaults };
