'use strict';

const { defineLazy } = require('../internal/lazy.js');
const { normalizeConnectArgs } = require('../internal/net/arguments.js');
const defaults = require('../internal/net/defaults.js');
const { isIP, isIPv4, isIPv6 } = require('../internal/net/ip.js');
const { Server } = require('../internal/net/server.js');
const { Socket } = require('../internal/net/socket.js');

/** @param {...unknown} args */
function connect(...args) {
  const normalized = normalizeConnectArgs(args);
  const [options] = normalized;
  const socket = new Socket(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}

/**
 * @param {ServerOptions | ((socket: NetSocket) => void)} [options]
 * @param {(socket: NetSocket) => void} [onConnection]
 */
function createServer(options, onConnection) {
  return new Server(options, onConnection);
}

const net = {
  _normalizeArgs: normalizeConnectArgs,
  connect,
  createConnection: connect,
  createServer,
  isIP,
  isIPv4,
  isIPv6,
  Server,
  Socket,
  Stream: Socket,
  getDefaultAutoSelectFamily: defaults.getDefaultAutoSelectFamily,
  setDefaultAutoSelectFamily: defaults.setDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: defaults.getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout: defaults.setDefaultAutoSelectFamilyAttemptTimeout,
};
defineLazy(net, 'BlockList', () => require('../internal/net/block-list.js').BlockList);
defineLazy(net, 'SocketAddress', () => require('../internal/net/socket-address.js').SocketAddress);
defineLazy(net, 'BoundSocket', () => require('../internal/net/bound-socket.js').BoundSocket);

module.exports = net;
