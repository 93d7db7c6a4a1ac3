'use strict';

/** In the order of c-ares's numbers for them, which start at 1. */
const NAMES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY
  BADRESP CONNREFUSED TIMEOUT EOF FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS
  NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`.split(/\s+/);

const ERROR_CODES = Object.fromEntries(
  NAMES.map((name) => [name, name === 'EOF' ? name : `E${name}`]));

module.exports = { ERROR_CODES };
