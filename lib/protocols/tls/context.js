'use strict';

// tls.createSecureContext: from its options to OpenSSL's context.

const { Buffer } = require('../../core/buffer/index.js');
const { codedError, invalidArgValue, unsupported } = require('../../base/errors.js');
const { validateBuffer, validateInt32, validateObject } = require('../../base/validate.js');
const { bytesOption, textOption, toBuffer, toBytes } = require('./bytes.js');
const { checked, insist, operationFailed, takeError } = require('./errors.js');
const { applyPolicy } = require('./policy.js');
const { addAuthorities, getCACertificates, getDefaultStore } = require('./trust.js');

const native = binding('tlsContext');

const TICKET_KEYS_SIZE = 48;

/** @param {any} value */
const listOf = (value) => (value ? [value].flat() : []);

/** @param {unknown} value */
const isGiven = (value) => value !== undefined && value !== null;

/**
 * OpenSSL has replaced its engines with providers, and Node has deprecated these options.
 * @param {TlsOptions} options
 */
function refuseEngines({ clientCertEngine, privateKeyEngine, privateKeyIdentifier }) {
  if (isGiven(privateKeyIdentifier)) {
    if (!isGiven(privateKeyEngine)) {
      throw invalidArgValue('options.privateKeyEngine', privateKeyEngine);
    }
    textOption(privateKeyIdentifier, 'privateKeyIdentifier');
    textOption(privateKeyEngine, 'privateKeyEngine');
    throw unsupported('The TLS option privateKeyEngine');
  }
  if (textOption(clientCertEngine, 'clientCertEngine') !== undefined) {
    throw unsupported('The TLS option clientCertEngine');
  }
}

/** Why a PKCS #12 file was refused. Programs compare these messages. */
function archiveError() {
  const { reason } = takeError();
  if (reason === 'unsupported') {
    return codedError(Error, 'ERR_CRYPTO_UNSUPPORTED_OPERATION', 'Unsupported PKCS12 PFX data');
  }
  const lacking = /^no (.*) assigned$/.exec(reason)?.[1];
  return lacking ? operationFailed(`Unable to load ${lacking} from PFX data`) : new Error(reason);
}

/** What programs see as `secureContext.context`. */
class ContextHandle {
  /** Whether the default authorities are trusted beside `#authorities`. */
  #trustsDefaults;

  /** @type {Buffer[]} */
  #authorities = [];

  /** @type {Buffer[]} */
  #revocations;

  hasIdentity = false;

  #trustsIntermediates;
  #hasStore = false;
  #hasNames = false;

  /** @param {TlsOptions} options */
  constructor(options) {
    refuseEngines(options);
    this.native = checked(native.create());
    applyPolicy(this.native, options);
    this.sessionScope = textOption(options.sessionIdContext, 'sessionIdContext') ?? '';
    this.#trustsDefaults = !options.ca;
    this.#trustsIntermediates = Boolean(options.allowPartialTrustChain);
    // An empty text is a mistake, and must not turn the checks off.
    this.#revocations = [options.crl ?? []].flat().map((pem) => bytesOption(pem, 'crl'));
    for (const pem of listOf(options.ca)) this.addCACert(bytesOption(pem, 'ca'));
    this.#useIdentity(options);
    const { sessionTimeout, ticketKeys } = options;
    if (isGiven(sessionTimeout)) {
      validateInt32(sessionTimeout, 'options.sessionTimeout', 0);
      native.setSessionTimeout(this.native, sessionTimeout);
    }
    if (isGiven(ticketKeys)) this.setTicketKeys(ticketKeys, 'options.ticketKeys');
    if (this.#authorities.length + this.#revocations.length > 0) this.loadTrust();
  }

  /** @param {TlsOptions} options */
  #useIdentity({ cert, key, pfx, passphrase }) {
    for (const pem of listOf(cert)) this.setCert(pem);
    for (const entry of listOf(key)) {
      const described = Array.isArray(key) && entry?.pem !== undefined;
      this.setKey(described ? entry.pem : entry, entry?.passphrase ?? passphrase);
    }
    for (const entry of listOf(pfx)) {
      this.loadPKCS12(entry?.buf ?? entry, entry?.passphrase ?? passphrase);
    }
  }

