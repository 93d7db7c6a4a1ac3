'use strict';

const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const { once } = require('node:events');

const host = '127.0.0.1';

/** Starts a server for the length of a test, and gives the options that reach it. */
async function listen(t, server) {
  const sockets = [];
  const noteClient = ({ socket }) => sockets.push(socket);
  subscribe('net.client.socket', noteClient);
  server.on('connection', (socket) => sockets.push(socket));
  // Both ends go at once, so that neither hears a reset.
  t.after(() => {
    unsubscribe('net.client.socket', noteClient);
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, host), 'listening');
  return { host, port: server.address().port };
}

/** Everything that a stream gives, as text. Unlike iteration, this leaves its output open. */
async function readAll(stream) {
  let text = '';
  stream.setEncoding('utf8').on('data', (chunk) => {
    text += chunk;
  });
  await once(stream, 'end');
  return text;
}

const failure = async (emitter, event = 'error') => (await once(emitter, event))[0];

module.exports = { failure, host, listen, readAll };
