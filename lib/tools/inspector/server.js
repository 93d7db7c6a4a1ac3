'use strict';

// Where debuggers find a thread and talk to it. This runs on a thread of its own.

const { randomUUID } = require('../../io/crypto/random.js');
const crypto = require('../../io/crypto/index.js');
const { isIPv4, isIPv6 } = require('../../io/net/ip.js');
const { pathToFileHref } = require('../../core/url/file-url.js');
const { createServer } = require('../../protocols/http/index.js');
const { setTimeout } = require('../../prelude/timers.js');
const { Receiver, Sender } = require('vendor:websocket-frames');
const { Connection, later } = require('./connection.js');

/**
 * @typedef {object} Settings
 * @property {string} host
 * @property {number} port
 * @property {string} script
 * @property {string} name
 * @property {string[]} publishesTo
 * @property {boolean} isQuiet
 */

const WEBSOCKET_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const LARGEST_MESSAGE = 256 * 2 ** 20;
const LAST_WORD_MS = 500;
const HELP = 'For help, see: https://nodejs.org/learn/getting-started/debugging';

/** Whoever knows it can run code as this process. */
const secret = randomUUID();

/** @type {Set<() => void>} One for each debugger. */
const hangUps = new Set();
let closeServer = () => {};

/**
 * A web page can point a name of its own at loopback, so only addresses are believed.
 * @param {string} [header]
 */
function isTrustedHost(header = '') {
  const host = header.replace(/:\d*$/, '');
  if (host.startsWith('[') && host.endsWith(']')) {
    return isIPv6(host.slice(1, -1)) && !/^\[[0:]*\]$/.test(host);
  }
  return host === '' || host.toLowerCase() === 'localhost' || (isIPv4(host) && host[0] !== '0');
}

/** @param {{ address: string, port: number }} end */
function authorityOf({ address, port }) {
  return `${isIPv6(address) ? `[${address}]` : address}:${port}`;
}

/**
 * @param {Settings} settings
 * @param {string} authority
 */
function describeTarget({ script, name }, authority) {
  const query = `experiments=true&v8only=true&ws=${authority}/${secret}`;
  return {
    description: 'node.js instance',
    devtoolsFrontendUrl: `devtools://devtools/bundled/js_app.html?${query}`,
    devtoolsFrontendUrlCompat: `devtools://devtools/bundled/inspector.html?${query}`,
    id: secret,
    title: script || name,
    type: 'node',
    url: script ? pathToFileHref(script) : 'file://',
    webSocketDebuggerUrl: `ws://${authority}/${secret}`,
  };
}

/**
 * @param {Settings} settings
 * @param {any} request
 * @returns {[status: number, body: string | object]}
 */
function discover(settings, { method, url, headers, socket }) {
  const [, page] = /^\/json(?:\/(list|version)?)?\/?(?:\?.*)?$/i.exec(url) ?? ['', 'none'];
  if (method !== 'GET' || page === 'none' || !isTrustedHost(headers.host)) {
    return [400, 'WebSockets request was expected\r\n'];
  }
  if (!settings.publishesTo.includes('http')) return [404, 'Not found\r\n'];
  if (page?.toLowerCase() === 'version') {
    return [200, { 'Browser': `node.js/${process.version}`, 'Protocol-Version': '1.1' }];
  }
  return [200, [describeTarget(settings, headers.host || authorityOf(socket.address()))]];
}

/**
 * @param {any} socket
 * @param {Uint8Array} head
 * @param {() => void} onEnd
 */
function converse(socket, head, onEnd) {
  const sender = new Sender(socket);
  const receiver = new Receiver({ isServer: true, maxPayload: LARGEST_MESSAGE });
  const connection = new Connection(true, (text) => sender.send(text, { fin: true }));
  const hangUp = () => {
    if (!socket.writableEnded) sender.close(undefined, undefined, false);
    socket.end();
  };
  hangUps.add(hangUp);
  receiver.on('message', (/** @type {Buffer} */ data) => connection.send(data.toString()));
  receiver.on('ping', (/** @type {Buffer} */ data) => sender.pong(data, false));
  receiver.on('conclude', hangUp).on('error', () => socket.destroy());
  socket.on('end', () => socket.destroy()).on('close', () => {
    hangUps.delete(hangUp);
    onEnd();
    connection.close();
  });
  socket.setNoDelay(true);
  receiver.write(head);
  socket.pipe(receiver, { end: false });
}

/** @param {Settings} settings */
function serve(settings) {
  let url = '';
  /** @param {string} line */
  const tell = (line) => settings.isQuiet || binding('engine').printError(`${line}\n`);
  const announce = (/** @type {string} */ state) => {
    if (settings.publishesTo.includes('stderr')) {
      tell(`Debugger ${state} on ${url}\n${HELP}`);
    }
  };

  const server = createServer({ requireHostHeader: false });
  server.on('request', (/** @type {any} */ request, /** @type {any} */ response) => {
    const [status, body] = discover(settings, request);
    const type = typeof body === 'string' ? 'text/plain' : 'application/json';
    response.writeHead(status, {
      'Content-Type': `${type}; charset=UTF-8`, 'Cache-Control': 'no-cache', 'Connection': 'close',
    });
    response.end(typeof body === 'string' ? body : `${JSON.stringify(body, null, 2)}\n`);
  });

  server.on('upgrade', (/** @type {any} */ { url: path, headers }, socket, head) => {
    socket.on('error', () => {});
    const key = headers['sec-websocket-key'];
    if (path !== `/${secret}` || !key || !isTrustedHost(headers.host)) {
      socket.end('HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n', () => socket.destroy());
      return;
    }
    const accept = crypto.createHash('sha1').update(key + WEBSOCKET_GUID).digest('base64');
    socket.write('HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n' +
      `Connection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
    tell('Debugger attached.');
    converse(socket, head, () => hangUps.size === 0 && announce('ending'));
  });

  server.on('error', (/** @type {Error} */ error) => {
    const address = authorityOf({ address: settings.host, port: settings.port });
    const reason = error.message.replace(/^listen \w+: (.*) \S+$/, '$1');
    tell(`Starting inspector on ${address} failed: ${reason}`);
  });

  closeServer = () => server.close().closeAllConnections();
  server.listen(settings.port, settings.host, () => {
    url = `ws://${authorityOf({ address: settings.host, port: server.address().port })}/${secret}`;
    announce('listening');
    binding('inspector').reportListening(url);
  });
}

/** Says goodbye to each debugger, after the messages that are on their way. */
function stop() {
  later(() => {
    for (const hangUp of hangUps) hangUp();
    closeServer();
    setTimeout(process.exit, LAST_WORD_MS).unref();
  });
}

module.exports = { serve, stop };
