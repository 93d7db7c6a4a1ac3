'use strict';

const { option } = require('../../base/options.js');

const TLS_CIPHERS = `TLS_AES_256_GCM_SHA384 TLS_CHACHA20_POLY1305_SHA256 TLS_AES_128_GCM_SHA256
  ECDHE-RSA-AES128-GCM-SHA256 ECDHE-ECDSA-AES128-GCM-SHA256 ECDHE-RSA-AES256-GCM-SHA384
  ECDHE-ECDSA-AES256-GCM-SHA384 DHE-RSA-AES128-GCM-SHA256 ECDHE-RSA-AES128-SHA256
  DHE-RSA-AES128-SHA256 ECDHE-RSA-AES256-SHA384 DHE-RSA-AES256-SHA384 ECDHE-RSA-AES256-SHA256
  DHE-RSA-AES256-SHA256 HIGH !aNULL !eNULL !EXPORT !DES !RC4 !MD5 !PSK !SRP !CAMELLIA`
  .replace(/\s+/g, ':');

/** @type {Record<string, any>} */
module.exports = {
  __proto__: null,
  ...Object.fromEntries(binding('crypto').constants()),
  defaultCoreCipherList: TLS_CIPHERS,
  defaultCipherList: option('--tls-cipher-list') ?? TLS_CIPHERS,
};
