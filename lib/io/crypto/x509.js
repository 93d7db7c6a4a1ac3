'use strict';

// X509Certificate, and the two containers that node:crypto reads: PKCS #12 and SPKAC.

const {
  codedError,
  invalidArgType,
  invalidArgValue,
  invalidThis,
} = require('../../base/errors.js');
const { validateBoolean, validateObject, validateString } = require('../../base/validate.js');
const { Recipe, kClone } = require('../../core/web/clone-keys.js');
const { printAs } = require('../../core/web/interfaces.js');
const { CertificateFields } = require('./certificate-fields.js');
const { binaryBytes, dataBytes, encoded, textOrBytes } = require('./inputs.js');
const { checked, operationFailed } = require('./jobs.js');
const { toKeyObject } = require('./keys.js');
const { AsymmetricKey, keyObjects } = require('./material.js');

const native = binding('x509');

/** OpenSSL's X509_CHECK_FLAG constants: for each option, the value that sets its flag. */
const CHECK_FLAGS = /** @type {const} */ ([
  ['wildcards', false, 0x2],
  ['partialWildcards', false, 0x4],
  ['multiLabelWildcards', true, 0x8],
  ['singleLabelSubdomains', true, 0x10],
]);
const SUBJECT_FLAGS = new Map([['default', 0], ['always', 0x1], ['never', 0x20]]);
const PRINTED = [
  'subject', 'subjectAltName', 'issuer', 'infoAccess', 'validFrom', 'validTo', 'validFromDate',
  'validToDate', 'fingerprint', 'fingerprint256', 'fingerprint512', 'keyUsage', 'serialNumber',
  'signatureAlgorithm', 'signatureAlgorithmOid',
];
const BAD_NAME = -2;

/** @param {any} options */
function checkFlags(options = {}) {
  validateObject(options, 'options');
  const { subject = 'default' } = options;
  validateString(subject, 'options.subject');
  let flags = 0;
  for (const [name, setting, flag] of CHECK_FLAGS) {
    const { [name]: value = !setting } = options;
    validateBoolean(value, `options.${name}`);
    if (value === setting) flags |= flag;
  }
  const subjectFlag = SUBJECT_FLAGS.get(subject);
  if (subjectFlag === undefined) throw invalidArgValue('options.subject', subject);
  return flags | subjectFlag;
}

/**
 * @param {string | number} result
 * @param {string} name
 */
function matchOf(result, name) {
  if (typeof result === 'string') return result;
  if (result === BAD_NAME) throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'Invalid name');
  if (result < 0) throw operationFailed('Crypto operation failed');
  return result === 1 ? name : undefined;
}

/**
 * @param {any} key
 * @param {string} type
 */
function keyHandle(key, type) {
  const material = keyObjects.get(key);
  if (material === undefined) throw invalidArgType('pkey', 'KeyObject', key);
  if (material instanceof AsymmetricKey && material.type === type) return material.handle;
  throw invalidArgValue('pkey', key);
}

/** @type {(ders: (ArrayBuffer | Uint8Array)[]) => X509Certificate | undefined} */
let certificateChain;

class X509Certificate {
  #fields;
  /** @type {X509Certificate | undefined} */
  #issuer;
  /** @type {object | undefined} */
  #publicKey;

  /** @param {unknown} buffer */
  constructor(buffer) {
    this.#fields = buffer instanceof CertificateFields
      ? buffer
      : new CertificateFields(checked(native.read(dataBytes(buffer, 'buffer'))));
  }

  static {
    // Each is the `issuerCertificate` of the one before.
    certificateChain = (ders) => ders.reduceRight((issuer, der) => {
      const certificate = new X509Certificate(CertificateFields.fromDer(der));
      certificate.#issuer = issuer;
      return certificate;
    }, /** @type {X509Certificate | undefined} */ (undefined));
  }

  get subject() {
    return this.#fields.subject[0] || undefined;
  }

  get subjectAltName() {
    return this.#fields.alternativeNames;
  }

  get issuer() {
    return this.#fields.issuer[0] || undefined;
  }

  get issuerCertificate() {
    return this.#issuer;
  }

  get infoAccess() {
    return this.#fields.accessText;
  }

  get validFrom() {
    return this.#fields.validFrom;
  }

  get validTo() {
    return this.#fields.validTo;
  }

