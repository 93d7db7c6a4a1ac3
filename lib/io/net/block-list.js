'use strict';

const { invalidArgType, invalidArgValue } = require('../../base/errors.js');
const { validateArray, validateInt32, validateString } = require('../../base/validate.js');
const { Recipe, kClone } = require('../../core/web/clone-keys.js');
const { stateFor, ticketFor } = require('../../core/web/shared-state.js');
const { isIP } = require('./ip.js');
const { SocketAddress } = require('./socket-address.js');

/** @typedef {InstanceType<typeof SocketAddress>} Address */

/**
 * Every rule is a span of IPv6 addresses. An IPv4 address counts as its `::ffff:` mapping.
 * @typedef {{ text: string, first: bigint, last: bigint }} Rule
 */

const IPV4_MAPPED = 0xffffn << 32n;
const RULE_SYNTAX = /^(Address|Range|Subnet): (IPv[46]) ([\da-f:.]+)(?:[-/]([\da-f:.]+))?$/i;

/**
 * @param {unknown} value
 * @param {string} name
 * @param {string} family
 */
function toAddress(value, name, family) {
  if (SocketAddress.isSocketAddress(value)) return value;
  validateString(value, name);
  validateString(family, 'family');
  return new SocketAddress({ address: String(value), family });
}

/** @param {string} dotted */
const ipv4Value = (dotted) => dotted.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);

/** @param {Address} address */
function numericValue({ address, family }) {
  if (family === 'ipv4') return IPV4_MAPPED | BigInt(ipv4Value(address));
  /** @param {string} group */
  const digitsOf = (group) =>
    group.includes('.') ? ipv4Value(group).toString(16).padStart(8, '0') : group.padStart(4, '0');
  /** @type {string[]} */
  const halves = address.split('::');
  const [head, tail = ''] = halves.map((half) => half.split(':').map(digitsOf).join(''));
  return BigInt(`0x${head.padEnd(32 - tail.length, '0')}${tail}`);
}

/** @param {Address} address */
const label = ({ address, family }) => `${family === 'ipv4' ? 'IPv4' : 'IPv6'} ${address}`;

/**
 * @param {unknown} value
 * @param {string} family
 * @returns {Rule}
 */
function addressRule(value, family) {
  const address = toAddress(value, 'address', family);
  const first = numericValue(address);
  return { text: `Address: ${label(address)}`, first, last: first };
}

/**
 * @param {unknown} startValue
 * @param {unknown} endValue
 * @param {string} family
 * @returns {Rule}
 */
function rangeRule(startValue, endValue, family) {
  const start = toAddress(startValue, 'start', family);
  const end = toAddress(endValue, 'end', family);
  const [first, last] = [start, end].map(numericValue);
  if (first > last) throw invalidArgValue('start', start, 'must come before end');
  return { text: `Range: ${label(start)}-${end.address}`, first, last };
}

/**
 * @param {unknown} value
 * @param {number} prefix
 * @param {string} family
 * @returns {Rule}
 */
function subnetRule(value, prefix, family) {
  const network = toAddress(value, 'network', family);
  const width = network.family === 'ipv4' ? 32 : 128;
  validateInt32(prefix, 'prefix', 0, width);
  const hostMask = (1n << BigInt(width - prefix)) - 1n;
  const first = numericValue(network) & ~hostMask;
  return { text: `Subnet: ${label(network)}/${prefix}`, first, last: first | hostMask };
}

/** @param {string} cidr */
function cidrRule(cidr) {
  validateString(cidr, 'cidr');
  const match = /^(.*)\/(\d+)$/.exec(cidr);
  if (!match) {
    throw invalidArgValue('cidr', cidr, 'must contain a prefix length (e.g. "10.0.0.0/8")');
  }
  return subnetRule(match[1], Number(match[2]), cidr.includes(':') ? 'ipv6' : 'ipv4');
}

/**
 * @param {Rule[]} rules
 * @param {Rule} unwanted
 */
function without(rules, { first, last }) {
  return rules.filter((rule) => rule.first !== first || rule.last !== last);
}

/** @type {(rules: any) => BlockList} */
let withRules;

class BlockList {
  static PRIVATE_RANGES = Object.freeze([
    '10.0.0.0/8',
    '172.16.0.0/12',
    '192.168.0.0/16',
    '127.0.0.0/8',
    '::1/128',
    '169.254.0.0/16',
    'fe80::/10',
    'fc00::/7',
  ]);

  /**
   * Shared with every clone, as on Node.
   * @type {{ addresses: Map<bigint, Rule>, subnets: Rule[], ranges: Rule[] }}
   */
  #rules = { addresses: new Map(), subnets: [], ranges: [] };

