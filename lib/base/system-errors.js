'use strict';

// Turns a negative libuv code into the error that Node gives for it.

const { captureCodedStack, defineHidden } = require('./errors.js');

const names = binding('systemErrors');
const { captureStackTrace } = Error;

/** @typedef {import('./errors.js').CodedError} CodedError */

/**
 * @param {Function} maker The stack starts at its caller.
 * @param {string} message
 * @param {number} errno
 * @param {string} syscall
 */
function make(maker, message, errno, syscall) {
  const error = /** @type {CodedError} */ (new Error(message));
  error.errno = errno;
  error.code = names.name(errno);
  error.syscall = syscall;
  captureStackTrace(error, maker);
  return error;
}

/**
 * "ENOENT: no such file or directory, open 'x'"
 * @param {number} errno
 * @param {string} syscall
 * @param {string | Uint8Array} [path]
 * @param {string | Uint8Array} [dest]
 */
function fileError(errno, syscall, path, dest) {
  let message = `${names.name(errno)}: ${names.message(errno)}, ${syscall}`;
  if (path !== undefined) message += ` '${path}'`;
  if (dest !== undefined) message += ` -> '${dest}'`;
  const error = make(fileError, message, errno, syscall);
  if (path !== undefined) error.path = `${path}`;
  if (dest !== undefined) error.dest = `${dest}`;
  return error;
}

/**
 * "read ECONNRESET"
 * @param {number} errno
 * @param {string} syscall
 * @param {string} [detail]
 */
function errnoError(errno, syscall, detail) {
  const message = `${syscall} ${names.name(errno)}${detail ? ` ${detail}` : ''}`;
  return make(errnoError, message, errno, syscall);
}

/**
 * @param {Function} maker
 * @param {string} heading
 * @param {number} errno
 * @param {string} syscall
 * @param {string | null} [address]
 * @param {number} [port]
 */
function makeForAddress(maker, heading, errno, syscall, address, port) {
  let message = heading;
  if (port !== undefined && port > 0) message += ` ${address}:${port}`;
  else if (address) message += ` ${address}`;
  const error = make(maker, message, errno, syscall);
  error.address = address;
  if (port) error.port = port;
  return error;
}

/**
 * "connect ECONNREFUSED 127.0.0.1:80"
 * @type {(errno: number, syscall: string, address?: string | null, port?: number) => Error}
 */
function addressError(errno, syscall, address, port) {
  const heading = `${syscall} ${names.name(errno)}`;
  return makeForAddress(addressError, heading, errno, syscall, address, port);
}

/**
 * "listen EADDRINUSE: address already in use 127.0.0.1:80"
 * @type {typeof addressError}
 */
function bindError(errno, syscall, address, port) {
  const heading = `${syscall} ${names.name(errno)}: ${names.message(errno)}`;
  return makeForAddress(bindError, heading, errno, syscall, address, port);
}

/**
 * @typedef {object} SystemErrorInfo
 * @property {number} errno
 * @property {string} syscall
 * @property {string} [code]
 * @property {string} [message]
 * @property {string | Uint8Array} [path]
 * @property {string | Uint8Array} [dest]
 */

class SystemError extends Error {
  /** @this {CodedError} */
  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
}

/**
 * Node's SystemError: the failure is in `info`, and `errno`, `syscall`, `path` and `dest` are views
 * of it.
 * @param {SystemErrorInfo & Record<string, unknown>} details
 * @param {string} [code]
 * @param {string} [prefix]
 */
function systemError(details, code = 'ERR_SYSTEM_ERROR', prefix = 'A system error occurred') {
  const info = { ...details };
  info.code ??= names.name(info.errno);
  info.message ??= names.message(info.errno);
  let message = `${prefix}: ${info.syscall} returned ${info.code} (${info.message})`;
  if (info.path !== undefined) message += ` ${info.path}`;
  if (info.dest !== undefined) message += ` => ${info.dest}`;

  const error = /** @type {CodedError} */ (new SystemError(message));
  defineHidden(error, 'name', 'SystemError');
  captureCodedStack(error, code, systemError);
  error.code = code;
  error.info = info;
  for (const key of ['errno', 'syscall', 'path', 'dest']) {
    if (info[key] === undefined) continue;
    Object.defineProperty(error, key, {
      get: () => (info[key] instanceof Uint8Array ? `${info[key]}` : info[key]),
      set: (value) => {
        info[key] = value;
      },
      enumerable: true,
      configurable: true,
    });
  }
  return error;
}

// The views are worth showing by value rather than as [Getter/Setter].
Object.defineProperty(SystemError.prototype, Symbol.for('nodejs.util.inspect.custom'), {
  /**
   * @param {number} depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  value(depth, options, inspect) {
    return inspect(this, { ...options, getters: true, customInspect: false });
  },
  writable: true,
  configurable: true,
});

module.exports = { addressError, bindError, errnoError, fileError, systemError };
