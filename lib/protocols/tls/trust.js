'use strict';

// The authorities that are trusted when a context names none: the machine's, and those in
// NODE_EXTRA_CA_CERTS. OpenSSL's own default paths are those of the machine that built it.

const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { validateArray, validateString } = require('../../base/validate.js');
const { toBytes } = require('./bytes.js');
const { checked, operationFailed, takeError } = require('./errors.js');

const native = binding('tlsContext');

const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt', // Debian, Ubuntu, Arch, Alpine, NixOS
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem', // Fedora, Red Hat
  '/etc/ssl/ca-bundle.pem', // SUSE
  '/etc/ssl/cert.pem',
];
const CERTIFICATE =
  /-----BEGIN (TRUSTED |X509 )?CERTIFICATE-----[^-]*-----END \1CERTIFICATE-----/g;

/** @type {Record<string, readonly string[] | undefined>} */
const lists = {};

/** Parsing every authority is slow, so contexts share the result. @type {NativeTrust | null} */
let defaultStore = null;

/**
 * @param {string | ArrayBufferView} pem
 * @returns {string[]}
 */
const splitCertificates = (pem) => toBytes(pem).toString().match(CERTIFICATE) ?? [];

/** @returns {Record<string, any>} */
const loadFs = () => require('../../io/fs/index.js');

/**
 * A file that cannot be used costs its authorities, and a warning.
 * @param {string} path
 * @param {string} role
 */
function readBundle(path, role) {
  try {
    const certificates = splitCertificates(loadFs().readFileSync(path));
    if (certificates.length === 0) throw new Error('it holds no PEM certificate');
    return certificates;
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    process.emitWarning(`Ignoring ${role} certs from \`${path}\`, load failed: ${message}`);
    return [];
  }
}

/**
 * OpenSSL trusts only the files that `openssl rehash` has named.
 * @param {string} folder
 * @returns {string[]}
 */
function readHashedFolder(folder) {
  /** @type {string[]} */
  const names = loadFs().globSync(`${'[0-9a-f]'.repeat(8)}.+([0-9])`, { cwd: folder });
  return names.flatMap((name) => readBundle(`${folder}/${name}`, 'system'));
}

/** @type {Record<string, () => readonly string[]>} */
const SOURCES = {
  system() {
    const path = process.env.SSL_CERT_FILE || SYSTEM_BUNDLES.find(loadFs().existsSync);
    const folders = process.env.SSL_CERT_DIR?.split(':') ?? [];
    const needsBundle = path || folders.length === 0;
    const bundle = needsBundle ? readBundle(path ?? SYSTEM_BUNDLES[0], 'system') : [];
    return [...new Set([...bundle, ...folders.flatMap(readHashedFolder)])];
  },
  extra() {
    const path = process.env.NODE_EXTRA_CA_CERTS;
    return path ? readBundle(path, 'extra').map((pem) => `${pem}\n`) : [];
  },
  bundled: () => getCACertificates('system'),
  default: () => [...new Set([...getCACertificates('system'), ...getCACertificates('extra')])],
};

/** @returns {readonly string[]} */
function getCACertificates(type = 'default') {
  validateString(type, 'type');
  if (!Object.hasOwn(SOURCES, type)) throw invalidArgValue('type', type);
  return (lists[type] ??= Object.freeze(SOURCES[type]()));
}

/** @param {(string | ArrayBufferView)[]} certs */
function setDefaultCACertificates(certs) {
  validateArray(certs, 'certs');
  const certificates = certs.flatMap((pem, index) => {
    if (typeof pem === 'string' || ArrayBuffer.isView(pem)) return splitCertificates(pem);
    throw invalidArgType(`certs[${index}]`, ['string', 'ArrayBufferView'], pem);
  });
  if (certs.length > 0 && certificates.length === 0) {
    throw operationFailed('No valid certificates found in the provided array');
  }
  const store = native.createStore(false);
  for (const pem of certificates) checked(native.addAuthorities(store, toBytes(pem)));
  lists.default = Object.freeze([...new Set(certificates)]);
  defaultStore = store;
}

/**
 * Adds the authorities of each PEM text. One that is damaged is left out, with a warning.
 * @param {NativeTrust} store
 * @param {readonly (string | ArrayBufferView)[]} texts
 */
function addAuthorities(store, texts) {
  const groups = texts.map(splitCertificates);
  if (groups.some((group) => group.length === 0)) {
    process.emitWarning('Ignoring a `ca` that holds no PEM certificate: give its text, not a path');
  }
  for (const pem of groups.flat()) {
    if (native.addAuthorities(store, toBytes(pem))) continue;
    process.emitWarning(`Ignoring a damaged CA certificate: ${takeError().message}`);
  }
  return store;
}

function getDefaultStore() {
  return (defaultStore ??= addAuthorities(native.createStore(false), getCACertificates()));
}

module.exports = {
  addAuthorities, getCACertificates, getDefaultStore, setDefaultCACertificates,
};
