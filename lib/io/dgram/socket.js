'use strict';

// dgram.Socket: the checks of its methods. The work is in link.js.

const { channel } = require('../../core/diagnostics/index.js');
const { nextTick } = require('../../prelude/ticks.js');
const { invalidArgValue } = require('../../base/errors.js');
const { addAbortListener } = require('../../core/events/abort-listener.js');
const { EventEmitter } = require('../../core/events/emitter.js');
const { inherit } = require('../../base/inherit.js');
const { errnoError } = require('../../base/system-errors.js');
const validate = require('../../base/validate.js');
const { validateBlockList, validatePort } = require('../net/arguments.js');
const { isIP } = require('../net/ip.js');
const errors = require('./errors.js');
const { Link } = require('./link.js');
const { optionMethods } = require('./options.js');
const { readSendArguments } = require('./send-arguments.js');

/** @typedef {import('./link.js').Handle} Handle */

const kLink = Symbol('link');
const newSockets = channel('udp.socket');

/**
 * @param {NetStream} socket
 * @returns {InstanceType<typeof Link>}
 */
const linkOf = (socket) => socket[kLink];

/** @param {SocketOptions | string} given */
function readOptions(given) {
  /** @type {SocketOptions} */
  const options = typeof given === 'object' && given !== null ? { ...given } : { type: given };
  for (const name of ['recvBufferSize', 'sendBufferSize']) {
    if (options[name]) validate.validateUint32(options[name], `options.${name}`);
  }
  for (const name of ['receiveBlockList', 'sendBlockList']) {
    if (options[name]) validateBlockList(options[name], `options.${name}`);
  }
  if (options.lookup !== undefined) validate.validateFunction(options.lookup, 'lookup');
  if (options.type !== 'udp4' && options.type !== 'udp6') throw errors.badType();
  validate.validateAbortSignal(options.signal, 'options.signal');
  return options;
}

/**
 * @this {NetStream}
 * @param {SocketOptions | string} given
 * @param {Function} [onMessage]
 */
function Socket(given, onMessage) {
  EventEmitter.call(this);
  const options = readOptions(given);
  const link = new Link(this, options);
  this.type = options.type;
  this[kLink] = link;
  if (typeof onMessage === 'function') this.on('message', onMessage);
  const close = () => link.handle && this.close();
  if (options.signal?.aborted) {
    close();
  } else if (options.signal) {
    const listener = addAbortListener(options.signal, close);
    this.once('close', () => listener[Symbol.dispose]());
  }
  if (newSockets.hasSubscribers) newSockets.publish({ socket: this });
}

/**
 * Calls back if the socket starts listening before it next fails.
 * @param {NetStream} socket
 * @param {Function} callback
 */
function onceListening(socket, callback) {
  const forget = () => socket.off('listening', succeed).off(EventEmitter.errorMonitor, forget);
  const succeed = () => callback.call(forget());
  socket.on('listening', succeed).on(EventEmitter.errorMonitor, forget);
}

/**
 * @param {string} address
 * @param {string} name
 */
function validateNumericAddress(address, name) {
  validate.validateString(address, name);
  if (!isIP(address)) throw invalidArgValue(name, address, 'must be a numeric IP address');
}

/**
 * @param {NetStream} socket
 * @param {boolean} remote
 */
function endpointOf(socket, remote) {
  const found = linkOf(socket).openHandle().endpoint(remote);
  if (typeof found === 'number') throw errnoError(found, remote ? 'getpeername' : 'getsockname');
  return found;
}

