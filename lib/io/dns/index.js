'use strict';

const system = require('./lookup.js');
const { resolverExports } = require('./resolver.js');
const { missingArgs } = require('../../base/errors.js');
const { defineLazy } = require('../../base/lazy.js');
const { validateFunction } = require('../../base/validate.js');

const kPromisified = Symbol.for('nodejs.util.promisify.custom');

/** @typedef {(error: Error | null, found?: any, family?: number) => void} LookupCallback */

/**
 * @param {string} hostname
 * @param {import('./lookup.js').LookupOptions | number | LookupCallback} [options]
 * @param {LookupCallback} [callback]
 */
function lookup(hostname, options, callback) {
  const done = /** @type {LookupCallback} */ (typeof options === 'function' ? options : callback);
  validateFunction(done, 'callback');
  const query = system.toQuery(hostname, typeof options === 'function' ? undefined : options);
  system.findAddresses(query, (error, found) => {
    if (!found) done(error);
    else if (query.all) done(null, found);
    else done(null, found[0].address, found[0].family);
  });
  return {};
}

/**
 * @param {string} address
 * @param {number} port
 * @param {(error: Error | null, hostname?: string, service?: string) => void} callback
 */
function lookupService(address, port, callback) {
  if (arguments.length !== 3) throw missingArgs('address', 'port', 'callback');
  const portNumber = system.validateEndpoint(address, port);
  validateFunction(callback, 'callback');
  system.findName(address, portNumber, callback);
  return {};
}

/** @type {Record<string, any>} */
const dns = {
  lookup,
  lookupService,
  getDefaultResultOrder: system.getDefaultResultOrder,
  setDefaultResultOrder: system.setDefaultResultOrder,
  ...system.HINTS,
  ...resolverExports((start, callback) => {
    validateFunction(callback, 'callback');
    start(/** @type {import('./client.js').Done} */ (callback));
    return {};
  }),
};
defineLazy(dns, 'promises', () => require('./promises.js'));
Object.defineProperty(lookup, kPromisified, { get: () => dns.promises.lookup });
Object.defineProperty(lookupService, kPromisified, { get: () => dns.promises.lookupService });

module.exports = dns;
