'use strict';

const { once } = require('node:events');
const http2 = require('node:http2');
const { host, listen, readAll } = require('../loopback.js');

/** Starts a server, and a client that has heard its settings, for the length of a test. */
async function pair(t, serverOptions = {}, clientOptions = {}) {
  const isSecure = 'cert' in serverOptions;
  const server = (isSecure ? http2.createSecureServer : http2.createServer)(serverOptions);
  const { port } = await listen(t, server);
  const client = http2.connect(`${isSecure ? 'https' : 'http'}://${host}:${port}`, clientOptions);
  await once(client, 'localSettings');
  return { server, client, port };
}

async function responseOf(stream) {
  const [[headers], body] = await Promise.all([once(stream, 'response'), readAll(stream)]);
  return { headers, body };
}

module.exports = { pair, responseOf };
