'use strict';

// tls.createSecureContext: from its options to OpenSSL's context.

const { Buffer } = require('../../core/buffer/index.js');
const {
  codedError, invalidArgType, invalidArgValue, unsupported,
} = require('../../base/errors.js');
const { validateBuffer, validateInt32, validateString } = require('../../base/validate.js');
const { toBytes } = require('./bytes.js');
const { defaults } = require('./defaults.js');
const { checked } = require('./errors.js');
const { addAuthorities, getCACertificates, getDefaultStore } = require('./trust.js');

const native = binding('tlsContext');

const VERSIONS = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const TICKET_KEYS_SIZE = 48;
const UNSUPPORTED_OPTIONS = ['clientCertEngine', 'privateKeyEngine', 'pskCallback'];

/** @param {any} value */
const listOf = (value) => (value ? [value].flat() : []);

/**
 * @param {unknown} value
 * @param {string} name
 */
function bytesOption(value, name) {
  if (typeof value === 'string' || ArrayBuffer.isView(value)) return toBytes(value);
  throw invalidArgType(`options.${name}`, ['string', 'Buffer', 'TypedArray', 'DataView'], value);
}

/**
 * @param {any} value
 * @param {string} name
 * @returns {string | undefined}
 */
function textOption(value, name) {
  if (value !== undefined && value !== null) validateString(value, `options.${name}`);
  return value ?? undefined;
}

