'use strict';

// What a context may negotiate: versions, ciphers, groups and signatures.

const { codedError, invalidArgValue } = require('../../base/errors.js');
const { validateArray, validateInteger } = require('../../base/validate.js');
const { bytesOption, textOption } = require('./bytes.js');
const { defaults } = require('./defaults.js');
const { checked, insist, takeError } = require('./errors.js');

const native = binding('tlsContext');

const VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const [SMALLEST_DH_BITS, SOUND_DH_BITS] = [1024, 2048];

/** @param {string} method Such as 'TLSv1_2_method'. */
function versionsOfMethod(method) {
  const [, name] = /^(TLS|SSLv23|TLSv1(?:_[12])?)_(?:client_|server_)?method$/.exec(method) ?? [];
  if (name === 'TLS') return [VERSIONS[0], 'TLSv1.3'];
  if (name === 'SSLv23') return [defaults.DEFAULT_MIN_VERSION, 'TLSv1.2'];
  if (name) return [name.replace('_', '.'), name.replace('_', '.')];
  const [, retired] = /^(SSLv[23])_(?:client_|server_)?method$/.exec(method) ?? [];
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_METHOD',
    retired ? `${retired} methods disabled` : `Unknown method: ${method}`);
}

/** @param {TlsOptions} options */
function versionRange({ secureProtocol, minVersion, maxVersion }) {
  const limit = minVersion ?? maxVersion;
  if (secureProtocol && limit) {
    const message =
      `TLS protocol version "${limit}" conflicts with secureProtocol "${secureProtocol}"`;
    throw codedError(TypeError, 'ERR_TLS_PROTOCOL_VERSION_CONFLICT', message);
  }
  const range = secureProtocol
    ? versionsOfMethod(secureProtocol)
    : [minVersion ?? defaults.DEFAULT_MIN_VERSION, maxVersion ?? defaults.DEFAULT_MAX_VERSION];
  const wrong = range.findIndex((version) => !VERSIONS.includes(version));
  if (wrong < 0) return range;
  const bound = wrong === 0 ? 'minimum' : 'maximum';
  const message = `${JSON.stringify(range[wrong])} is not a valid ${bound} TLS protocol version`;
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_VERSION', message);
}

/**
 * TLS 1.3 has a list of its own. A list that names none of its suites leaves them all.
 * @param {NativeTlsContext} context
 * @param {TlsOptions} options
 */
function limitVersionsAndCiphers(context, options) {
  const [lowest, highest] = versionRange(options);
  const text = textOption(options.ciphers, 'ciphers') || defaults.DEFAULT_CIPHERS;
  const names = text.split(':').filter(Boolean);
  if (names.length === 0) throw invalidArgValue('options.ciphers', text);
  const suites = names.filter((name) => /^!?TLS_/.test(name));
  const older = names.filter((name) => !suites.includes(name));
  const settings = {
    MinProtocol: older.length === 0 && highest === 'TLSv1.3' ? highest : lowest,
    MaxProtocol: highest,
    CipherString: older.join(':'),
    Ciphersuites: suites.join(':'),
  };
  for (const [name, value] of Object.entries(settings)) {
    if (value) checked(native.configure(context, name, value));
  }
  // OpenSSL calls an empty list a mistake, but takes it.
  if (older.length === 0 && !native.configure(context, 'CipherString', '')) takeError();
}

/**
 * @param {NativeTlsContext} context
 * @param {unknown} dhparam
 */
function useDiffieHellman(context, dhparam) {
  const pem = dhparam === 'auto' ? undefined : bytesOption(dhparam, 'dhparam');
  const bits = pem ? native.diffieHellmanBits(pem) : SOUND_DH_BITS;
  if (bits === undefined) {
    process.emitWarning('Ignoring a `dhparam` that holds no PEM: give its text, not a path');
    return;
  }
  if (bits < SMALLEST_DH_BITS) {
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE',
      `DH parameter is less than ${SMALLEST_DH_BITS} bits`);
  }
  insist(native.useDiffieHellman(context, pem), 'Error setting temp DH parameter');
  if (bits < SOUND_DH_BITS) {
    process.emitWarning(`DH parameter is less than ${SOUND_DH_BITS} bits`, 'SecurityWarning');
  }
}

/** The OpenSSL that gyre links was built without any. @returns {string[]} */
const getCertificateCompressionAlgorithms = () => [];

/** @param {any} algorithms */
function refuseCompression(algorithms) {
  validateArray(algorithms, 'options.certificateCompression');
  for (const [index, name] of algorithms.entries()) {
    if (['zlib', 'brotli', 'zstd'].includes(name)) continue;
    throw invalidArgValue(`options.certificateCompression[${index}]`, name,
      "must be 'zlib', 'brotli', or 'zstd'");
  }
  if (algorithms.length === 0) return;
  throw codedError(Error, 'ERR_CRYPTO_UNSUPPORTED_OPERATION',
    'Certificate compression is not supported by this OpenSSL build');
}

/**
 * @param {NativeTlsContext} context
 * @param {TlsOptions} options
 */
function applyPolicy(context, options) {
  const { certificateCompression, dhparam, honorCipherOrder, secureOptions } = options;
  if (secureOptions) {
    validateInteger(secureOptions, 'secureOptions');
    native.addOptions(context, secureOptions);
  }
  if (honorCipherOrder) checked(native.configure(context, 'Options', 'ServerPreference'));
  limitVersionsAndCiphers(context, options);
  const groups = textOption(options.ecdhCurve, 'ecdhCurve') ?? defaults.DEFAULT_ECDH_CURVE;
  if (groups && groups !== 'auto') {
    insist(native.configure(context, 'Groups', groups), 'Failed to set ECDH curve');
  }
  const signatures = textOption(options.sigalgs, 'sigalgs');
  if (signatures === '') throw invalidArgValue('options.sigalgs', signatures);
  if (signatures) checked(native.configure(context, 'SignatureAlgorithms', signatures));
  if (dhparam) useDiffieHellman(context, dhparam);
  if (certificateCompression !== undefined) refuseCompression(certificateCompression);
}

module.exports = { applyPolicy, getCertificateCompressionAlgorithms };
