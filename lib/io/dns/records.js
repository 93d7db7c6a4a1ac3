'use strict';

// The types of DNS record that can be asked for, and the shape in which programs get each.

const { Buffer } = require('../../core/buffer/index.js');

/** @typedef {[type: number, ttl: number, ...fields: any[]]} RawRecord */

/**
 * @typedef {object} RecordType
 * @property {number} number
 * @property {string} method
 * @property {(fields: any[]) => any} shape
 * @property {boolean} [isNeeded] Whether an answer that has only other types is a failure.
 */

/** Node gives some records this empty property. @type {object} */
const NO_TYPE = { type: undefined };

/** @param {string[]} fields */
const only = ([value]) => value;

/** In the order in which `resolveAny` lists them. @type {Record<string, RecordType>} */
const TYPES = Object.setPrototypeOf({
  CNAME: { number: 5, method: 'resolveCname', shape: only, isNeeded: true },
  A: { number: 1, method: 'resolve4', shape: only },
  AAAA: { number: 28, method: 'resolve6', shape: only },
  MX: {
    number: 15,
    method: 'resolveMx',
    shape: (/** @type {any[]} */ [priority, exchange]) => ({ exchange, priority, type: 'MX' }),
  },
  NS: { number: 2, method: 'resolveNs', shape: only, isNeeded: true },
  TXT: { number: 16, method: 'resolveTxt', shape: (/** @type {string[]} */ chunks) => chunks },
  SRV: {
    number: 33,
    method: 'resolveSrv',
    shape: (/** @type {any[]} */ [priority, weight, port, name]) =>
      ({ name, port, priority, weight, type: 'SRV' }),
  },
  PTR: { number: 12, method: 'resolvePtr', shape: only, isNeeded: true },
  NAPTR: {
    number: 35,
    method: 'resolveNaptr',
    shape: (/** @type {any[]} */ [order, preference, flags, service, regexp, replacement]) =>
      ({ flags, service, regexp, replacement, order, preference, ...NO_TYPE }),
  },
  SOA: {
    number: 6,
    method: 'resolveSoa',
    shape: (/** @type {any[]} */ [nsname, hostmaster, serial, refresh, retry, expire, minttl]) =>
      ({ nsname, hostmaster, serial, refresh, retry, expire, minttl, ...NO_TYPE }),
    isNeeded: true,
  },
  TLSA: {
    number: 52,
    method: 'resolveTlsa',
    shape: (/** @type {any[]} */ [certUsage, selector, match, bytes]) =>
      ({ certUsage, selector, match, data: new Uint8Array(Buffer.from(bytes, 'latin1')).buffer }),
  },
  CAA: {
    number: 257,
    method: 'resolveCaa',
    shape: (/** @type {any[]} */ [critical, tag, value]) =>
      ({ critical, type: 'CAA', [tag]: value }),
  },
  ANY: { number: 255, method: 'resolveAny', shape: only, isNeeded: true },
}, null);

/**
 * @param {string} type
 * @param {RawRecord[]} records
 * @param {boolean} withTtl
 * @returns {any[]}
 */
function recordsOfType(type, records, withTtl) {
  if (type === 'ANY') return everyRecord(records);
  const { number, shape } = TYPES[type];
  return records
    .filter((record) => record[0] === number)
    .map(([, ttl, ...fields]) => (withTtl ? { address: fields[0], ttl } : shape(fields)));
}

/** @param {RawRecord[]} records */
function everyRecord(records) {
  return Object.keys(TYPES).slice(0, -1).flatMap((type) =>
    recordsOfType(type, records, type === 'A' || type === 'AAAA').map((value) => {
      if (typeof value === 'string') return { value, type };
      return Array.isArray(value) ? { entries: value, type } : { ...value, type };
    }));
}

module.exports = { TYPES, recordsOfType };
