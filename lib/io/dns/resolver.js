'use strict';

// gyre has no DNS client of its own. These names exist so that packages which never call them load.

const { unavailable } = require('../../base/unavailable.js');

const RECORD_TYPES = 'Any 4 6 Caa Cname Mx Naptr Ns Ptr Soa Srv Tlsa Txt'.split(' ');
const QUERIES = ['resolve', ...RECORD_TYPES.map((type) => `resolve${type}`), 'reverse'];

const ERROR_NAMES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY
  BADRESP CONNREFUSED TIMEOUT EOF FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS
  NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`.split(/\s+/);

/**
 * The resolver functions, the Resolver class and the error codes of one module.
 * @param {string} owner How users write the module: 'dns' or 'dns.promises'.
 */
function resolverExports(owner) {
  const functions = [...QUERIES, 'getServers', 'setServers'];
  class Resolver {}
  const methods = unavailable(`${owner}.Resolver`, [...functions, 'cancel', 'setLocalAddress']);
  Object.assign(Resolver.prototype, methods);
  const codes = ERROR_NAMES.map((name) => [name, name === 'EOF' ? name : `E${name}`]);
  return { Resolver, ...unavailable(owner, functions), ...Object.fromEntries(codes) };
}

module.exports = { resolverExports };
