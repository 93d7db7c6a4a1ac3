'use strict';

// dns.Resolver and the module's functions of the same names, in their callback and promise forms.

const { invalidArgValue } = require('../../base/errors.js');
const validate = require('../../base/validate.js');
const { ERROR_CODES } = require('./codes.js');
const { TYPES } = require('./records.js');

/** @typedef {InstanceType<typeof import('./client.js').NameClient>} Client */
/** @typedef {import('./client.js').Done} Done */

/**
 * Starts a question, and gives what the public function returns.
 * @typedef {(start: (done: Done) => void, callback: unknown) => unknown} Style
 */

/** @type {Client | undefined} */
let defaultClient;

/** @param {...number} patience */
const newClient = (...patience) => new (require('./client.js').NameClient)(...patience);

/** @param {string[]} servers */
function checkedServers(servers) {
  validate.validateArray(servers, 'servers');
  /** @type {string[]} */
  const copy = [];
  servers.forEach((server, index) => {
    validate.validateString(server, `servers[${index}]`);
    copy.push(server);
  });
  return copy;
}

/** @type {(resolver: ResolverBase) => Client} */
let clientOf;

class ResolverBase {
  #client;

  static {
    clientOf = (resolver) => resolver.#client;
  }

  /** @param {{ timeout?: number, tries?: number, maxTimeout?: number }} [options] */
  constructor(options) {
    const { timeout = -1, tries = 4, maxTimeout = 0 } = { ...options };
    validate.validateInt32(timeout, 'options.timeout', -1);
    validate.validateInt32(tries, 'options.tries', 1);
    validate.validateUint32(maxTimeout, 'options.maxTimeout');
    this.#client = newClient(timeout, tries, Math.min(maxTimeout, 2 ** 31 - 1));
  }

  cancel() {
    this.#client.cancel();
  }

  getServers() {
    return this.#client.getServers();
  }

  /** @param {string[]} servers */
  setServers(servers) {
    this.#client.setServers(checkedServers(servers));
  }

  /**
   * @param {string} ipv4
   * @param {string} [ipv6]
   */
  setLocalAddress(ipv4, ipv6) {
    validate.validateString(ipv4, 'ipv4');
    if (ipv6 !== undefined) validate.validateString(ipv6, 'ipv6');
    this.#client.setLocalAddresses(ipv6 === undefined ? [ipv4] : [ipv4, ipv6]);
  }
}

/**
 * @param {Style} style
 * @param {(receiver: any) => Client} findClient
 * @returns {Record<string, Function>}
 */
function queryMethods(style, findClient) {
  /**
   * @param {unknown} receiver
   * @param {string | null} type Null for the names of an address.
   * @param {string} name
   * @param {any[]} rest Options if any, then a callback if any.
   */
  function query(receiver, type, name, rest) {
    validate.validateString(name, 'name');
    const client = findClient(receiver);
    const ttl = (type === 'A' || type === 'AAAA') && Boolean(rest[0]?.ttl);
    return style(
      (done) => (type ? client.resolve(type, name, ttl, done) : client.reverse(name, done)),
      rest[rest.length > 1 ? 1 : 0]);
  }

  /** @type {Record<string, Function>} */
  const methods = {
    /**
     * @param {string} name
     * @param {...any} rest
     */
    resolve(name, ...rest) {
      const type = typeof rest[0] === 'function' ? 'A' : (rest[0] ?? 'A');
      validate.validateString(type, 'rrtype');
      if (TYPES[type] === undefined) throw invalidArgValue('rrtype', type);
      return query(this, type, name, rest.slice(-1));
    },
  };
  for (const type of [...Object.keys(TYPES), null]) {
    const method = type === null ? 'reverse' : TYPES[type].method;
    Object.assign(methods, {
      [method](/** @type {string} */ name, /** @type {any[]} */ ...rest) {
        return query(this, type, name, rest);
      },
    });
  }
  return methods;
}

/**
 * The resolver functions, the Resolver class and the error codes of one module.
 * @param {Style} style
 */
function resolverExports(style) {
  class Resolver extends ResolverBase {}
  Object.assign(Resolver.prototype, queryMethods(style, clientOf));
  const findDefault = () => (defaultClient ??= newClient());
  return {
    Resolver,
    getServers: () => findDefault().getServers(),
    /** @param {string[]} servers Open questions stay with the servers that they went to. */
    setServers(servers) {
      const client = newClient();
      client.setServers(checkedServers(servers));
      defaultClient = client;
    },
    ...queryMethods(style, findDefault),
    ...ERROR_CODES,
  };
}

module.exports = { resolverExports };
