'use strict';

const system = require('./lookup.js');
const { resolverExports } = require('./resolver.js');
const { missingArgs } = require('../../base/errors.js');

/**
 * @param {string} hostname
 * @param {import('./lookup.js').LookupOptions | number} [options]
 */
function lookup(hostname, options) {
  const query = system.toQuery(hostname, options);
  return new Promise((resolve, reject) => {
    system.findAddresses(query, (error, found) => {
      if (found) resolve(query.all ? found : found[0]);
      else reject(error);
    });
  });
}

/**
 * @param {string} address
 * @param {number} port
 */
function lookupService(address, port) {
  if (arguments.length !== 2) throw missingArgs('address', 'port');
  const portNumber = system.validateEndpoint(address, port);
  return new Promise((resolve, reject) => {
    system.findName(address, portNumber, (error, hostname, service) => {
      if (error) reject(error);
      else resolve({ hostname, service });
    });
  });
}

module.exports = {
  lookup,
  lookupService,
  getDefaultResultOrder: system.getDefaultResultOrder,
  setDefaultResultOrder: system.setDefaultResultOrder,
  ...resolverExports((start) => new Promise((resolve, reject) => {
    start((error, result) => (error ? reject(error) : resolve(result)));
  })),
};