/** @param {string} method Such as 'TLSv1_2_method'. */
function versionsOfMethod(method) {
  const [, name] = /^(TLS|SSLv23|TLSv1(?:_[12])?)_(?:client_|server_)?method$/.exec(method) ?? [];
  if (name === 'TLS') return [VERSIONS[0], defaults.DEFAULT_MAX_VERSION];
  if (name === 'SSLv23') return [defaults.DEFAULT_MIN_VERSION, 'TLSv1.2'];
  if (name) return [name.replace('_', '.'), name.replace('_', '.')];
  throw codedError(TypeError, 'ERR_TLS_INVALID_PROTOCOL_METHOD', `Unknown method: ${method}`);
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
 * What may be negotiated, in the words of OpenSSL's configuration files.
 * @param {TlsOptions} options
 */
function negotiable(options) {
  const [lowest, highest] = versionRange(options);
  const ciphers = (textOption(options.ciphers, 'ciphers') || defaults.DEFAULT_CIPHERS).split(':');
  // TLS 1.3 has a list of its own.
  const older = ciphers.filter((name) => !/^!?TLS_/.test(name)).join(':');
  const groups = textOption(options.ecdhCurve, 'ecdhCurve') ?? defaults.DEFAULT_ECDH_CURVE;
  const signatures = textOption(options.sigalgs, 'sigalgs');
  if (signatures === '') throw invalidArgValue('options.sigalgs', signatures);
  return {
    MinProtocol: older ? lowest : 'TLSv1.3',
    MaxProtocol: highest,
    CipherString: older,
    Ciphersuites: ciphers.filter((name) => name.startsWith('TLS_')).join(':'),
    Groups: groups === 'auto' ? '' : groups,
    SignatureAlgorithms: signatures,
    Options: options.honorCipherOrder ? 'ServerPreference' : '',
  };
}

/** What programs see as `secureContext.context`. */
class ContextHandle {
  /** Whether the default authorities are trusted beside `#authorities`. */
  #trustsDefaults;

  /** @type {Buffer[]} */
  #authorities = [];

  /** @type {Buffer[]} */
  #revocations;

  #trustsIntermediates;
  #hasStore = false;
  #hasNames = false;

  /** @type {Buffer | undefined} */
  #ticketKeys;

  /** @param {TlsOptions} options */
  constructor(options) {
    const lacking = UNSUPPORTED_OPTIONS.find((name) => options[name]);
    if (lacking) throw unsupported(`The TLS option ${lacking}`);
    this.native = checked(native.create(options.secureOptions ?? 0));
    for (const [name, value] of Object.entries(negotiable(options))) {
      if (value) checked(native.configure(this.native, name, value));
    }
    this.sessionScope = textOption(options.sessionIdContext, 'sessionIdContext') ?? '';
    this.#trustsDefaults = !options.ca;
    this.#trustsIntermediates = Boolean(options.allowPartialTrustChain);
    this.#revocations = listOf(options.crl).map((pem) => bytesOption(pem, 'crl'));
    for (const pem of listOf(options.ca)) this.addCACert(bytesOption(pem, 'ca'));
    this.#useIdentity(options);
    const { dhparam, sessionTimeout, ticketKeys } = options;
    if (dhparam) {
      const pem = dhparam === 'auto' ? undefined : bytesOption(dhparam, 'dhparam');
      checked(native.useDiffieHellman(this.native, pem));
    }
    if (sessionTimeout !== undefined && sessionTimeout !== null) {
      validateInt32(sessionTimeout, 'options.sessionTimeout', 0);
      native.setSessionTimeout(this.native, sessionTimeout);
    }
    if (ticketKeys) this.setTicketKeys(ticketKeys);
    if (options.ca || options.crl) this.loadTrust();
  }

  /** @param {TlsOptions} options */
  #useIdentity({ cert, key, pfx, passphrase }) {
    /** @param {{ passphrase?: unknown }} entry */
    const secretOf = (entry) => textOption(entry?.passphrase ?? passphrase, 'passphrase') ?? '';
    for (const pem of listOf(cert)) checked(native.useChain(this.native, bytesOption(pem, 'cert')));
    for (const entry of listOf(key)) {
      checked(native.useKey(this.native, bytesOption(entry?.pem ?? entry, 'key'), secretOf(entry)));
    }
    for (const entry of listOf(pfx)) {
      const archive = bytesOption(entry?.buf ?? entry, 'pfx');
      const authorities = checked(native.useArchive(this.native, archive, secretOf(entry)));
      if (authorities) this.addCACert(authorities);
    }
  }

  /** @param {string | ArrayBufferView} pem */
  addCACert(pem) {
    this.#authorities.push(Buffer.from(toBytes(pem)));
    this.#hasStore = false;
    this.#hasNames = false;
  }

  /** Called before a peer is verified: many servers verify none, and need not read the defaults. */
  loadTrust() {
    if (this.#hasStore) return;
    const hasOwn = this.#authorities.length + this.#revocations.length > 0;
    const isUsual = this.#trustsDefaults && !hasOwn && !this.#trustsIntermediates;
    native.useStore(this.native, isUsual ? getDefaultStore() : this.#createStore());
    this.#hasStore = true;
  }

  #createStore() {
    const store = native.createStore(this.#trustsIntermediates);
    if (this.#trustsDefaults) addAuthorities(store, getCACertificates());
    addAuthorities(store, this.#authorities);
    for (const pem of this.#revocations) checked(native.addRevocations(store, pem));
    return store;
  }

  /** Lets a server tell its clients whose certificates will do. */
  nameAuthorities() {
    if (!this.#hasNames) native.nameClientAuthorities(this.native, this.#authorities);
    this.#hasNames = true;
  }

  getTicketKeys() {
    // Not crypto.randomBytes, which a seeded run makes predictable.
    if (!this.#ticketKeys) {
      this.setTicketKeys(Buffer.from(checked(native.secret(TICKET_KEYS_SIZE))));
    }
    return Buffer.from(this.#ticketKeys);
  }

  /** @param {ArrayBufferView} keys */
  setTicketKeys(keys) {
    validateBuffer(keys, 'keys');
    if (keys.byteLength !== TICKET_KEYS_SIZE) {
      throw invalidArgValue('keys', keys.byteLength, `must be exactly ${TICKET_KEYS_SIZE} bytes`);
    }
    this.#ticketKeys = Buffer.from(toBytes(keys));
    checked(native.setTicketKeys(this.native, this.#ticketKeys));
  }
}

class SecureContext {
  /** @param {TlsOptions | null} [options] */
  constructor(options) {
    this.context = new ContextHandle(options ?? {});
  }
}

/** @param {TlsOptions} [options] */
const createSecureContext = (options) => new SecureContext(options);

/**
 * @param {any} value A SecureContext, or the handle in one.
 * @returns {ContextHandle | undefined}
 */
const handleOf = (value) => [value, value?.context].find((each) => each instanceof ContextHandle);

function getCiphers() {
  const suites = 'TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256:' +
    'TLS_AES_128_CCM_SHA256:TLS_AES_128_CCM_8_SHA256';
  const { context } = new SecureContext({ ciphers: `${suites}:DEFAULT` });
  return native.cipherNames(context.native).map((name) => name.toLowerCase()).sort();
}

module.exports = { ContextHandle, SecureContext, createSecureContext, getCiphers, handleOf };
