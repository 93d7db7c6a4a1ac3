'use strict';

// The settings of a context or server that gives none. Programs change them on node:tls.

const { option } = require('../../base/options.js');
const constants = require('../../io/crypto/constants.js');

const lowest = ['1.0', '1.1', '1.2', '1.3'].find((version) => option(`--tls-min-v${version}`));
const highest = ['1.3', '1.2'].find((version) => option(`--tls-max-v${version}`));

const defaults = {
  CLIENT_RENEG_LIMIT: 3,
  CLIENT_RENEG_WINDOW: 600,
  /** @type {string} */
  DEFAULT_CIPHERS: constants.defaultCipherList,
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: `TLSv${lowest ?? '1.2'}`.replace('.0', ''),
  DEFAULT_MAX_VERSION: `TLSv${highest ?? '1.3'}`,
};

module.exports = { defaults };