  get validFromDate() {
    return new Date(this.#fields.validFrom);
  }

  get validToDate() {
    return new Date(this.#fields.validTo);
  }

  get fingerprint() {
    return this.#fields.fingerprint('sha1');
  }

  get fingerprint256() {
    return this.#fields.fingerprint('sha256');
  }

  get fingerprint512() {
    return this.#fields.fingerprint('sha512');
  }

  get keyUsage() {
    return this.#fields.purposes?.slice();
  }

  get serialNumber() {
    return this.#fields.serialNumber;
  }

  get signatureAlgorithm() {
    return this.#fields.signatureAlgorithm;
  }

  get signatureAlgorithmOid() {
    return this.#fields.signatureAlgorithmOid;
  }

  get raw() {
    return encoded(this.#fields.der);
  }

  get publicKey() {
    this.#publicKey ??=
      toKeyObject(new AsymmetricKey('public', checked(native.publicKey(this.#fields.handle))));
    return this.#publicKey;
  }

  get ca() {
    return this.#fields.isAuthority;
  }

  toString() {
    const lines = this.#fields.der.toString('base64').replace(/.{1,64}/g, '$&\n');
    return `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`;
  }

  toJSON() {
    return this.toString();
  }

  /** @type {(name: string, options?: object) => string | undefined} */
  checkHost(name, options) {
    validateString(name, 'name');
    return matchOf(native.checkHost(this.#fields.handle, name, checkFlags(options)), name);
  }

  /** @type {(email: string, options?: object) => string | undefined} */
  checkEmail(email, options) {
    validateString(email, 'email');
    return matchOf(native.checkEmail(this.#fields.handle, email, checkFlags(options)), email);
  }

  /** @type {(ip: string, options?: object) => string | undefined} */
  checkIP(ip, options) {
    validateString(ip, 'ip');
    return matchOf(native.checkIp(this.#fields.handle, ip, checkFlags(options)), ip);
  }

  /** @param {X509Certificate} otherCert */
  checkIssued(otherCert) {
    if (!(#fields in Object(otherCert))) {
      throw invalidArgType('otherCert', 'X509Certificate', otherCert);
    }
    return native.isIssuedBy(this.#fields.handle, otherCert.#fields.handle);
  }

  /** @param {unknown} pkey */
  checkPrivateKey(pkey) {
    return native.isOwnedBy(this.#fields.handle, keyHandle(pkey, 'private'));
  }

  /** @param {unknown} pkey */
  verify(pkey) {
    return native.isSignedBy(this.#fields.handle, keyHandle(pkey, 'public'));
  }

  toLegacyObject() {
    return this.#fields.toLegacyObject();
  }

  [kClone]() {
    if (!(#fields in this)) throw invalidThis('X509Certificate');
    return new Recipe(module, reviveCertificate, this.#fields.der);
  }
}
printAs(X509Certificate,
  (certificate) => Object.fromEntries(PRINTED.map((name) => [name, certificate[name]])));

/** @param {Uint8Array | ArrayBuffer} der */
function reviveCertificate(der) {
  return new X509Certificate(CertificateFields.fromDer(der));
}

/**
 * @param {unknown} bundle
 * @param {{passphrase?: unknown}} [options]
 */
function parsePKCS12(bundle, options = {}) {
  const bytes = binaryBytes(bundle, 'bundle', ['ArrayBuffer', 'TypedArray', 'DataView', 'Buffer']);
  validateObject(options, 'options');
  const passphrase = textOrBytes(options.passphrase ?? '', 'options.passphrase');
  if (passphrase.includes(0)) {
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE',
      "The property 'options.passphrase' must not contain null bytes");
  }
  const parts = checked(binding('keys').readArchive(bytes, passphrase));
  if (parts === undefined) throw operationFailed('Input is not a valid PKCS#12 structure');
  const [key, own, others] = parts;
  return {
    privateKey: key ? toKeyObject(new AsymmetricKey('private', key)) : null,
    certificate: own ? reviveCertificate(own) : null,
    additionalCertificates: others.map(reviveCertificate),
  };
}

/** @type {(spkac: unknown, encoding?: string) => ReturnType<Bindings['keys']['readSpkac']>} */
const readSpkac = (spkac, encoding) =>
  binding('keys').readSpkac(textOrBytes(spkac, 'spkac', encoding));

/** @type {Record<string, (spkac: unknown, encoding?: string) => unknown>} */
const spkacFunctions = {
  exportChallenge(spkac, encoding) {
    const request = readSpkac(spkac, encoding);
    return request ? encoded(textOrBytes(request[1], 'challenge')) : '';
  },

  exportPublicKey(spkac, encoding) {
    const request = readSpkac(spkac, encoding);
    return request ? encoded(checked(binding('keys').writePublic(request[0], true, true))) : '';
  },

  verifySpkac: (spkac, encoding) => readSpkac(spkac, encoding)?.[2] ?? false,
};

/** @this {unknown} */
function Certificate() {
  return this instanceof Certificate ? this : Object.create(Certificate.prototype);
}
Object.assign(Certificate, spkacFunctions);
Object.assign(Certificate.prototype, spkacFunctions);

module.exports = { Certificate, X509Certificate, certificateChain, parsePKCS12, reviveCertificate };
