'use strict';

// The modules of readable-stream, each run when it is first asked for.

const bundle = require('vendor:readable-stream');
const host = require('./host.js');

Object.assign(bundle.host, host);

/**
 * @param {string} name A file under the package's lib/internal/streams, without its extension.
 * @returns {any}
 */
function streamPart(name) {
  return bundle.parts[name]();
}

module.exports = { streamPart };