const SocketConstructor = inherit(Socket, EventEmitter, {
  /** @param {...any} args */
  bind(...args) {
    const link = linkOf(this);
    link.requireUnbound();
    const callback = typeof args.at(-1) === 'function' ? args.pop() : null;
    const given = typeof args[0] === 'object' && args[0] !== null
      ? args[0]
      : { port: args[0], address: args[1] };
    const { address, exclusive } = given;
    if (address) validate.validateString(address, 'address');
    const port = validatePort(given.port || 0);
    const fd = given.fd > 0 && given.fd === (given.fd | 0) ? given.fd : undefined;
    if (callback) onceListening(this, callback);
    link.bind({ port, address, exclusive, fd });
    return this;
  },

  /** @param {{ port?: number, address?: string }} [options] */
  bindSync(options = {}) {
    const link = linkOf(this);
    link.requireUnbound();
    validate.validateObject(options, 'options');
    const port = validatePort(options.port ?? 0, 'options.port');
    const address = options.address || link.anyAddress;
    validateNumericAddress(address, 'options.address');
    const error = link.bindNow(address, port);
    if (error) throw error;
    nextTick(() => link.handle && this.emit('listening'));
    return endpointOf(this, false);
  },

  /**
   * @param {number} givenPort
   * @param {any} [address]
   * @param {Function} [callback]
   */
  connect(givenPort, address = '', callback = undefined) {
    if (typeof address === 'function') [address, callback] = ['', address];
    const link = linkOf(this);
    const port = validatePort(givenPort, 'Port', 1);
    validate.validateString(address, 'address');
    link.openHandle();
    if (link.connection !== 'apart') throw errors.alreadyConnected();
    if (callback) this.once('connect', callback);
    link.connect(port, address, callback);
  },

  /**
   * @param {number} givenPort
   * @param {string} [givenAddress]
   */
  connectSync(givenPort, givenAddress) {
    const link = linkOf(this);
    link.openHandle();
    const port = validatePort(givenPort, 'Port', 1);
    const address = givenAddress || link.loopbackAddress;
    validateNumericAddress(address, 'address');
    if (link.connection !== 'apart') throw errors.alreadyConnected();
    if (link.binding !== 'bound') this.bindSync();
    const error = link.connectNow(address, port);
    if (error) throw error;
    nextTick(() => link.handle && this.emit('connect'));
  },

  disconnect() {
    const link = linkOf(this);
    if (link.connection !== 'connected') throw errors.notConnected();
    const status = link.openHandle().connect();
    if (status < 0) throw errnoError(status, 'connect');
    link.connection = 'apart';
  },

  /** @param {...any} args */
  send(...args) {
    const link = linkOf(this);
    link.send(readSendArguments(args, link.connection === 'connected'));
  },

  /** @param {...any} args The message, an offset, a length, a port, an address and a callback. */
  sendto(...args) {
    validate.validateNumber(args[1], 'offset');
    validate.validateNumber(args[2], 'length');
    validate.validateNumber(args[3], 'port');
    validate.validateString(args[4], 'address');
    this.send(...args);
  },

  /** @param {unknown} [callback] */
  close(callback) {
    linkOf(this).close();
    if (typeof callback === 'function') this.on('close', callback);
    return this;
  },

  async [Symbol.asyncDispose]() {
    if (linkOf(this).handle) await new Promise((resolve) => this.close(resolve));
  },

  address() {
    return endpointOf(this, false);
  },

  remoteAddress() {
    linkOf(this).openHandle();
    if (linkOf(this).connection !== 'connected') throw errors.notConnected();
    return endpointOf(this, true);
  },

  ref() {
    linkOf(this).handle?.ref();
    return this;
  },

  unref() {
    linkOf(this).handle?.unref();
    return this;
  },

  ...optionMethods((socket) => linkOf(socket).openHandle()),
});

/**
 * @param {SocketOptions | string} options
 * @param {Function} [onMessage]
 */
function createSocket(options, onMessage) {
  return new SocketConstructor(options, onMessage);
}

/** @param {NetStream} socket */
const handleOf = (socket) => linkOf(socket).handle;

/** @param {Handle} handle One that another process has bound. */
function socketAround(handle) {
  const local = handle.endpoint(false);
  const socket = createSocket(Object(local).family === 'IPv6' ? 'udp6' : 'udp4');
  linkOf(socket).adopt(handle);
  return socket;
}

module.exports = { Socket: SocketConstructor, createSocket, handleOf, socketAround };
