'use strict';

// One resolver's settings and open questions. Its callers have checked the types of arguments.

const { setImmediate } = require('../../prelude/immediates.js');
const { codedError } = require('../../base/errors.js');
const { addressError } = require('../../base/system-errors.js');
const { inspect } = require('../../core/inspect/inspect.js');
const { startTiming } = require('../../core/perf/observed.js');
const { validatePort } = require('../net/arguments.js');
const { errnoNamed, invalidIpAddress } = require('../net/errors.js');
const { isIP } = require('../net/ip.js');
const { ERROR_CODES } = require('./codes.js');
const { toAscii } = require('./lookup.js');
const { TYPES, recordsOfType } = require('./records.js');

const native = binding('resolver');
const { canonicalAddress } = binding('dns');

/** @typedef {import('./records.js').RawRecord} RawRecord */
/** @typedef {(error: Error | null, result?: any) => void} Done */

const DNS_PORT = 53;
const NAMES_OF_ADDRESS = 0;

/** By c-ares's number for each. */
const STATUS_CODES = [undefined, ...Object.values(ERROR_CODES)];

/**
 * @param {string} code
 * @param {string} syscall
 * @param {string} hostname
 */
function queryError(code, syscall, hostname) {
  const error = new Error(`${syscall} ${code} ${hostname}`.trimEnd());
  return Object.assign(error, { errno: undefined, code, syscall }, hostname && { hostname });
}

/**
 * @param {string} server An address, with a port or not.
 * @returns {{ address: string, port: number }}
 */
function parseServer(server) {
  const match = isIP(server) ? null : /^(?:\[([^[\]]+)\]|([\d.]+))(?::(\d+))?$/.exec(server);
  const address = match ? (match[1] ?? match[2]) : server;
  if (!isIP(address)) throw invalidIpAddress(server);
  return { address, port: validatePort(Number(match?.[3] ?? 0)) || DNS_PORT };
}

/** @param {{ address: string, port: number }} server */
function withPort({ address, port }) {
  const [bare, zone] = address.split('%');
  return `${bare.includes(':') ? `[${bare}]` : bare}:${port}${zone ? `%${zone}` : ''}`;
}

class NameClient {
  #native;

  /** c-ares forgets a link-local server that names no interface. @type {string[] | undefined} */
  #givenServers;

  /** What withdraws each open question, oldest first. @type {Set<() => void>} */
  #open = new Set();

  constructor(timeout = -1, tries = 4, maxTimeout = 0) {
    const client = native.create(timeout, tries, maxTimeout);
    if (typeof client === 'number') throw queryError(`${STATUS_CODES[client]}`, 'dns.Resolver', '');
    this.#native = client;
  }

  getServers() {
    const servers = this.#givenServers ?? native.servers(this.#native).split(',').filter(Boolean);
    return servers.map((text) => {
      const server = parseServer(text.replace(/%.*/, ''));
      server.address = canonicalAddress(server.address, isIP(server.address));
      return server.port === DNS_PORT ? server.address : withPort(server);
    });
  }

  /** @param {string[]} servers */
  setServers(servers) {
    const list = servers.map(parseServer).map(withPort);
    const isBusy = this.#open.size > 0;
    const status = isBusy ? 0 : native.setServers(this.#native, list.join());
    if (!isBusy && status === 0) {
      this.#givenServers = list;
      return;
    }
    const reason = isBusy ? 'There are pending queries.' : STATUS_CODES[status];
    const message = `c-ares failed to set servers: "${reason}" [${inspect(servers)}]`;
    throw codedError(Error, 'ERR_DNS_SET_SERVERS_FAILED', message);
  }

  /** @param {string[]} addresses At most one of each version. */
  setLocalAddresses(addresses) {
    const byVersion = new Map();
    for (const address of addresses) {
      const version = isIP(address);
      if (version === 0 || byVersion.has(version)) {
        const message = version
          ? `Cannot specify two IPv${version} addresses.`
          : 'Invalid IP address.';
        throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
      }
      byVersion.set(version, address);
    }
    native.setLocalAddresses(this.#native, byVersion.get(4) ?? '', byVersion.get(6) ?? '');
  }

  cancel() {
    for (const withdraw of this.#open) withdraw();
  }

  /**
   * As in Node, every outcome waits for the check phase.
   * @param {number} type
   * @param {string} name
   * @param {(code: string | undefined, records: RawRecord[]) => void} done
   */
  #ask(type, name, done) {
    if (name.includes('\0')) {
      setImmediate(done, 'EBADNAME', []);
      return;
    }
    const question = native.ask(this.#native, type, name, (status, records) => {
      this.#open.delete(withdraw);
      setImmediate(done, status === 0 ? undefined : (STATUS_CODES[status] ?? 'ENOSERVER'), records);
    });
    const withdraw = () => {
      this.#open.delete(withdraw);
      native.withdraw(question);
      setImmediate(done, 'ECANCELLED', []);
    };
    this.#open.add(withdraw);
  }

  /**
   * @param {string} type A key of TYPES.
   * @param {string} host
   * @param {boolean} ttl
   * @param {Done} done
   */
  resolve(type, host, ttl, done) {
    const syscall = `query${type[0]}${type.slice(1).toLowerCase()}`;
    const finishTiming = startTiming('dns', syscall);
    this.#ask(TYPES[type].number, toAscii(host), (code, records) => {
      const found = recordsOfType(type, records, ttl);
      const failure = code ?? (found.length === 0 && TYPES[type].isNeeded ? 'ENODATA' : undefined);
      if (failure) return done(queryError(failure, syscall, host));
      const result = type === 'SOA' ? found[0] : found;
      done(null, result);
      finishTiming?.({ host, ttl, result });
    });
  }

  /**
   * @param {string} host An address.
   * @param {Done} done
   */
  reverse(host, done) {
    const syscall = 'getHostByAddr';
    if (!isIP(host)) {
      const error = addressError(errnoNamed('EINVAL'), syscall, host);
      Reflect.deleteProperty(error, 'address');
      throw Object.assign(error, { hostname: host });
    }
    const finishTiming = startTiming('dns', syscall);
    this.#ask(NAMES_OF_ADDRESS, host, (code, records) => {
      if (code) return done(queryError(code, syscall, host));
      const result = recordsOfType('PTR', records, false);
      done(null, result);
      finishTiming?.({ host, ttl: false, result });
    });
  }
}

module.exports = { NameClient };