  /** @param {unknown} pem */
  setCert(pem) {
    checked(native.useChain(this.native, bytesOption(pem, 'cert')));
    this.hasIdentity = true;
  }

  /**
   * @param {unknown} pem
   * @param {unknown} [passphrase]
   */
  setKey(pem, passphrase) {
    const bytes = bytesOption(pem, 'key');
    checked(native.useKey(this.native, bytes, textOption(passphrase, 'passphrase') ?? ''));
  }

  /**
   * @param {unknown} archive
   * @param {string | ArrayBufferView} [passphrase]
   */
  loadPKCS12(archive, passphrase) {
    if (typeof archive !== 'string' && !ArrayBuffer.isView(archive)) {
      throw operationFailed('Unable to load PFX certificate');
    }
    const secret = bytesOption(passphrase ?? '', 'passphrase').toString();
    const authorities = native.useArchive(this.native, toBytes(archive), secret);
    if (authorities === undefined) throw archiveError();
    if (authorities) this.addCACert(authorities);
    this.hasIdentity = true;
  }

  getCertificate() {
    return toBuffer(native.ownCertificate(this.native)) ?? null;
  }

  getIssuer() {
    return toBuffer(native.ownIssuer(this.native)) ?? null;
  }

  /** @param {number} options Bits such as `crypto.constants.SSL_OP_NO_TICKET`. */
  setOptions(options) {
    if (!(#authorities in this)) throw new TypeError('Illegal invocation');
    native.addOptions(this.native, options);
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
    for (const pem of this.#revocations) {
      insist(native.addRevocations(store, pem), 'Failed to parse CRL');
    }
    return store;
  }

  /** Lets a server tell its clients whose certificates will do. */
  nameAuthorities() {
    if (!this.#hasNames) native.nameClientAuthorities(this.native, this.#authorities);
    this.#hasNames = true;
  }

  getTicketKeys() {
    return Buffer.from(native.ticketKeys(this.native));
  }

  /** @param {ArrayBufferView} keys */
  setTicketKeys(keys, name = 'buffer') {
    validateBuffer(keys, name);
    if (keys.byteLength !== TICKET_KEYS_SIZE) {
      throw invalidArgValue(name, keys.byteLength, `must be exactly ${TICKET_KEYS_SIZE} bytes`);
    }
    native.setTicketKeys(this.native, toBytes(keys));
  }
}

/**
 * @this {{ context: ContextHandle }}
 * @param {TlsOptions | null} [options]
 * @returns {any}
 */
function SecureContext(options) {
  if (!(this instanceof SecureContext)) return Reflect.construct(SecureContext, [options]);
  if (options) validateObject(options, 'options');
  this.context = new ContextHandle(options || {});
}

/**
 * @param {TlsOptions} [options]
 * @returns {{ context: ContextHandle }}
 */
const createSecureContext = (options) => Reflect.construct(SecureContext, [options]);

/**
 * @param {any} value A SecureContext, or the handle in one.
 * @returns {ContextHandle | undefined}
 */
const handleOf = (value) => [value, value?.context].find((each) => each instanceof ContextHandle);

function getCiphers() {
  const suites = 'TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256:' +
    'TLS_AES_128_CCM_SHA256:TLS_AES_128_CCM_8_SHA256';
  const { context } = createSecureContext({ ciphers: `${suites}:DEFAULT` });
  return native.cipherNames(context.native).map((name) => name.toLowerCase()).sort();
}

module.exports = {
  ContextHandle, SecureContext, TICKET_KEYS_SIZE, createSecureContext, getCiphers, handleOf,
};
