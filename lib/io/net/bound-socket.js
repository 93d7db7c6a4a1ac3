'use strict';

const { codedError, invalidArgValue } = require('../../base/errors.js');
const { bindError } = require('../../base/system-errors.js');
const { validateBoolean, validateObject, validateString } = require('../../base/validate.js');
const { validatePort } = require('./arguments.js');
const { TcpHandle } = require('./handles.js');
const { isIP } = require('./ip.js');
const { bindPath, bindTcp } = require('./listen.js');

/** @typedef {import('./listen.js').Handle} Handle */

/**
 * Takes the handle out of a BoundSocket, for a server or a socket.
 * @type {(bound: any) => Handle}
 */
let adopt;

/** @param {ListenOptions} options */
function bindAsTold(options) {
  const { path, ipv6Only = false, reusePort = false } = options;
  if (path !== undefined) {
    validateString(path, 'options.path');
    if (options.host !== undefined || options.port !== undefined) {
      throw invalidArgValue('options', options, 'cannot have "path" with "host" or "port"');
    }
    return bindPath(path);
  }
  validateBoolean(ipv6Only, 'options.ipv6Only');
  validateBoolean(reusePort, 'options.reusePort');
  const { host = ipv6Only ? '::' : '0.0.0.0', port = 0 } = options;
  validateString(host, 'options.host');
  if (!isIP(host)) throw invalidArgValue('options.host', host, 'must be a numeric IP address');
  return bindTcp(host, validatePort(port, 'options.port'), options);
}

/** A socket that is bound at once, and becomes a server or a client later. */
class BoundSocket {
  /** @type {Handle | null} */
  #handle;
  #path;

  static {
    adopt = (bound) => {
      const handle = bound.#ownHandle();
      bound.#handle = null;
      return handle;
    };
  }

  /** @param {ListenOptions} [options] */
  constructor(options = {}) {
    validateObject(options, 'options');
    const { handle, status, address, port } = bindAsTold(options);
    // libuv holds back EADDRINUSE until the socket is next used.
    const outcome = status || (handle instanceof TcpHandle ? handle.getsockname({}) : 0);
    if (outcome < 0) {
      handle.close();
      throw bindError(outcome, 'bind', address, port);
    }
    this.#handle = handle;
    this.#path = options.path;
  }

  #ownHandle() {
    if (this.#handle !== null) return this.#handle;
    const message = 'The bound socket has already been adopted by a server or socket';
    throw codedError(Error, 'ERR_SOCKET_HANDLE_ADOPTED', message);
  }

  /** Lets servers and sockets recognise one without loading this file. */
  get isBoundSocket() {
    return true;
  }

  get isPipe() {
    return this.#path !== undefined;
  }

  address() {
    const handle = this.#ownHandle();
    if (!(handle instanceof TcpHandle)) return this.#path;
    const name = {};
    handle.getsockname(name);
    return name;
  }

  fd() {
    return this.#ownHandle().fd;
  }

  close() {
    adopt(this).close();
  }

  [Symbol.dispose]() {
    if (this.#handle !== null) this.close();
  }
}

module.exports = { BoundSocket, adopt };