  /** @param {unknown} value */
  static isBlockList(value) {
    return typeof value === 'object' && value !== null && #rules in value;
  }

  /** @param {string | Address} address */
  addAddress(address, family = 'ipv4') {
    this.addAddresses([address], family);
  }

  /** @param {(string | Address)[]} addresses */
  addAddresses(addresses, family = 'ipv4') {
    validateArray(addresses, 'addresses');
    for (const rule of addresses.map((address) => addressRule(address, family))) {
      this.#rules.addresses.set(rule.first, rule);
    }
  }

  /**
   * @param {string | Address} start
   * @param {string | Address} end
   */
  addRange(start, end, family = 'ipv4') {
    this.#rules.ranges.push(rangeRule(start, end, family));
  }

  /**
   * @param {string | Address} network
   * @param {number} prefix
   */
  addSubnet(network, prefix, family = 'ipv4') {
    this.#rules.subnets.push(subnetRule(network, prefix, family));
  }

  /** @param {string} cidr */
  addCIDR(cidr) {
    this.#rules.subnets.push(cidrRule(cidr));
  }

  /** @param {string[]} cidrs */
  addCIDRs(cidrs) {
    validateArray(cidrs, 'cidrs');
    this.#rules.subnets = this.#rules.subnets.concat(cidrs.map(cidrRule));
  }

  /** @param {string | Address} address */
  removeAddress(address, family = 'ipv4') {
    this.#rules.addresses.delete(addressRule(address, family).first);
  }

  /**
   * @param {string | Address} start
   * @param {string | Address} end
   */
  removeRange(start, end, family = 'ipv4') {
    this.#rules.ranges = without(this.#rules.ranges, rangeRule(start, end, family));
  }

  /**
   * @param {string | Address} network
   * @param {number} prefix
   */
  removeSubnet(network, prefix, family = 'ipv4') {
    this.#rules.subnets = without(this.#rules.subnets, subnetRule(network, prefix, family));
  }

  /** @param {string} cidr */
  removeCIDR(cidr) {
    this.#rules.subnets = without(this.#rules.subnets, cidrRule(cidr));
  }

  clear() {
    this.#rules.addresses.clear();
    this.#rules.subnets = [];
    this.#rules.ranges = [];
  }

  /** @param {string | Address} address */
  check(address, family = 'ipv4') {
    if (!SocketAddress.isSocketAddress(address)) {
      validateString(address, 'address');
      validateString(family, 'family');
      const version = isIP(address);
      if (version === 0 || `ipv${version}` !== family.toLowerCase()) return false;
    }
    const value = numericValue(toAddress(address, 'address', family));
    /** @param {Rule} rule */
    const covers = ({ first, last }) => first <= value && value <= last;
    const { addresses, subnets, ranges } = this.#rules;
    return addresses.has(value) || subnets.some(covers) || ranges.some(covers);
  }

  /** Addresses, then subnets, then ranges, each newest first. */
  get rules() {
    const { addresses, subnets, ranges } = this.#rules;
    return [...ranges, ...subnets, ...addresses.values()].reverse().map(({ text }) => text);
  }

  get size() {
    return this.#rules.addresses.size + this.#rules.subnets.length + this.#rules.ranges.length;
  }

  [kClone]() {
    return new Recipe(module, reviveBlockList, [ticketFor(this.#rules), this.#rules]);
  }

  static {
    withRules = (rules) => {
      const list = new BlockList();
      list.#rules = rules;
      return list;
    };
  }

  toJSON() {
    return this.rules;
  }

  /** @param {string | string[]} data What `toJSON` gave. Lines that are not rules are skipped. */
  fromJSON(data) {
    const lines = typeof data === 'string' ? JSON.parse(data) : data;
    if (!Array.isArray(lines) || lines.some((line) => typeof line !== 'string')) {
      throw invalidArgType('data', ['string', 'string[]'], lines);
    }
    for (const line of lines) {
      const [, kind, family, first, second] = RULE_SYNTAX.exec(line) ?? [];
      if (kind === 'Address') this.addAddress(first, family);
      else if (kind === 'Range' && second) this.addRange(first, second, family);
      else if (kind === 'Subnet' && second) this.addSubnet(first, Number(second), family);
    }
  }

  /**
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return depth < 0 ? this : `BlockList ${inspect({ rules: this.rules }, options)}`;
  }
}

/** @param {[ticket: string, rules: object]} data */
function reviveBlockList([ticket, rules]) {
  return withRules(stateFor(ticket) ?? rules);
}

module.exports = { BlockList, reviveBlockList };
