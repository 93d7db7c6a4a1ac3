'use strict';

// Whether a certificate is for the host that was asked for (RFC 6125).

const { codedError } = require('../../base/errors.js');
const { isIP } = require('../../io/net/ip.js');
const { alternativeNames } = require('./certificate.js');

/** @param {string} name */
const withoutRoot = (name) => name.replace(/\.$/, '');

/** Only ASCII letters fold: some others would turn into them. @param {string} name */
const labelsOf = (name) =>
  withoutRoot(name).replace(/[A-Z]/g, (letter) => letter.toLowerCase()).split('.');

/**
 * One `*` may stand for all or part of the first label, under at least two more.
 * @param {string} pattern
 * @param {string} host
 */
function nameMatches(pattern, host) {
  const [first, ...domain] = labelsOf(pattern);
  const [hostFirst, ...hostDomain] = labelsOf(host);
  if (/[^!-~]/.test(pattern) || [first, ...domain, hostFirst].includes('')) return false;
  if (domain.join('.') !== hostDomain.join('.')) return false;
  if (!first.includes('*') || first.includes('xn--')) return first === hostFirst;
  const [before, after, ...more] = first.split('*');
  return more.length === 0 && domain.length >= 2 && hostFirst.startsWith(before) &&
    hostFirst.slice(before.length).endsWith(after);
}

/** @param {string} address */
function canonicalAddress(address) {
  if (isIP(address) !== 6) return address;
  const { SocketAddress } = require('../../io/net/socket-address.js');
  return new SocketAddress({ address, family: 'ipv6' }).address;
}

/**
 * @param {string} host
 * @param {Record<string, any>} certificate
 * @returns {string | null} Null if the certificate fits.
 */
function mismatch(host, { subject, subjectaltname = '' }) {
  if (isIP(host)) {
    const addresses =
      alternativeNames(subjectaltname, 'IP Address').filter(isIP).map(canonicalAddress);
    if (addresses.includes(canonicalAddress(host))) return null;
    return `IP: ${host} is not in the cert's list: ${addresses.join(', ')}`;
  }
  const names = alternativeNames(subjectaltname, 'DNS');
  const candidates = names.length > 0 ? names : [subject?.CN ?? []].flat();
  if (candidates.length === 0) return 'Cert does not contain a DNS name';
  const ascii = /[^!-~]/.test(host) ? require('../../core/url/index.js').domainToASCII(host) : host;
  if (candidates.some((pattern) => nameMatches(pattern, ascii))) return null;
  return names.length > 0
    ? `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`
    : `Host: ${host}. is not cert's CN: ${subject.CN}`;
}

/**
 * @param {string} hostname
 * @param {Record<string, any>} cert
 * @returns {Error | undefined}
 */
function checkServerIdentity(hostname, cert) {
  const host = withoutRoot(`${hostname}`);
  const reason = mismatch(host, cert);
  if (reason === null) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${reason}`;
  return codedError(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', message, { reason, host, cert });
}

module.exports = { checkServerIdentity };
