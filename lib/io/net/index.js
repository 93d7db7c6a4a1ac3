'use strict';

const { defineLazy } = require('../../base/lazy.js');
const { normalizeConnectArgs } = require('./arguments.js');
const defaults = require('./defaults.js');
const { isIP, isIPv4, isIPv6 } = require('./ip.js');
const { Server } = require('./server.js');
const { Socket } = require('./socket.js');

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
defineLazy(net, 'BlockList', () => require('./block-list.js').BlockList);
defineLazy(net, 'SocketAddress', () => require('./socket-address.js').SocketAddress);
defineLazy(net, 'BoundSocket', () => require('./bound-socket.js').BoundSocket);

module.exports = net;
