'use strict';

// Loopback servers and clients that last as long as the test that starts them.

const { once } = require('node:events');
const http = require('node:http');
const net = require('node:net');
const { host, listen } = require('../loopback.js');

const serve = (t, ...args) => listen(t, http.createServer(...args));

/** A server that answers the first bytes that it gets with `reply`, and hangs up. */
function serveRaw(t, reply) {
  return listen(t, net.createServer((socket) => {
    socket.on('error', () => {}).once('data', () => socket.end(reply, 'latin1'));
  }));
}

/** Sends `bytes` and resolves, once the server has hung up, to what it said without the dates. */
function exchange(target, bytes, connect = net.connect) {
  return new Promise((resolve) => {
    let reply = '';
    const socket = connect(target).setEncoding('latin1').on('error', () => {});
    socket.on('data', (part) => { reply += part; });
    socket.on('close', () => resolve(reply.replace(/^Date: .*\r\n/gm, '')));
    socket.write(bytes, 'latin1');
  });
}

/** Resolves to the response, with its text as `body`. */
async function ask(options, body) {
  const [response] = await once(http.request({ agent: false, ...options }).end(body), 'response');
  response.body = Buffer.concat(await response.toArray()).toString();
  return response;
}

const urlOf = ({ port }, path = '/') => `http://${host}:${port}${path}`;

const echo = (request, response) => request.pipe(response);

module.exports = { ask, echo, exchange, serve, serveRaw, urlOf };
