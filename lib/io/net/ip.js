'use strict';

const { canonicalAddress } = binding('dns');

const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;
const IPV6_WITH_ZONE = /^([\da-f:.]+)(?:%[\da-z.:-]+)?$/i;

/** @param {unknown} input */
function isIPv4(input) {
  return IPV4.test(`${input}`);
}

/** @param {unknown} input */
function isIPv6(input) {
  const match = IPV6_WITH_ZONE.exec(`${input}`);
  return match !== null && canonicalAddress(match[1], 6) !== '';
}

/** @param {unknown} input */
function isIP(input) {
  if (isIPv4(input)) return 4;
  return isIPv6(input) ? 6 : 0;
}

module.exports = { isIP, isIPv4, isIPv6 };
