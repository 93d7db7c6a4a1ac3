'use strict';

// The system's name lookup. The callback and promise forms differ only in how they are told.

const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { validatePort } = require('../net/arguments.js');
const { isIP } = require('../net/ip.js');
const { option } = require('../../base/options.js');
const { startTiming } = require('../../core/perf/observed.js');
const validate = require('../../base/validate.js');

const native = binding('dns');
const systemErrors = binding('systemErrors');

/** @typedef {{ address: string, family: number }} Found */

/**
 * @typedef {object} LookupOptions
 * @property {number | string | null} [family]
 * @property {number | null} [hints]
 * @property {boolean | null} [all]
 * @property {boolean | null} [verbatim]
 * @property {string | null} [order]
 */

/**
 * @typedef {{ hostname: string, family: number, hints: number, all: boolean, order: string }} Query
 */

const [ADDRCONFIG, ALL, V4MAPPED] = native.hintFlags();
const FAMILIES = [0, 4, 6];
const ORDERS = ['verbatim', 'ipv4first', 'ipv6first'];

let defaultOrder = String(option('--dns-result-order') ?? 'verbatim');

function getDefaultResultOrder() {
  return defaultOrder;
}

/** @param {string} order */
function setDefaultResultOrder(order) {
  validate.validateOneOf(order, 'dnsOrder', ORDERS);
  defaultOrder = order;
}

/**
 * @param {number} errno
 * @param {string} syscall
 * @param {string} hostname
 */
function lookupError(errno, syscall, hostname) {
  const name = systemErrors.name(errno);
  const code = name === 'EAI_NODATA' || name === 'EAI_NONAME' ? 'ENOTFOUND' : name;
  const error = new Error(`${syscall} ${code} ${hostname}`);
  return Object.assign(error, { errno, code, syscall, hostname });
}

/**
 * @param {LookupOptions} options
 * @returns {Omit<Query, 'hostname'>}
 */
function readOptions(options) {
  const hints = options.hints ?? 0;
  validate.validateNumber(hints, 'options.hints');
  if ((hints & ~(ADDRCONFIG | ALL | V4MAPPED)) !== 0) throw invalidArgValue('hints', hints >>> 0);
  const given = options.family ?? 0;
  const family = given === 'IPv4' ? 4 : given === 'IPv6' ? 6 : given;
  validate.validateOneOf(family, 'options.family', FAMILIES);
  const all = options.all ?? false;
  validate.validateBoolean(all, 'options.all');
  const verbatim = options.verbatim ?? undefined;
  if (verbatim !== undefined) validate.validateBoolean(verbatim, 'options.verbatim');
  const implied = verbatim === undefined ? defaultOrder : verbatim ? 'verbatim' : 'ipv4first';
  const order = options.order ?? implied;
  validate.validateOneOf(order, 'options.order', ORDERS);
  return { family: Number(family), hints: hints >>> 0, all, order };
}

/**
 * @param {string} hostname
 * @param {LookupOptions | number | undefined} options
 * @returns {Query}
 */
function toQuery(hostname, options) {
  if (hostname) validate.validateString(hostname, 'hostname');
  validate.refuseNullBytes(hostname, 'hostname');
  if (typeof options === 'number') {
    validate.validateOneOf(options, 'family', FAMILIES);
    return { hostname, ...readOptions({ family: options }) };
  }
  if (options !== undefined && typeof options !== 'object') {
    throw invalidArgType('options', ['integer', 'object'], options);
  }
  return { hostname, ...readOptions(options ?? {}) };
}

/** @param {string} hostname */
function toAscii(hostname) {
  if (!/[\u0080-\uffff]/.test(hostname)) return hostname;
  return require('../../core/url/index.js').domainToASCII(hostname) || hostname;
}

/**
 * @param {Query} query
 * @param {(error: Error | null, found?: Found[]) => void} done Never called at once.
 */
function findAddresses({ hostname, family, hints, order }, done) {
  if (!hostname) throw invalidArgValue('hostname', hostname, 'must be a non-empty string');
  const version = isIP(hostname);
  if (version !== 0) {
    nextTick(done, null, [{ address: hostname, family: version }]);
    return;
  }
  const finishTiming = startTiming('dns', 'lookup');
  native.lookup(toAscii(hostname), family, hints, (result) => {
    if (typeof result === 'number') return done(lookupError(result, 'getaddrinfo', hostname));
    const found = result.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
    if (order === 'ipv4first') found.sort((a, b) => a.family - b.family);
    if (order === 'ipv6first') found.sort((a, b) => b.family - a.family);
    done(null, found);
    const verbatim = order === 'verbatim';
    finishTiming?.({ hostname, family, hints, verbatim, order, addresses: result });
  });
}

/**
 * @param {string} address
 * @param {unknown} port
 * @returns {number} The port.
 */
function validateEndpoint(address, port) {
  if (typeof address !== 'string' || isIP(address) === 0) throw invalidArgValue('address', address);
  return validatePort(port);
}

/**
 * @param {string} address
 * @param {number} port
 * @param {(error: Error | null, hostname?: string, service?: string) => void} done
 */
function findName(address, port, done) {
  const finishTiming = startTiming('dns', 'lookupService');
  native.lookupService(address, port, (result) => {
    if (typeof result === 'number') return done(lookupError(result, 'getnameinfo', address));
    const [hostname, service] = result;
    done(null, hostname, service);
    finishTiming?.({ host: address, port, hostname, service });
  });
}

module.exports = {
  HINTS: { ADDRCONFIG, ALL, V4MAPPED },
  findAddresses,
  findName,
  getDefaultResultOrder,
  setDefaultResultOrder,
  toAscii,
  toQuery,
  validateEndpoint,
};
