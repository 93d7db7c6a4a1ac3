'use strict';

// verdicts.js FIRST COUNT: prints, for each seed, what this runtime makes of its messages.

const http = require('node:http');
const { Duplex } = require('node:stream');
const { setImmediate: turn } = require('node:timers/promises');
const { generate } = require('./messages.js');

function watch(message, seen) {
  const { method, url, statusCode, statusMessage, httpVersion, rawHeaders } = message;
  const entry = { start: [method, url, statusCode, statusMessage, httpVersion], rawHeaders };
  entry.trailers = { toJSON: () => message.complete && message.rawTrailers };
  seen.push(entry);
  // Taken as it is parsed, since an error destroys what a stream has buffered.
  message.push = (data) => {
    if (data !== null) entry.body = (entry.body ?? '') + data.toString('latin1');
    return true;
  };
  message.on('error', () => {});
  return entry;
}

function serve(socket, { options }, seen) {
  const conclude = (verdict) => {
    if (!socket.destroyed) seen.push(verdict);
    return socket.destroy();
  };
  // HTTP is over at the head of an upgrade.
  const shouldUpgradeCallback = ({ rawHeaders }) => conclude({ event: 'upgrade', rawHeaders });
  http.createServer({ ...options, shouldUpgradeCallback, requireHostHeader: false })
    .on('request', (request, response) => {
      watch(request, seen).keepsAlive = response.shouldKeepAlive;
    })
    .on('clientError', ({ code }) => conclude(code))
    .on('connect', ({ rawHeaders }) => conclude({ event: 'connect', rawHeaders }))
    .emit('connection', socket);
}

function ask(socket, { options, method }, seen) {
  const headers = { connection: 'keep-alive' };
  const request = http.request({ ...options, method, headers, createConnection: () => socket });
  request.on('response', (response) => {
    watch(response, seen).keepsAlive = request.shouldKeepAlive;
  });
  request.on('information', ({ statusCode }) => seen.push(statusCode));
  request.on('upgrade', ({ rawHeaders }) => seen.push({ rawHeaders }) && socket.destroy());
  // Both close the connection for whatever follows the response, but name it differently.
  request.on('error', ({ code }) => request.res?.complete || seen.push(code)).end();
}

async function judge(given) {
  const socket = new Duplex({ read() {}, write: (chunk, encoding, done) => done() });
  const seen = [];
  (given.isRequest ? serve : ask)(socket, given, seen);
  await turn();
  for (const piece of given.pieces) {
    if (!socket.destroyed) socket.push(Buffer.from(piece, 'latin1'));
  }
  socket.push(null);
  await turn();
  const verdict = JSON.stringify(seen);
  socket.destroy();
  return verdict;
}

(async () => {
  const [first, count] = process.argv.slice(2).map(Number);
  const verdicts = [];
  for (let seed = first; seed < first + count; seed++) verdicts.push(await judge(generate(seed)));
  console.log(verdicts.join('\n'));
})();
