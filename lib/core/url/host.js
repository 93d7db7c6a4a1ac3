'use strict';

// The URL Standard's host parser. Each function gives the host as it is written in an href, or
// null if there can be no such host.

const { CONTROLS, percentEncode } = require('./encode-sets.js');

/** Lower case, and with a last label that cannot be read as a number. */
const PLAIN_DOMAIN = /^(?:[a-z\d_-]*\.)*[a-z][a-z\d_-]*$/;
const PLAIN_IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;
const FORBIDDEN_IN_HOST = /[\0\t\n\r #/:<>?@[\\\]^|]/;
const FORBIDDEN_IN_DOMAIN = /[\0- #%/:<>?@[\\\]^|\x7f]/;
const NUMBER = /^(?:\d+|0x[\da-f]*)$/;
const IPV6_PIECES = 8;
/** No name in DNS is longer. Beyond it, the regular expression could run out of stack. */
const LONGEST_PLAIN_DOMAIN = 255;

const IDNA_OPTIONS = {
  checkBidi: true, checkHyphens: false, checkJoiners: true, useSTD3ASCIIRules: false,
  transitionalProcessing: false, verifyDNSLength: false, ignoreInvalidPunycode: false,
};

/** @param {string} part Decimal, octal or hexadecimal. */
function ipv4Number(part) {
  if (!NUMBER.test(part)) return NaN;
  if (part.startsWith('0x')) return Number(`0x0${part.slice(2)}`);
  return Number(part.startsWith('0') ? `0o${part}` : part);
}

/** @param {string} text With no dot at its end. */
function parseIpv4(text) {
  const numbers = text.split('.', 5).map(ipv4Number);
  const last = Number(numbers.pop());
  if (numbers.length > 3 || !numbers.every((byte) => byte < 256)) return null;
  // The last number fills the bytes that are left.
  if (!(last < 256 ** (4 - numbers.length))) return null;
  const address = numbers.reduce((sum, byte, index) => sum + byte * 256 ** (3 - index), last);
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 0xff).join('.');
}

/**
 * @param {string} text Pieces between colons.
 * @param {boolean} isLast Whether it may end in an IPv4 address.
 */
function ipv6Pieces(text, isLast) {
  if (text === '') return [];
  return text.split(':', IPV6_PIECES + 1).flatMap((piece, index, { length }) => {
    if (/^[\da-f]{1,4}$/i.test(piece)) return parseInt(piece, 16);
    if (!isLast || index < length - 1 || !PLAIN_IPV4.test(piece)) return NaN;
    const [a, b, c, d] = piece.split('.').map(Number);
    return [a * 256 + b, c * 256 + d];
  });
}

/** @param {string} text What stands between the brackets. */
function parseIpv6(text) {
  const gap = text.indexOf('::');
  const head = gap === -1 ? [] : ipv6Pieces(text.slice(0, gap), false);
  const tail = ipv6Pieces(text.slice(gap === -1 ? 0 : gap + 2), true);
  const missing = IPV6_PIECES - head.length - tail.length;
  if (gap === -1 ? missing !== 0 : missing < 1) return null;
  const pieces = [...head, ...new Array(missing).fill(0), ...tail];
  if (pieces.includes(NaN)) return null;
  const full = pieces.map((piece) => piece.toString(16)).join(':');
  // The first of the longest runs of zeros is left out.
  const [run] = [...full.matchAll(/\b0(?::0)+\b/g)].sort((a, b) => b[0].length - a[0].length);
  if (run === undefined) return `[${full}]`;
  return `[${full.slice(0, run.index) || ':'}${full.slice(run.index + run[0].length) || ':'}]`;
}

/** @param {string} text */
function parseDomain(text) {
  let decoded;
  try {
    decoded = decodeURIComponent(text);
  } catch {
    // A stray `%` is forbidden, and so is the character that stands for malformed bytes.
    return null;
  }
  const domain = /[^\0-\x7f]/.test(decoded)
    ? require('vendor:idna').toASCII(decoded, IDNA_OPTIONS)
    : decoded.toLowerCase();
  if (!domain || FORBIDDEN_IN_DOMAIN.test(domain)) return null;
  const labels = domain.endsWith('.') ? domain.slice(0, -1) : domain;
  return NUMBER.test(labels.slice(labels.lastIndexOf('.') + 1)) ? parseIpv4(labels) : domain;
}

/**
 * @param {string} text
 * @param {boolean} isSpecial Whether the scheme is one whose hosts are domains.
 * @returns {string | null}
 */
function parseHost(text, isSpecial) {
  if (text.length <= LONGEST_PLAIN_DOMAIN && PLAIN_DOMAIN.test(text)) return text;
  if (PLAIN_IPV4.test(text)) return text;
  if (text.startsWith('[')) return text.endsWith(']') ? parseIpv6(text.slice(1, -1)) : null;
  if (isSpecial) return parseDomain(text);
  return FORBIDDEN_IN_HOST.test(text) ? null : percentEncode(text, CONTROLS);
}

module.exports = { parseHost };
