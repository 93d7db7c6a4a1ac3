'use strict';

const { channel } = require('../../core/diagnostics/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgType } = require('../../base/errors.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { inherit } = require('../../base/inherit.js');
const { streamPart } = require('../../core/stream/parts.js');
const { errnoError } = require('../../base/system-errors.js');
const { validateNumber } = require('../../base/validate.js');
const { validateBlockList } = require('./arguments.js');
const { serverNotRunning } = require('./errors.js');
const { listen } = require('./listen.js');
const { Socket, stateOf } = require('./socket.js');

/** @typedef {import('./transport.js').AddressInfo} AddressInfo */

const { getDefaultHighWaterMark } = streamPart('state');

const serverSockets = channel('net.server.socket');

/**
 * @this {NetServer}
 * @param {ServerOptions | ((socket: NetSocket) => void) | null} [given]
 * @param {(socket: NetSocket) => void} [onConnection]
 */
function Server(given, onConnection) {
  if (!(this instanceof Server)) return Reflect.construct(Server, [given, onConnection]);
  EventEmitter.call(this);
  initialize(this, given, onConnection);
}

/**
 * @param {NetServer} server
 * @param {ServerOptions | ((socket: NetSocket) => void) | null} [given]
 * @param {(socket: NetSocket) => void} [onConnection]
 */
function initialize(server, given, onConnection) {
  const listener = typeof given === 'function' ? given : onConnection;
  const options = typeof given === 'function' ? {} : (given ?? {});
  if (typeof options !== 'object') throw invalidArgType('options', 'Object', options);
  const { keepAliveInitialDelay = 0, highWaterMark = -1, blockList } = options;
  validateNumber(keepAliveInitialDelay, 'options.keepAliveInitialDelay');
  validateNumber(highWaterMark, 'options.highWaterMark');
  if (typeof listener === 'function') server.on('connection', listener);

  server._connections = 0;
  server._handle = null;
  server._workers = [];
  server._unref = false;
  server._listeningId = 1;
  server.allowHalfOpen = options.allowHalfOpen || false;
  server.pauseOnConnect = Boolean(options.pauseOnConnect);
  server.noDelay = Boolean(options.noDelay);
  server.keepAlive = Boolean(options.keepAlive);
  server.keepAliveInitialDelay = Math.max(0, (keepAliveInitialDelay / 1000) | 0);
  server.highWaterMark = highWaterMark < 0 ? getDefaultHighWaterMark() : highWaterMark;
  if (blockList) {
    validateBlockList(blockList, 'options.blockList');
    server.blockList = blockList;
  }
}

/**
 * What a 'drop' event says about a connection.
 * @param {NetHandle} handle
 */
function describeDropped(handle) {
  /** @type {AddressInfo[]} */
  const [local, remote] = [{}, {}];
  if (!handle.getsockname || !handle.getpeername) return undefined;
  handle.getsockname(local);
  handle.getpeername(remote);
  return Object.assign(Object.create(null), {
    localAddress: local.address,
    localPort: local.port,
    localFamily: local.family,
    remoteAddress: remote.address,
    remotePort: remote.port,
    remoteFamily: remote.family,
  });
}

/**
 * @param {NetServer} server
 * @param {NetHandle} handle
 */
function isBlocked({ blockList }, handle) {
  if (!blockList) return false;
  /** @type {AddressInfo} */
  const peer = {};
  return handle.getpeername?.(peer) === 0 && blockList.check(peer.address, peer.family);
}

/** @type {WeakSet<NetServer>} */
const warnedServers = new WeakSet();

/**
 * The server can go on, so this is never fatal: in Node, a server does not hear of it at all.
 * @param {NetServer} server
 * @param {Error} error
 */
function reportAcceptFailure(server, error) {
  if (server.listenerCount('error') > 0) {
    server.emit('error', error);
  } else if (!warnedServers.has(server)) {
    warnedServers.add(server);
    process.emitWarning(`A server is turning clients away: ${error.message}`);
  }
}

/**
 * @param {NetServer} server
 * @param {number} status
 * @param {NetHandle} [handle]
 */
function onConnection(server, status, handle) {
  if (!handle) {
    reportAcceptFailure(server, errnoError(status, 'accept'));
    return;
  }
  if (server._connections >= (server.maxConnections ?? Infinity)) {
    const details = describeDropped(handle);
    handle.close();
    server.emit('drop', details);
    return;
  }
  if (isBlocked(server, handle)) {
    handle.close();
    return;
  }
  const socket = new Socket({
    handle,
    allowHalfOpen: server.allowHalfOpen,
    pauseOnCreate: server.pauseOnConnect,
    highWaterMark: server.highWaterMark,
    noDelay: server.noDelay,
    keepAlive: server.keepAlive,
    keepAliveInitialDelay: server.keepAliveInitialDelay * 1000,
  });
  stateOf(socket).tcp.applyTo(handle);
  server._connections++;
  socket.server = server;
  socket._server = server;
  server.emit('connection', socket);
  if (serverSockets.hasSubscribers) serverSockets.publish({ socket });
}

const ServerConstructor = inherit(Server, EventEmitter, {
  /** @param {...unknown} args */
  listen(...args) {
    listen(this, args, (status, handle) => onConnection(this, status, handle));
    return this;
  },

  get listening() {
    return Boolean(this._handle);
  },

  address() {
    if (!this._handle?.getsockname) return this._pipeName ?? null;
    const name = {};
    const status = this._handle.getsockname(name);
    if (status < 0) throw errnoError(status, 'address');
    return name;
  },

  /** @param {(error: Error | null, count?: number) => void} callback */
  getConnections(callback) {
    let total = this._connections;
    let waiting = this._workers.length;
    if (waiting === 0) nextTick(callback, null, total);
    for (const holder of this._workers) {
      holder.count((count) => {
        total += count;
        if (--waiting === 0) nextTick(callback, null, total);
      });
    }
    return this;
  },

  /** @param {ErrorCallback} [callback] */
  close(callback) {
    // Abandons a `listen` that is still looking up its host.
    this._listeningId++;
    if (typeof callback === 'function') {
      this.once('close', this._handle ? callback : () => callback(serverNotRunning()));
    }
    this._handle?.close();
    this._handle = null;
    for (const holder of this._workers) holder.reportWhenEmpty();
    this._emitCloseIfDrained();
    return this;
  },

  _emitCloseIfDrained() {
    if (this._handle || this._connections > 0 || this._workers.length > 0) return;
    nextTick(() => this.emit('close'));
  },

  ref() {
    this._unref = false;
    this._handle?.ref();
    return this;
  },

  unref() {
    this._unref = true;
    this._handle?.unref();
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (!this._handle) return;
    await new Promise((resolve, reject) => {
      this.close((/** @type {Error} */ error) => (error ? reject(error) : resolve(undefined)));
    });
  },

  /**
   * @param {Error} error
   * @param {string} event
   * @param {NetSocket} socket
   */
  [Symbol.for('nodejs.rejection')](error, event, socket) {
    if (event === 'connection') socket.destroy(error);
    else this.emit('error', error);
  },
});

module.exports = { Server: ServerConstructor };
